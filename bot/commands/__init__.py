"""The chat commands. Any `@command` in any module here is found: there is no list to keep."""

import pkgutil
from importlib import import_module

from bot.services.declaration import Command


def find() -> list[Command]:
    names = (module.name for module in pkgutil.walk_packages(__path__, f"{__name__}."))
    values = (value for name in names for value in vars(import_module(name)).values())
    return [value for value in values if isinstance(value, Command)]


def load() -> dict[str, Command]:
    """Those that people can type, by name."""
    return {each.name: each for each in find() if not each.internal}
