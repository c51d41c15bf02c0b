"""Runs the lessons and quizzes of every room."""

from bot.services.classroom.course import Course
from bot.services.classroom.minutes_writer import MinutesWriter
from bot.services.classroom.rooms import Classroom

__all__ = ["Classroom", "Course", "MinutesWriter"]
