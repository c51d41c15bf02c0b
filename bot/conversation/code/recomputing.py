"""Which known slip turns the right cost or gradient into the learner's?"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bot.conversation.code.finding import Finding
from bot.conversation.code.patterns import table
from bot.ml.functions import Array, log_loss, sigmoid
from bot.models.model import Model
from bot.text import number

LN2 = np.log([2.0])
Candidate = tuple[str, Array]  # a slip's name, and the numbers that it gives


@dataclass(frozen=True, slots=True)
class Typed:
    values: Array
    rounding: Array  # how far each may be from what their program printed

    def is_near(self, other: Array, slack: float = 0.0) -> bool:
        allowed = np.minimum(self.rounding, 0.02 * np.abs(other) + 1e-4) + slack * np.abs(other)
        return bool((np.abs(self.values - other) <= allowed).all())


def of_sigmoid(theirs: Typed, z: Array) -> Finding | None:
    results = {"right": sigmoid(z), "sigmoid's sign": sigmoid(-z), "brackets": 1 + np.exp(-z)}
    name = next((name for name, values in results.items() if theirs.is_near(values)), None)
    return _finding(name, theirs.values, results["right"], 1, "the sigmoid") if name else None


def _multiples(right: Array, is_gradient: bool) -> Iterator[Candidate]:
    yield "sign of the gradient" if is_gradient else "sign of the cost", -right
    yield from [("double", 2 * right), ("halved", right / 2)]
    if not is_gradient:
        yield from [("log10", right / math.log(10)), ("log2", right / math.log(2))]


def by_ratio(theirs: Typed, expected: Typed, is_gradient: bool) -> Finding | None:
    """From the sentence alone."""
    if len(expected.values) == 1 and expected.rounding[0] < 0.1 and expected.is_near(LN2):
        expected = Typed(LN2, np.zeros(1))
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
    source = "a prediction of 0.5"
    return _finding(name, theirs.values, right, times, source) if name else None


def on_model(theirs: Typed, model: Model, given: Array, is_gradient: bool) -> Finding | None:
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
