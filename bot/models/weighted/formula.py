"""A model as a learner would write it down, with enough digits to give its own answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.core.messages import Attachment
from bot.datasets import Task
from bot.ml import terms
from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.models.family import Values
from bot.models.model import Model
from bot.models.weighted import equation_of, family_of
from bot.text import exact, number

MOST_TERMS = 28  # in all of one reply's formulas together
_MOST_DIGITS = 12


def formulas(model: Model, whole: bool = False) -> list[str]:
    """One for each output. Unless `whole`, very long ones end in a count of what is left out."""
    fit, data = equation_of(model), model.data
    features = [
        name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"[{name}]" for name in data.names
    ]
    if (digits := _digits_needed(fit, data.x, data.task)) > _MOST_DIGITS:
        # Multiplied out, powers of something like a year cancel beyond what can be written down.
        features = [
            f"({name} {'-' if shift > 0 else '+'} {exact(abs(shift))})" if shift else name
            for name, shift in zip(features, fit.shift.tolist(), strict=True)
        ]
        moved = replace(fit, shift=np.zeros_like(fit.shift))
        fit, digits = moved, _digits_needed(moved, data.x - fit.shift, data.task)
    names = terms.names(features, fit.degree)
    most = len(names) if whole else _shown_terms(fit)
    sums = [weighted_sum(column, names, digits, most) for column in fit.weights.T]
    return family_of(model).formulas(data, sums)


def in_full(model: Model) -> Attachment | None:
    """The formulas as a file, where a reply has no room for all of their terms."""
    fit = equation_of(model)
    if len(fit.scaled_weights) - 1 <= _shown_terms(fit):
        return None
    return Attachment("formula.txt", "\n".join([*formulas(model, whole=True), ""]).encode())


def weight_values(W: Array) -> Values:
    """With one output `bias` is a number and `weights` a list; else each has one for each class."""
    rows = W[:, 0] if W.shape[1] == 1 else W
    return {"bias": rows[0].tolist(), "weights": rows[1:].T.tolist()}


def _shown_terms(fit: Fit) -> int:
    """How many terms of each formula fit in a reply."""
    return max(MOST_TERMS // fit.outputs, 2)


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


def _digits_needed(fit: Fit, x: Array, task: Task) -> int:
    """Four, or more where large terms cancel, so that rounded weights would give other scores."""
    x = x[:: 1 + len(x) // 200]
    z, weights, expanded = fit.scores(x), fit.weights, terms.expand(x, fit.degree)
    if task is Task.REGRESS:
        allowed = np.full_like(z, 0.002 * (np.ptp(z) or np.abs(z).max()))
    else:
        allowed = 0.02 + 0.02 * np.maximum(np.abs(z) - 2, 0)
    for digits in range(4, _MOST_DIGITS + 1):
        rounded = np.array([float(number(weight, digits)) for weight in weights.ravel().tolist()])
        if (np.abs(expanded @ rounded.reshape(weights.shape) - z) <= allowed).all():
            return digits
    return _MOST_DIGITS + 1
