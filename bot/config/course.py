"""The `[course]` table: how lessons run."""

from pydantic import Field

from bot.config.section import Section
from bot.text import WORDS_PER_MINUTE


class CourseSettings(Section):
    words_per_minute: float = Field(default=WORDS_PER_MINUTE, ge=30, le=100_000)
    quiz_questions: int = Field(default=5, ge=1, le=50)
    listen: bool = True  # answer course questions that do not name the bot
