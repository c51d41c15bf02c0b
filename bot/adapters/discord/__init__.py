"""Discord."""

from bot.config.discord import DiscordSettings
from bot.services.hub import Hub


async def serve(hub: Hub, settings: DiscordSettings) -> None:
    """Serve Discord until cancelled. Raises UserError for what only the operator can mend."""
    raise NotImplementedError
