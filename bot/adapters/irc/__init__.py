"""IRC."""

from bot.config.irc import IrcSettings
from bot.services.hub import Hub


async def serve(hub: Hub, settings: IrcSettings) -> None:
    """Serve one network until cancelled. Raises UserError for what only the operator can mend."""
    raise NotImplementedError
