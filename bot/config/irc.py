"""The `[[irc]]` tables."""

from typing import Self

from bot.config.section import Section


class IrcSettings(Section):
    url: str
    nick: str = "mentor"
    channels: tuple[str, ...] = ()
    mentors: tuple[str, ...] = ()

    @classmethod
    def from_url(cls, url: str) -> Self:
        """The settings for `mentorbot run --irc URL`."""
        return cls(url=url)
