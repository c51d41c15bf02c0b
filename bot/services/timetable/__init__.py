"""Reminds rooms of their classes, and starts them on time."""

from bot.services.hub import Service


class Timetable(Service):
    pass
