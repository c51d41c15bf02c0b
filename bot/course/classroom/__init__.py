"""Runs the lessons and quizzes of every room."""

from bot.course.classroom.minutes_writer import MinutesWriter
from bot.course.classroom.rooms import Classroom
from bot.course.lessons.course import Course

__all__ = ["Classroom", "Course", "MinutesWriter"]
