"""A model as a learner would write it down, with enough digits to give its own answers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bot.data.model import Model
from bot.ml import terms
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array
from bot.text import exact, number

MOST_TERMS = 28  # in all of one reply's formulas together
_MOST_DIGITS = 12


def formulas(model: Model, whole: bool = False) -> list[str]:
    """One for each output. Unless `whole`, very long ones end in a count of what is left out."""
    fit, data = model.fit, model.data
    if fit.kind is Kind.KMEANS:
        return [f"centre #{n} = {point(centre)}" for n, centre in enumerate(fit.centres, start=1)]
    features = [
        name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"[{name}]" for name in data.names
    ]
    if (digits := digits_needed(fit, data.x)) > _MOST_DIGITS:
        # Multiplied out, powers of something like a year cancel beyond what can be written down.
        features = [
            f"({name} {'-' if shift > 0 else '+'} {exact(abs(shift))})" if shift else name
            for name, shift in zip(features, fit.shift.tolist(), strict=True)
        ]
        moved = replace(fit, shift=np.zeros_like(fit.shift))
        fit, digits = moved, digits_needed(moved, data.x - fit.shift)
    names = terms.names(features, fit.degree)
    most = len(names) if whole else shown_terms(fit)
    sums = [weighted_sum(column, names, digits, most) for column in fit.weights.T]
    if fit.kind is Kind.LINEAR:
        return [f"{data.label or 'y'} = {sums[0]}"]
    shape = "z({}) = {}" if fit.kind is Kind.SOFTMAX else "P({}) = σ({})"
    return [shape.format(*pair) for pair in zip(data.classes[-len(sums) :], sums, strict=True)]


def called(name: str) -> str:
    """A class in a sentence, where a bare 1 would pass for a probability."""
    return f"class {name}" if re.fullmatch(r"[-+.\d]+", name) else name


def shown_terms(fit: Fit) -> int:
    """How many terms of each formula fit in a reply."""
    return max(MOST_TERMS // fit.inner.shape[1], 2)


def weighted_sum(
    weights: Array, names: Sequence[str], digits: int = 4, most: int | None = None
) -> str:
    """-3.953 + 1.251·x, from the bias and then one weight for each name."""
    parts = [number(weights[0], digits)]
    for weight, name in zip(weights[1:].tolist(), names[:most], strict=False):
        parts.append(f"{'-' if weight < 0 else '+'} {number(abs(weight), digits)}·{name}")
    if left := len(names) - len(parts) + 1:
        parts.append(f"+ {left} more")
    return " ".join(parts)


def digits_needed(fit: Fit, x: Array) -> int:
    """Four, or more where large terms cancel, so that rounded weights would give other scores."""
    x = x[:: 1 + len(x) // 200]
    z, weights, expanded = fit.scores(x), fit.weights, terms.expand(x, fit.degree)
    if fit.kind is Kind.LINEAR:
        allowed = np.full_like(z, 0.002 * (np.ptp(z) or np.abs(z).max()))
    else:
        allowed = 0.02 + 0.02 * np.maximum(np.abs(z) - 2, 0)
    for digits in range(4, _MOST_DIGITS + 1):
        rounded = np.array([float(number(weight, digits)) for weight in weights.ravel().tolist()])
        if (np.abs(expanded @ rounded.reshape(weights.shape) - z) <= allowed).all():
            return digits
    return _MOST_DIGITS + 1


def point(values: Iterable[float], digits: int = 4) -> str:
    """(4.5, 1), or 4.5 by itself."""
    parts = [number(value, digits) for value in values]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def coordinates(values: Array, most: int = 4) -> str:
    """(2.094, 54.75), cut short after a few. A single number has no brackets."""
    text = point(values[:most])
    return f"{text[:-1]}, …)" if len(values) > most else text


def change(before: float, after: float) -> str:
    """0.6931 → 0.6102, with more digits where four would hide the difference."""
    digits = next((n for n in range(4, 9) if number(before, n) != number(after, n)), 4)
    return f"{number(before, digits)} → {number(after, digits)}"
