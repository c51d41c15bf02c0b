"""The `[discord]` table."""

from bot.config.section import Section


class DiscordSettings(Section):
    channels: tuple[int, ...] = ()
    mentor_roles: tuple[str, ...] = ("Mentor",)
