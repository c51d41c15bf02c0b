"""IRC."""

from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.platforms import Host
from bot.platforms.irc.checks import require_own_name
from bot.platforms.irc.network import Network


async def serve(env: Host, settings: IrcSettings) -> None:
    """Serve one network until cancelled. Raises UserError for what only the operator can mend."""
    platforms = env.platforms
    try:
        require_own_name(env.config, settings)
        platforms[settings.network] = network = Network(env, settings)
        try:
            await network.run()
        finally:
            del platforms[settings.network]
    except UserError as error:
        raise UserError(f"{settings.network}: {error}") from None
