"""The table of formulas: which a sentence asks for, and their results with the working."""

import ast
import math
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from simpleeval import DEFAULT_OPERATORS, SimpleEval

from bot.conversation.english import compiled
from bot.conversation.sums.placing import Array, Input, place, splittings
from bot.core.messages import Call, Result
from bot.text import from_markdown, number, probability

_FILES = sorted(Path(__file__).with_name("table").glob("*.toml"))
_TABLE = tomllib.loads("".join(file.read_text("utf-8") for file in _FILES))
_SHOWN = 8  # items of a list
# The library's own guards against huge results do not work on arrays.
_OPERATORS = DEFAULT_OPERATORS | {ast.Add: np.add, ast.Mult: np.multiply, ast.Pow: np.power}
_FUNCTIONS = {name: getattr(np, name) for name in _TABLE["from_numpy"]} | {
    "len": len,
    "comb": lambda n, k: float(math.comb(int(n), int(k))),
    "whole": lambda *counts: all(0 <= n < 1e12 and n == int(n) for n in counts),
    "sigmoid": lambda z: np.exp(-np.logaddexp(0, -z)),
    "probability": lambda p: probability(float(p)),
    "added": lambda terms: _joined(" + ", [_operand(term) for term in terms]),
    "products": lambda a, b: _joined(
        " + ", [f"{_operand(p)}·{_operand(q)}" for p, q in np.broadcast(a, b)]
    ),
}


@dataclass(frozen=True, slots=True)
class Worked:
    name: str
    value: float | list[float] | None
    text: str
    other: float | None = None  # the result by the other common convention
    call: Call | None = None  # a command that says the same


@dataclass(frozen=True, slots=True)
class Formula:
    """A row of the table, whose first file explains the fields."""

    name: str
    asks: str
    inputs: list[Input]
    value: str
    working: str
    unless: str = ""
    steps: str = ""
    valid: str = "True"
    other: str = ""
    command: str = ""


def _input(spec: str) -> Input:
    symbol = spec.strip("[]?*")
    words = _TABLE["inputs"][symbol]
    name, before, after = words[0], words[1], words[-1]
    return Input(symbol, name, before, after, spec.count("["), "?" in spec, "*" in spec)


FORMULAS = [
    Formula(**row | {"inputs": [_input(spec) for spec in inputs.split()]})
    for row in _TABLE["formula"]
    for inputs in row["inputs"].split("|")
]


def apply(text: str) -> list[Worked]:
    """Each formula that the sentence asks for and that has a place for all of its numbers."""
    worked: list[Worked] = []
    unread, symbols = text, set[str]()
    for formula, placed in _candidates(text):
        complete = all(each.optional or each.symbol in placed for each in formula.inputs)
        asked = compiled(formula.asks).search(unread) and formula.name not in {
            w.name for w in worked
        }
        agrees = not worked or symbols == set(placed)
        if complete and asked and agrees and (result := _work(formula, placed)):
            worked.append(result)
            symbols = set(placed)
            # "Odds ratio" has been answered, so its "odds" asks for nothing more.
            unread = compiled(formula.asks).sub(" ", unread)
    return worked or _all_metrics(text)


def _all_metrics(text: str) -> list[Worked]:
    """Counts with no metric named ask for all that they allow."""
    if re.search(r"\btp\b", text) and not re.search("precision|recall|f1|accuracy|specific", text):
        return apply(f"precision recall specificity accuracy f1: {text}")
    return []


def ask_for_missing(text: str) -> Result | None:
    """Name the one input that a formula still needs."""
    for formula, placed in _candidates(text):
        missing = [each for each in formula.inputs if not (each.optional or each.symbol in placed)]
        if len(placed) >= 2 and len(missing) == 1 and not any(i.bare for i in formula.inputs):
            name = missing[0].name
            asking = f"To work out the {formula.name} I also need the {name}. What is it?"
            return Result(asking, values={"sum": text, "lacks": name})
    return None


def _candidates(text: str) -> Iterator[tuple[Formula, dict[str, Array]]]:
    asked = [
        formula
        for formula in FORMULAS
        if compiled(formula.asks).search(text)
        and not (formula.unless and compiled(formula.unless).search(text))
    ]
    if asked and not compiled(_TABLE["no_sum"]).search(text):
        readings = list(splittings(text))
        for formula in asked:
            for given in readings:
                if placed := place(given, formula.inputs):
                    yield formula, placed


def _work(formula: Formula, placed: dict[str, Array]) -> Worked | None:
    names: dict[str, Any] = {}
    for each in formula.inputs:
        value = placed.get(each.symbol, np.zeros(()))
        names[each.symbol] = np.atleast_1d(value) if each.depth else value[()]
        names[f"has_{each.symbol}"] = each.symbol in placed
    lists = [names[each.symbol] for each in formula.inputs if each.depth and each.symbol in placed]
    if len({each.shape[-1] for each in lists}) > 1:
        return None
    evaluate = SimpleEval(names=names, functions=_FUNCTIONS, operators=_OPERATORS).eval
    with np.errstate(all="ignore"):
        if not evaluate(formula.valid):
            return None
        for step in filter(None, formula.steps.split("; ")):
            name, expression = step.split(" = ", 1)
            names[name] = evaluate(expression)
        names["result"] = result = np.squeeze(evaluate(formula.value))[()]
        names["other"] = other = float(evaluate(formula.other)) if formula.other else None
        if np.isinf(result).any():
            return None

        def fill(template: str) -> str:
            return re.sub(r"\{(.+?)\}", lambda field: _show(field, evaluate, placed), template)

        command, _, arguments = fill(formula.command).partition(" ")
        call = Call(command, arguments) if command else None
        listed = None if np.isnan(result).any() else result.astype(float).tolist()
        return Worked(formula.name, listed, from_markdown(fill(formula.working)), other, call)


def _show(field: re.Match[str], evaluate: Any, placed: dict[str, Array]) -> str:
    """A field of the working. The learner's own numbers keep their digits."""
    value = evaluate(field[1])
    if isinstance(value, str):
        return value
    items = [number(item, 12 if field[1] in placed else 4) for item in np.ravel(value)]
    if len(items) > 1:
        return f"({_joined(', ', items)})"
    follows_operator = field.string[: field.start()].rstrip().endswith(tuple("+-×·/"))
    return f"({items[0]})" if follows_operator and items[0].startswith("-") else items[0]


def _operand(value: float) -> str:
    return f"({number(value, _digits(value))})" if value < 0 else number(value, _digits(value))


def _digits(value: float) -> int:
    """Enough to show a short number such as 1250.5 whole, and four for one that never ends."""
    return 12 if len(number(value, 12)) <= 8 else 4


def _joined(separator: str, items: list[str]) -> str:
    return separator.join(items if len(items) <= _SHOWN else [*items[:3], "…", items[-1]])
