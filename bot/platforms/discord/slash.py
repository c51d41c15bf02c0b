"""Slash commands, from the declarations. Options are text, so they parse as typed ones do."""

from collections.abc import Iterable
from typing import Any

from discord import AppCommandOptionType as Kind
from discord import app_commands

from bot.core.declaration import Command
from bot.core.messages import Message
from bot.core.runner import Runner
from bot.platforms.discord.markup import with_slashes
from bot.text import clip, from_markdown, one_line

FILE = "file"
NO_TEXT = "-"
DESCRIPTION = 100
CHOICES = 25
CHOICE = 100
_IN_SERVERS_AND_DMS = {"contexts": [0, 1], "integration_types": [0]}


def declare(commands: Iterable[Command]) -> list[Any]:
    """The commands as Discord's API takes them."""
    return [
        {"type": 1, "name": each.name, "description": _describe(each.summary)}
        | {"options": _options(each), **_IN_SERVERS_AND_DMS}
        for each in commands
    ]


def suggest(
    runner: Runner, message: Message, command: Command, name: str, typed: str
) -> list[app_commands.Choice[str]]:
    """The values of an option that hold what was typed so far; those that start so come first."""
    option = next((each.option for each in command.parameters if each.name == name), None)
    known = runner.suggest(message, option) if option else []
    if command.text and name == command.text.name and takes_dash(command):
        known.insert(0, NO_TEXT)
    typed = typed.strip().casefold()
    matches = [value for value in known if typed in value.casefold() and 0 < len(value) <= CHOICE]
    matches.sort(key=lambda value: not value.casefold().startswith(typed))
    labels = {NO_TEXT: f"{NO_TEXT} (none)"}
    return [app_commands.Choice(name=labels.get(v, v), value=v) for v in matches[:CHOICES]]


def takes_dash(command: Command) -> bool:
    """Whether its optional text must be declared as required, with NO_TEXT standing for none.

    Discord's app throws away what is typed after the name of a command that has several options,
    unless the first is required. `/train flowers` would arrive as `/train`, and fit other data.
    """
    has_others = bool(command.options or command.takes_file)
    return has_others and command.text is not None and not command.text.required


def _options(command: Command) -> list[dict[str, Any]]:
    options: list[dict[str, Any]] = [
        {
            "type": Kind.string.value,
            "name": each.name,
            "description": _describe(from_markdown(each.option.help)),
            "required": each.required,
            "autocomplete": each.option.suggest is not None,
        }
        for each in command.parameters
    ]
    if takes_dash(command):
        hint = f". Type {NO_TEXT} for none"
        about = clip(options[0]["description"], DESCRIPTION - len(hint)) + hint
        options[0] |= {"description": about, "required": True}
    if command.takes_file:
        about = "A CSV, text or Excel file with the data"
        file = {"type": Kind.attachment.value, "name": FILE, "description": about}
        options.insert(1 if command.text else 0, file | {"required": False})
    return sorted(options, key=lambda option: not option["required"])  # as Discord demands


def _describe(text: str) -> str:
    return clip(one_line(with_slashes(text, "!")), DESCRIPTION)
