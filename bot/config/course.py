"""The `[course]` table: how lessons run."""

from bot.config.section import Section


class CourseSettings(Section):
    words_per_minute: float = 175
