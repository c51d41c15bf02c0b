"""Try one network's settings for real, without a word in any channel."""

import asyncio
import re
from collections.abc import Iterator

from bot.adapters.irc.channels import join_lines, join_problem
from bot.adapters.irc.link import Event, Link, Trouble
from bot.adapters.irc.login import log_in
from bot.adapters.irc.refusals import ACCOUNT, VOICE
from bot.adapters.irc.roster import Roster
from bot.config import Config, Home
from bot.config.irc import IrcSettings
from bot.errors import UserError

_CHANSERV_SECONDS = 2.0  # services give voice a moment after the join
_NO_LIMITS = re.compile("ngircd|inspircd|ergo", re.I)  # voice lifts no limit on these servers


async def check(
    config: Config, home: Home, settings: IrcSettings, *, running: bool = False
) -> list[str]:
    """Each problem with its remedy, in a sentence that begins with the network's name.

    `running` says that the bot is up, and so has the nick itself.
    """
    link = Link(settings)
    try:
        require_own_name(config, settings)
        missed = await log_in(link, config, home.root)
        problems = await _visit_channels(link, missed, running=running)
        if link.real_nickname != settings.nick and not running:
            problems.append(
                f"the nick {settings.nick} is in use: unless that is this bot, set another in nick."
            )
        if settings.mentors and not link.capabilities & {"account-tag", "account-notify"}:
            problems.append(
                "this server names no accounts, so the list in mentors has no effect: make your "
                "mentors channel operators."
            )
    except (UserError, Trouble) as error:
        problems = [str(error)]
    finally:
        link.hang_up("done", farewell="Settings checked")
    return [f"{settings.network}: {problem}" for problem in problems]


def require_own_name(config: Config, settings: IrcSettings) -> None:
    """Two networks of one name would share their rooms and their passwords."""
    secret = settings.secret_name("SASL")
    first = next((other for other in config.irc if other.secret_name("SASL") == secret), settings)
    if first is not settings:
        raise UserError(
            "two [[irc]] tables have this name: list all channels in one, or give each a name."
        )


async def _visit_channels(link: Link, missed: list[Event], *, running: bool) -> list[str]:
    settings, roster = link.settings, Roster(vars(link.features))
    if not settings.channels:
        return ['there is no class channel: add one, as in channels = ["#class"].']
    names = {roster.fold(name): name for name in settings.channels}
    refused: dict[str, str] = {}
    modes: dict[str, str] = {}
    answered = asyncio.get_running_loop().create_future()

    def hear(event: Event) -> None:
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

    link.listen(hear, missed)
    lines = [*join_lines(settings, settings.channels), *(f"MODE {c}" for c in settings.channels)]
    for line in lines:
        link.send_raw(line)
    await link.wait_for(answered, settings.timeout + len(lines) / settings.lines_per_second)
    await asyncio.sleep(_CHANSERV_SECONDS if link.logged_in else 0)
    problems = list(refused.values())
    me = (running and roster.get(settings.nick)) or roster.get(link.real_nickname)
    for name, channel in names.items():
        if me and me.channels.get(name) == set():
            problems += _without_voice(link, channel, modes.get(name, ""))
    if not answered.done():
        problems.append("the server did not answer about the channels: try again later.")
    return problems


def _without_voice(link: Link, channel: str, modes: str) -> Iterator[str]:
    voice = VOICE.format(channel=channel, me=link.settings.nick)
    if "m" in modes:
        yield f"I may not speak in {channel}: {voice}."
    elif not _NO_LIMITS.match(link.software):
        yield f"without voice, this server may hold back my answers to a class: {voice}."
    if set("RM") & set(modes) and not (link.logged_in or link.is_bouncer):
        yield f"only people with an account may speak in {channel}: {ACCOUNT}."
