"""The `[discord]` table."""

import re
from typing import Annotated

from pydantic import BeforeValidator

from bot.config.section import Section

TOKEN = "MENTORBOT_DISCORD_TOKEN"


def _channel_id(given: object) -> int:
    """An id, bare or at the end of the channel's link."""
    match = re.fullmatch(r"(?:https://\S+/channels/\d+/)?(\d{15,20})", str(given).strip())
    if not match:
        raise ValueError(
            f'"{given}" is not a channel. In Discord, right-click or hold the channel, '
            "choose Copy Link, and paste that here, in quotation marks"
        )
    return int(match[1])


class DiscordSettings(Section):
    channels: tuple[Annotated[int, BeforeValidator(_channel_id)], ...] = ()  # only these are logged
    mentor_roles: tuple[str | int, ...] = ("Mentor",)  # names or ids
    slash_only: bool = False  # read no messages at all
