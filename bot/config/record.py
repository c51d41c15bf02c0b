"""The `[record]` table: how long the transcript is kept, and where it is published."""

import re

from pydantic import Field, field_validator

from bot.config.section import Section
from bot.text import count

TOKEN = "MENTORBOT_GIT_TOKEN"


class RecordSettings(Section):
    keep_days: int | None = Field(default=None, ge=1, le=36_500, strict=True)
    publish: str = Field(default="", repr=False)  # a git remote, which may hold a password
    branch: str = "mentorbot-site"
    site_url: str = ""  # where the published branch can be read
    publish_earlier: bool = False  # also what was said before the rooms were told

    @field_validator("branch")
    @classmethod
    def _is_branch(cls, name: str) -> str:
        if not re.fullmatch(r"\w[\w-]*([./]\w[\w-]*)*", name) or name.endswith(".lock"):
            raise ValueError('write a git branch name, such as "gh-pages"')
        return name

    @field_validator("site_url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[^\s@/]+(/\S*)?", url):
            raise ValueError('write a web address with no password, such as "https://example.net/"')
        return url

    def notice(self) -> str:
        """What a room is told about its transcript."""
        text = "This channel is logged"
        if self.publish:
            where = f"at {self.site_url}" if self.site_url else "on the web"
            text += f", and the log is published {where} for anyone to read"
        if self.keep_days:
            text += f". Lines are erased after {count(self.keep_days, 'day')}"
        return f"{text}."
