"""IRC."""

from bot.adapters.irc.checkup import require_own_name
from bot.adapters.irc.network import Network
from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.services.hub import Hub
from bot.services.post import Post


async def serve(hub: Hub, settings: IrcSettings) -> None:
    """Serve one network until cancelled. Raises UserError for what only the operator can mend."""
    platforms = hub.get(Post).platforms
    try:
        require_own_name(hub.config, settings)
        platforms[settings.network] = network = Network(hub, settings)
        try:
            await network.run()
        finally:
            del platforms[settings.network]
    except UserError as error:
        raise UserError(f"{settings.network}: {error}") from None
