"""What can be wrong with a set-up, each in a sentence with its remedy."""

import ssl
from collections.abc import Iterable

import aiohttp
import discord
import truststore

from bot.config import Config
from bot.config.discord import TOKEN, DiscordSettings
from bot.errors import UserError
from bot.text import listing

Channel = discord.abc.GuildChannel | discord.Thread
NETWORK_ERRORS = (OSError, aiohttp.ClientError, discord.DiscordServerError)
FAILURES = (discord.HTTPException, *NETWORK_ERRORS)

_PORTAL = "your application's Bot page at https://discord.com/developers/applications"
BAD_TOKEN = f"Discord refused the token: press Reset Token on {_PORTAL}, and put it in {TOKEN}."
NO_INTENT = (
    "The Message Content intent is off, so only slash commands, buttons, mentions and DMs work, "
    "and the transcript lacks all other messages: turn it on under Privileged Gateway Intents on "
    f"{_PORTAL} and restart, or set slash_only = true under [discord]."
)
NO_CHANNELS = "No Discord channel is logged: add the class channel to channels under [discord]."
_INVITED_WITH = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    create_public_threads=True,
    send_messages_in_threads=True,
)
_NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
}

# The bot has no voice, so discord.py need not warn that the libraries for it are missing.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def token(config: Config) -> str:
    if not (secret := config.secret(TOKEN)):
        raise UserError(
            f"Discord needs a token: copy it from {_PORTAL}, and put {TOKEN}=… in the .env file "
            "beside the config."
        )
    return secret.strip().removeprefix("Bot ")


def connector() -> aiohttp.TCPConnector:
    """Connections that trust the system's certificates, with no cap, as discord.py's own have."""
    return aiohttp.TCPConnector(ssl=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), limit=0)


def invite(client: discord.Client) -> str:
    assert client.application_id
    return discord.utils.oauth_url(client.application_id, permissions=_INVITED_WITH)


def unreachable(error: BaseException) -> str:
    return f"Cannot reach Discord ({str(error) or 'no answer'}): check this machine's connection."


def no_member(client: discord.Client, server: int) -> str:
    return (
        f"Discord server {server} has added the bot's commands but not the bot, so it can answer "
        f"there but not teach or log: invite it with {invite(client)}"
    )


def no_channel(channel: int) -> str:
    return (
        f"Discord channel {channel} was deleted, or is hidden from the bot: invite the bot to its "
        "server and let it view the channel, or correct channels under [discord]."
    )


def permission_problem(
    channel: Channel, me: discord.Member, needed: Iterable[str] = _NEEDED
) -> str | None:
    """What stands in the bot's way in a channel, if anything does."""
    where = f"#{channel.name} on {channel.guild.name}"
    if isinstance(channel, discord.CategoryChannel):
        return f"{where} is a category: put its channels in channels under [discord]."
    permissions = channel.permissions_for(me)
    if missing := [_NEEDED[name] for name in needed if not getattr(permissions, name)]:
        return (
            f"The bot lacks {listing(missing)} in {where}: allow that for its role under "
            "Edit Channel, Permissions."
        )
    return None


def cannot_send(channel: Channel) -> str | None:
    """Why the bot cannot speak in a channel, if it cannot. Threads have their own permission."""
    speak = "send_messages_in_threads" if isinstance(channel, discord.Thread) else "send_messages"
    return permission_problem(channel, channel.guild.me, ["view_channel", speak])


async def check(config: Config, settings: DiscordSettings) -> list[str]:
    """Try the token, intent, channels and permissions. Safe beside a running bot."""
    try:
        intents = discord.Intents(guilds=True)
        async with discord.Client(intents=intents, connector=connector()) as client:
            await client.login(token(config))
            problems = await _application_problems(client, settings)
            for channel in settings.channels:
                problems.append(await _channel_problem(client, channel))
            return list(filter(None, problems))
    except UserError as error:
        return [str(error)]
    except discord.LoginFailure:
        return [BAD_TOKEN]
    except FAILURES as error:
        return [unreachable(error)]


async def _application_problems(
    client: discord.Client, settings: DiscordSettings
) -> list[str | None]:
    flags = client.application_flags
    reads = flags.gateway_message_content or flags.gateway_message_content_limited
    servers = [server async for server in client.fetch_guilds(limit=1)]
    return [
        None if reads or settings.slash_only else NO_INTENT,
        None if servers else f"The bot is in no Discord server: invite it with {invite(client)}",
        None if settings.channels else NO_CHANNELS,
    ]


async def _channel_problem(client: discord.Client, channel_id: int) -> str | None:
    assert client.user
    try:
        channel = await client.fetch_channel(channel_id)
    except (discord.NotFound, discord.Forbidden):
        return no_channel(channel_id)
    if isinstance(channel, discord.abc.PrivateChannel):
        return no_channel(channel_id)
    # Permissions are worked out from the server's roles, and a thread's from its channel.
    server = await client.fetch_guild(channel.guild.id)
    ruling = channel.parent_id if isinstance(channel, discord.Thread) else channel.id
    return permission_problem(
        await server.fetch_channel(ruling), await server.fetch_member(client.user.id)
    )
