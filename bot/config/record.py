"""The `[record]` table: how long the transcript is kept, and where it is published."""

from typing import Annotated

from pydantic import Field

from bot.config.section import Section, matching
from bot.text import count

TOKEN = "MENTORBOT_GIT_TOKEN"
_BRANCH = matching(
    r"\w[\w-]*([./]\w[\w-]*)*(?<!\.lock)", 'write a git branch name, such as "gh-pages"'
)
_ADDRESS = matching(
    r"(https?://[^\s@/]+(/\S*)?)?",
    'write a web address with no password, such as "https://example.net/"',
)


class RecordSettings(Section):
    keep_days: int | None = Field(default=None, ge=1, le=36_500, strict=True)
    publish: str = Field(default="", repr=False)  # a git remote, which may hold a password
    branch: Annotated[str, _BRANCH] = "mentorbot-site"
    site_url: Annotated[str, _ADDRESS] = ""  # where the published branch can be read
    publish_earlier: bool = False  # also what was said before the rooms were told

    def notice(self) -> str:
        """What a room is told about its transcript."""
        text = "This channel is logged"
        if self.publish:
            where = f"at {self.site_url}" if self.site_url else "on the web"
            text += f", and the log is published {where} for anyone to read"
        if self.keep_days:
            text += f". Lines are erased after {count(self.keep_days, 'day')}"
        return f"{text}."
