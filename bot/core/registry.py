"""Finds each `@command` in any feature's `commands` module or folder: there is no list to keep."""

from importlib import import_module
from pathlib import Path

from bot.core.declaration import Command

_BOT = Path(__file__).parents[1]


def find() -> list[Command]:
    files = sorted([*_BOT.glob("*/commands.py"), *_BOT.glob("*/commands/[!_]*.py")])
    names = (".".join(["bot", *file.relative_to(_BOT).with_suffix("").parts]) for file in files)
    values = (value for name in names for value in vars(import_module(name)).values())
    return [value for value in values if isinstance(value, Command)]


def load() -> dict[str, Command]:
    """Those that people can type, by name."""
    return {each.name: each for each in find() if not each.internal}
