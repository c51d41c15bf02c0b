"""Looks after the transcript: retention and publishing."""

from bot.services.hub import Service


class Record(Service):
    pass
