"""Answers questions from the notes, and keeps those that it cannot answer."""

from bot.services.hub import Service


class Doubts(Service):
    pass
