"""Matching a formula against a pattern, which is written as Python. slips.toml gives the rules."""

import ast
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from bot.conversation.code.formulas import Formula, formula_of

Parts = dict[str, Formula]  # what each capital name of a pattern stood for


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def _compiled(pattern: str) -> Formula:
    return formula_of(ast.parse(pattern, mode="eval").body, {})


def match(pattern: str, formula: Formula, parts: Parts | None = None) -> Parts | None:
    return next(_matches(_compiled(pattern), formula, parts or {}), None)


def has_role(formula: Formula, name: str) -> bool:
    role = table("roles")[name]
    if any(match(form, formula) is not None for form in role.get("never", ())):
        return False
    if formula.name and re.fullmatch(role.get("names", ""), formula.name, re.I):
        return True
    if formula.op == "constant" and re.fullmatch(role.get("constants", ""), repr(formula.value)):
        return True
    return any(match(form, formula) is not None for form in role.get("forms", ()))


def _matches(pattern: Formula, formula: Formula, parts: Parts) -> Iterator[Parts]:
    if pattern.op == "name" and pattern.name.isupper():
        if pattern.name in parts:
            if str(parts[pattern.name]) == str(formula):
                yield parts
        elif all(has_role(formula, r) for r in pattern.name.split("_") if r in table("roles")):
            yield parts | {pattern.name: formula}
    elif pattern.op == "name":
        if pattern.name == formula.name:
            yield parts
    elif (pattern.op, pattern.value) == (formula.op, formula.value):
        plain = [arg for arg in pattern.args if not arg.op.endswith("=")]
        named = [arg for arg in pattern.args if arg.op.endswith("=")]
        given = [arg for arg in formula.args if not arg.op.endswith("=")]
        options = [arg for wanted in named for arg in formula.args if arg.op == wanted.op]
        if len(given) < len(plain) or len(options) != len(named):
            return
        for order in [given, given[::-1]] if pattern.op in ("Add", "Mult") else [given]:
            yield from _all(plain + named, order[: len(plain)] + options, parts)


def _all(patterns: list[Formula], formulas: list[Formula], parts: Parts) -> Iterator[Parts]:
    if not patterns:
        yield parts
        return
    for more in _matches(patterns[0], formulas[0], parts):
        yield from _all(patterns[1:], formulas[1:], more)
