"""Slash commands, from the declarations. Options are text, so they parse as typed ones do."""

from collections.abc import Iterable
from typing import Any

from discord import AppCommandOptionType as Kind
from discord import app_commands

from bot.adapters.discord.markup import with_slashes
from bot.services.context import Context
from bot.services.declaration import Command, Parameter
from bot.text import clip, from_markdown, one_line

FILE = "file"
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
    ctx: Context, command: Command, name: str, typed: str
) -> list[app_commands.Choice[str]]:
    """The values of an option that hold what was typed so far; those that start so come first."""
    option = next((each.option for each in _parameters(command) if each.name == name), None)
    known = option.suggest(ctx) if option and option.suggest else ()
    typed = typed.strip().casefold()
    found = [value for value in known if typed in value.casefold() and 0 < len(value) <= CHOICE]
    found.sort(key=lambda value: not value.casefold().startswith(typed))
    return [app_commands.Choice(name=value, value=value) for value in found[:CHOICES]]


def _parameters(command: Command) -> list[Parameter]:
    return list(filter(None, (command.text, *command.options.values())))


def _options(command: Command) -> list[dict[str, Any]]:
    options: list[dict[str, Any]] = [
        {
            "type": Kind.string.value,
            "name": each.name,
            "description": _describe(from_markdown(each.option.help)),
            "required": each.required,
            "autocomplete": each.option.suggest is not None,
        }
        for each in _parameters(command)
    ]
    if command.takes_file:
        about = "A CSV, text or Excel file with the data"
        file = {"type": Kind.attachment.value, "name": FILE, "description": about}
        options.insert(1 if command.text else 0, file | {"required": False})
    return sorted(options, key=lambda option: not option["required"])  # as Discord demands


def _describe(text: str) -> str:
    return clip(one_line(with_slashes(text, "!")), DESCRIPTION)
