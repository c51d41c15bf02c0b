"""The chat commands. Any `@command` in any module here is found: there is no list to keep."""

import pkgutil
from importlib import import_module

from bot.services.declaration import Command


def load() -> dict[str, Command]:
    modules = (
        import_module(found.name) for found in pkgutil.walk_packages(__path__, f"{__name__}.")
    )
    return {
        value.name: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, Command)
    }
