"""The kinds of model. Any `Family` in any module here is found: there is no list to keep."""

import pkgutil
from functools import cache
from importlib import import_module

from bot.errors import UserError
from bot.models.family import Family
from bot.text import code, listing


@cache
def load() -> dict[str, Family]:
    modules = (import_module(it.name) for it in pkgutil.iter_modules(__path__, f"{__name__}."))
    return {
        vars(value)["name"]: value()
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and Family in value.__mro__ and "name" in vars(value)
    }


def named(name: str) -> Family:
    if name not in load():
        raise UserError(f"I have no {code(f'model={name}')}. Mine are {listing(load())}.")
    return load()[name]
