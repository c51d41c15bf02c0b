"""Tracing a wrong cost or gradient: which known slip turns the right number into theirs?"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from bot.conversation.code.finding import Finding
from bot.conversation.code.patterns import table
from bot.conversation.english import NUMBER
from bot.conversation.utterance import Utterance
from bot.ml.functions import Array, log_loss, sigmoid
from bot.models.commands import current
from bot.models.model import Model
from bot.text import number

_VALUE = rf"(?:[\[(]+ ?(?:{NUMBER}\.?[, ]*+){{1,20}}+[\])]+|(?<![\w.]){NUMBER})"
_LINK = r"(?: (?:is|of|as|be|a|an|out|to|about|around|like|cost|loss|gradient))*[ :=]*"
_SUBJECT = re.compile(r"\b(?:(?P<gradient>grad(?:ient)?s?\b(?! desc))|cost|loss|mse)")
_EXPECTED = re.compile(
    r"\b(?:should (?:be|get|give)|supposed to (?:be|get)|must be|expect\w*(?: \w+)?|instead of"
    r"|answer|yours|(?:you|book|notes?|lesson|sklearn) (?:get|got|say|said|give)s?)"
    rf"{_LINK}({_VALUE})"
)
_THEIRS = re.compile(
    r"\b(?:get(?:ting)?|got|gives?(?: me)?|prints?|returns?|shows?|mine|comes?|is|are|starts at"
    rf"|cost|loss|gradient){_LINK}({_VALUE})"
)
_AT_ZERO = re.compile(
    r"\bzero(?:ed)? (?:weights|theta|init)|\b(?:weights|theta|w)(?: (?:are|all|at|set|to|is))*"
    r"[ =]+(?:zeros?|0(?!\.?\d))|\ball zeros?\b"
)
_WEIGHTS = re.compile(rf"\b(?:weights?|theta|w){_LINK}({_VALUE})")
_BIAS = re.compile(rf"\b(?:bias|b){_LINK}({NUMBER})")
_OWN = re.compile(r"\b(?:my|mine|i (?:am )?(?:get|got|getting))\b")
_ABOUT_AN_IDEA = re.compile(r"\b(?:why|stuck|stays?|always|after)\b")
Candidate = tuple[str, Array]  # a slip's name, and the numbers that it gives


@dataclass(frozen=True, slots=True)
class _Typed:
    values: Array
    rounding: Array  # how far each may be from what their program printed

    def is_near(self, other: Array, slack: float = 0.0) -> bool:
        allowed = np.minimum(self.rounding, 0.02 * np.abs(other) + 1e-4) + slack * np.abs(other)
        return bool((np.abs(self.values - other) <= allowed).all())


async def trace(said: Utterance) -> Finding | None:
    words = said.words
    subject = _SUBJECT.search(words)
    expected, words = _take(_EXPECTED, words)
    words, zero = _AT_ZERO.subn("zero", words)
    weights, words = _take(_WEIGHTS, words)
    bias, words = _take(_BIAS, words)
    theirs, _ = _take(_THEIRS, words)
    if not (theirs and _OWN.search(words)):
        return None
    is_gradient = bool(subject and subject["gradient"]) or len(theirs.values) > 1
    with np.errstate(all="ignore"):
        if expected and (subject or expected.is_near(np.log([2.0]))):
            return _compare(theirs, expected, is_gradient)
        if not (subject and (zero or weights)):
            return None
        if model := await current.find(said.ctx):
            given = [*(bias.values if bias else ()), *(weights.values if weights else ())]
            finding = _recompute(theirs, model, np.array(given), is_gradient)
        elif zero and not is_gradient and not re.search("mse|linear|squared|softmax", words):
            finding = _compare(theirs, _Typed(np.log([2.0]), np.zeros(1)), is_gradient)
            if finding and finding.fix:
                finding = replace(finding, hint=f"The log loss starts at 0.6931. {finding.hint}")
        else:
            return None
    explained = finding and (finding.fix or not _ABOUT_AN_IDEA.search(words))
    return finding if explained else None


def _take(pattern: re.Pattern[str], words: str) -> tuple[_Typed | None, str]:
    """The numbers that a pattern finds, and the sentence without them."""
    found = pattern.search(words)
    typed = re.findall(NUMBER, found[1]) if found else []
    if not found or any("%" in each or not abs(float(each)) < 1e15 for each in typed):
        return None, words
    # A whole unit of the last digit, because people cut digits off as well as round them.
    units = [_last_unit(each) for each in typed]
    numbers = _Typed(np.array([float(each) for each in typed]), np.array(units))
    return numbers, words[: found.start()] + words[found.end() :]


def _last_unit(typed: str) -> float:
    digits, _, power = typed.partition("e")
    return float(f"1e{power or 0}") * 0.1 ** len(digits.partition(".")[2])


def _multiples(right: Array, is_gradient: bool) -> Iterator[Candidate]:
    yield "sign of the gradient" if is_gradient else "sign of the cost", -right
    yield from [("double", 2 * right), ("halved", right / 2)]
    if not is_gradient:
        yield from [("log10", right / math.log(10)), ("log2", right / math.log(2))]


def _compare(theirs: _Typed, expected: _Typed, is_gradient: bool) -> Finding | None:
    """From the sentence alone."""
    right = expected.values
    if len(right) != len(theirs.values) or not (right.any() and theirs.values.any()):
        return None
    ratio = float(np.abs(theirs.values).max() / np.abs(right).max())
    times = round(min(max(ratio, 1 / ratio), 1e9))
    candidates = [("close" if expected.rounding.any() else "right", right)]
    candidates += _multiples(right, is_gradient)
    if 2 < times < 1e9:
        candidates += [("maybe sum", right * times), ("negative sum", -right * times)]
        candidates += [("divided twice", right / times)]
    slack = min(expected.rounding.max() / np.abs(right).max(), 0.005)
    name = next((name for name, values in candidates if theirs.is_near(values, slack)), None)
    source = "the log loss of two classes at zero weights"
    return _finding(name, theirs.values, right, times, source) if name else None


def _recompute(theirs: _Typed, model: Model, given: Array, is_gradient: bool) -> Finding | None:
    """On the data of their model. The bias is first, unless their numbers fit with it elsewhere."""
    data, logistic = model.data, model.family.name == "logistic" and len(model.data.classes) == 2
    size = len(data.names) + 1
    if not (logistic or model.family.name == "linear") or model.settings.options.degree != 1:
        return None
    if given.any() and len(given) != size:
        return None
    X = np.column_stack([np.ones(len(data)), data.x])
    weights = given if given.any() else np.zeros(size)
    orders = [np.arange(size), np.roll(np.arange(size), -1), np.arange(1, size)]
    orders = [
        o for o in (orders if is_gradient else [np.arange(1)]) if len(o) == len(theirs.values)
    ]
    candidates = list(_candidates(X, data.y, weights, logistic, is_gradient))
    right = candidates[0][1]
    source = f"the {'log loss' if logistic else 'mean squared error'} on {model.points()}"
    source = f"the gradient of {source}" if is_gradient else source
    for name, values in candidates:
        for order in orders:
            if theirs.is_near(values[order]):
                return _finding(name, theirs.values, right[order], len(data), source)
    return _finding("unknown", theirs.values, right, len(data), source)


def _candidates(
    X: Array, y: Array, weights: Array, logistic: bool, is_gradient: bool
) -> Iterator[Candidate]:
    """The right numbers first, and then those of each slip."""

    def result(z: Array, X: Array = X) -> Array:
        if is_gradient:
            return X.T @ (sigmoid(z) - y if logistic else 2 * (z - y)) / len(y)
        return np.array([np.mean(log_loss(z, y) if logistic else (z - y) ** 2)])

    z, m = X @ weights, len(y)
    right = result(z)
    yield "right", right
    if not logistic:
        yield "half", right / 2
    yield from [("sum", right * m), ("negative sum", -right * m), ("divided twice", right / m)]
    if logistic and is_gradient:
        yield "no sigmoid", X.T @ (z - y) / m
    elif logistic and np.mean(y) != 0.5:  # for equal classes it could as well be a ½
        yield "one term", np.array([np.mean(y * log_loss(z, y))])
    yield from _multiples(right, is_gradient)
    if logistic:
        yield "sigmoid's sign", result(-z)
    elif not is_gradient:
        yield "root", np.sqrt(right)
    scaled = np.column_stack([X[:, 0], (X - X.mean(axis=0))[:, 1:] / X.std(axis=0)[1:]])
    yield "standardised", result(scaled @ weights, scaled)


def _finding(name: str, theirs: Array, right: Array, times: int, source: str) -> Finding:
    parts = {"yours": _written(theirs), "right": _written(right), "times": times, "source": source}
    return Finding.of(name, table("wrong_numbers")[name], parts)


def _written(values: Array) -> str:
    numbers = ", ".join(number(round(float(value), 12)) for value in values)
    return f"[{numbers}]" if len(values) > 1 else numbers
