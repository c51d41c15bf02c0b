"""Try one network's settings for real, without a word in any channel."""

import asyncio

from bot.adapters.irc.channels import cannot_speak, join_lines, join_problem
from bot.adapters.irc.link import Event, Link, Trouble
from bot.adapters.irc.login import log_in
from bot.adapters.irc.roster import Roster
from bot.config import Config, Home
from bot.config.irc import IrcSettings
from bot.errors import UserError


async def check(
    config: Config, home: Home, settings: IrcSettings, *, running: bool = False
) -> list[str]:
    """Each problem with its remedy, in a sentence that begins with the network's name.

    `running` says that the bot is up, and so has the nick itself.
    """
    link = Link(settings)
    try:
        require_own_name(config, settings)
        await log_in(link, config, home.root)
        problems = await _visit_channels(link)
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


async def _visit_channels(link: Link) -> list[str]:
    settings, roster = link.settings, Roster(vars(link.features))
    if not settings.channels:
        return ['there is no class channel: add one, as in channels = ["#class"].']
    problems: list[str] = []
    refused: set[str] = set()
    answered = asyncio.get_running_loop().create_future()

    def hear(event: Event) -> None:
        if problem := join_problem(event):
            if event.arguments[1] not in refused:
                problems.append(problem)
            refused.add(event.arguments[1])
        elif event.command == "353":
            roster.list_names(roster.fold(event.arguments[2]), event.text)
        elif event.command == "324" and "m" in event.arguments[2]:
            me = roster.get(link.real_nickname)
            if me and me.channels.get(roster.fold(event.arguments[1])) == set():
                problems.append(cannot_speak(event.arguments[1]))
        elif event.command == "PONG":
            answered.set_result(None)

    link.on_event = hear
    lines = [*join_lines(settings, settings.channels), *(f"MODE {c}" for c in settings.channels)]
    for line in [*lines, "PING :checked"]:
        link.send_raw(line)
    patience = settings.timeout + len(lines) / settings.lines_per_second
    await link.wait_for(answered, patience)
    if not answered.done():
        problems.append("the server did not answer about the channels: try again later.")
    return problems
