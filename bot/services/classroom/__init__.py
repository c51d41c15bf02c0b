"""Runs the lessons and quizzes of every room."""

from bot.services.hub import Service


class Classroom(Service):
    pass
