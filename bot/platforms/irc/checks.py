"""Try one network's settings for real, without a word in any channel."""

import asyncio
import re
from collections.abc import Iterator

from bot.config import Config, Home
from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.platforms.irc.channels import join_lines, join_problem
from bot.platforms.irc.connection import Connection, ConnectionFailed, Event
from bot.platforms.irc.login import log_in
from bot.platforms.irc.refusals import ACCOUNT, VOICE
from bot.platforms.irc.roster import Roster

_CHANSERV_SECONDS = 2.0  # services give voice a moment after the join
_NO_LIMITS = re.compile("ngircd|inspircd|ergo", re.I)  # voice lifts no limit on these servers


async def check(
    config: Config, home: Home, settings: IrcSettings, *, running: bool = False
) -> list[str]:
    """Each problem with its remedy, in a sentence that begins with the network's name.

    `running` says that the bot is up, and so has the nick itself.
    """
    conn = Connection(settings)
    try:
        require_own_name(config, settings)
        missed = await log_in(conn, config, home.root)
        problems = await _check_channels(conn, missed, running=running)
        if conn.real_nickname != settings.nick and not running:
            problems.append(
                f"the nick {settings.nick} is in use: unless that is this bot, set another in nick."
            )
        if settings.mentors and not conn.capabilities & {"account-tag", "account-notify"}:
            problems.append(
                "this server names no accounts, so the list in mentors has no effect: make your "
                "mentors channel operators."
            )
    except (UserError, ConnectionFailed) as error:
        problems = [str(error)]
    finally:
        conn.terminate("done", quit_message="Settings checked")
    return [f"{settings.network}: {problem}" for problem in problems]


def require_own_name(config: Config, settings: IrcSettings) -> None:
    """Two networks of one name would share their rooms and their passwords."""
    secret = settings.secret_name("SASL")
    first = next((other for other in config.irc if other.secret_name("SASL") == secret), settings)
    if first is not settings:
        raise UserError(
            "two [[irc]] tables have this name: list all channels in one, or give each a name."
        )


async def _check_channels(conn: Connection, missed: list[Event], *, running: bool) -> list[str]:
    settings, roster = conn.settings, Roster(vars(conn.features))
    if not settings.channels:
        return ['there is no class channel: add one, as in channels = ["#class"].']
    names = {roster.fold(name): name for name in settings.channels}
    refused: dict[str, str] = {}
    modes: dict[str, str] = {}
    answered = asyncio.get_running_loop().create_future()

    def handle(event: Event) -> None:
        words = event.arguments
        if problem := join_problem(event):
            refused.setdefault(roster.fold(words[1]), problem)
        elif event.command == "353":
            roster.list_names(roster.fold(words[2]), event.text)
        elif event.command == "MODE":
            roster.change_modes(roster.fold(words[0]), words[1], words[2:])
        elif event.command == "324":
            modes[roster.fold(words[1])] = words[2]
        if names.keys() <= refused.keys() | modes.keys() and not answered.done():
            answered.set_result(None)

    conn.listen(handle, missed)
    lines = [*join_lines(settings, settings.channels), *(f"MODE {c}" for c in settings.channels)]
    for line in lines:
        conn.send_raw(line)
    await conn.wait_for(answered, settings.timeout + len(lines) / settings.lines_per_second)
    await asyncio.sleep(_CHANSERV_SECONDS if conn.logged_in else 0)
    problems = list(refused.values())
    me = (running and roster.get(settings.nick)) or roster.get(conn.real_nickname)
    for name, channel in names.items():
        if me and me.channels.get(name) == set():
            problems += _without_voice(conn, channel, modes.get(name, ""))
    if not answered.done():
        problems.append("the server did not answer about the channels: try again later.")
    return problems


def _without_voice(conn: Connection, channel: str, modes: str) -> Iterator[str]:
    voice = VOICE.format(channel=channel, me=conn.settings.nick)
    if "m" in modes:
        yield f"I may not speak in {channel}: {voice}."
    elif not _NO_LIMITS.match(conn.software):
        yield f"without voice, this server may hold back my answers to a class: {voice}."
    if set("RM") & set(modes) and not (conn.logged_in or conn.is_bouncer):
        yield f"only people with an account may speak in {channel}: {ACCOUNT}."
