"""The sums in a lesson: arithmetic on the values that commands gave, and nothing else."""

import ast
import math
import re
from collections.abc import Callable, Mapping
from random import Random
from typing import Any

from simpleeval import DEFAULT_OPERATORS, InvalidExpression, SimpleEval

from bot.errors import UserError
from bot.text import clean, exact, from_markdown, listing, number, percent, probability

Scope = Mapping[str, Any]

PLACEHOLDER = re.compile(r"\{\{(.*?)\}\}", re.S)
_SIGNS = str.maketrans(
    {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "“": '"', "”": '"'}
    | dict.fromkeys("±{}", "")
)
_OPERATORS = {**DEFAULT_OPERATORS, ast.Pow: math.pow}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": math.exp,
    "ln": math.log,
    "sqrt": math.sqrt,
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z)),
    "percent": percent,
    "probability": probability,
    **{function.__name__: function for function in (abs, min, max, sum, len, round)},
}


def names_in(formula: str) -> set[str]:
    """The values that a formula refers to."""
    nodes = list(ast.walk(_parse(formula)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in called}


def work_out(formula: str, scope: Scope, rng: Random | None = None) -> Any:
    """A formula's value. Only with `rng` may it draw at random."""
    functions = _FUNCTIONS | (_draws(rng) if rng else {})
    evaluator = SimpleEval(_OPERATORS, functions, scope)
    evaluator.nodes[ast.Attribute] = lambda node: _field(evaluator.eval("", node.value), node)
    try:
        return evaluator.eval(formula, _parse(formula))
    except IndexError:
        raise UserError(f'"{formula.strip()}" is past the end. The first is [0].') from None
    except (InvalidExpression, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise UserError(f'"{formula.strip()}" cannot be worked out: {error}.') from None


def as_number(formula: str, scope: Scope) -> float:
    value = work_out(formula, scope)
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise UserError(f'"{formula}" must give a number, and gives {str(value)[:40]}.')
    return float(value)


def prose(template: str, scope: Scope) -> str:
    """An author's text as the class sees it."""
    return _fill(from_markdown(template), scope, number, ", ")


def command_line(template: str, scope: Scope) -> str:
    return _fill(template, scope, exact, " ")


def _fill(template: str, scope: Scope, digits: Callable[[float], str], between: str) -> str:
    def show(value: Any) -> str:
        if isinstance(value, str):
            return clean(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return digits(value)
        if isinstance(value, list):
            return between.join(map(show, value))
        holds = f"holds {listing(value)}: name one" if isinstance(value, dict) else "has no value"
        raise UserError(f"A formula in double braces {holds}.")

    return PLACEHOLDER.sub(lambda match: show(work_out(match[1], scope)), template)


def _parse(formula: str) -> ast.expr:
    text = formula.translate(_SIGNS).strip()
    try:
        return ast.parse(re.sub(r"^(-?\d+),(\d\d?)$", r"\1.\2", text), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        fault = f'I can\'t read "{formula.strip()[:60]}" as a sum, such as 2 * (z + 0.5).'
        equals = " To compare, write ==." if re.search(r"(?<![=<>!])=(?!=)", text) else ""
        raise UserError(fault + equals) from None


def _field(values: Any, node: ast.Attribute) -> Any:
    """A dot looks into a command's values, and never into a Python object."""
    if isinstance(values, dict) and node.attr in values:
        return values[node.attr]
    has = f" It has {listing(values)}." if isinstance(values, dict) and values else ""
    raise UserError(f'{ast.unparse(node.value)} has no value "{node.attr}".{has}')


def _draws(rng: Random) -> dict[str, Callable[..., Any]]:
    def random(low: float, high: float, step: float = 1) -> float:
        return round(low + step * rng.randint(0, math.floor((high - low) / step + 1e-9)), 10)

    return {"random": random, "pick": lambda *values: rng.choice(values)}
