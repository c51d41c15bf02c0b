"""Logistic regression: P(class 1) = σ(b + w·x). Three classes or more get a model each.

With the margin t = z for a point of class 1 and t = -z for one of class 0:

    loss = ln(1 + e^-t)        dloss/dt = -σ(-t)        d²loss/dt² = σ(t)·σ(-t)
"""

import math
from typing import Self

import numpy as np

from bot.ml.basis import Basis, Frame
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, Labels, log_sigmoid, products, weighted_products
from bot.ml.likelihood import maximise
from bot.ml.newton import solve

# As arrays, which numpy need not convert at every step.
_ONE = np.array(1.0)
_WIDEST = np.array(300.0)  # a wider margin counts as this, so that e^t fits in a float


def train(
    x: Array,
    labels: Labels,
    classes: int,
    degree: int = 1,
    l2: float | None = None,
    scale: bool = False,
) -> Fit:
    """Minimise Σ log loss + l2/2·‖w‖², with x (m, n) and labels from 0 to classes - 1."""
    positives = [1] if classes == 2 else range(classes)
    models = [OneVsRest(np.where(labels == each, 1.0, -1.0)) for each in positives]
    basis = Basis(x, degree, l2, scale)
    weights, penalties = maximise(models, basis)
    return basis.fit(Kind.LOGISTIC, np.concatenate(weights), 0 if l2 else 1e-13, penalties)


class OneVsRest:
    """`signs` has +1 for each point of the model's class, and -1 for the rest."""

    width = 1

    def __init__(self, signs: Array) -> None:
        self._signs = signs

    def guess(self, frame: Frame) -> Array:
        """Fisher's discriminant: a line through the signs, made steeper the better it fits.

        For bell-shaped classes that is nearly the answer, and it saves about half of the steps.
        """
        design, m = frame.design, len(self._signs)
        overlap = products(design, design)
        if frame.penalty is not None:
            overlap += 4 * frame.penalty
        sums = design.dot(self._signs)
        line = solve(overlap, sums)
        fitted, mean = float(line.dot(sums)) / m, float(np.add.reduce(self._signs)) / (m + 1)
        steepness = 2 / max(1 - fitted, 0.1)
        middle = mean * (1 - fitted) / (1 - mean**2)  # of the two classes, along the line
        bias = 2 * math.atanh(mean) - steepness * middle
        start: Array = steepness * line + bias * frame.forward[0]
        return start

    def loss(self, design: Array) -> "LogLoss":
        return LogLoss(design, self._signs)

    def only(self, points: slice) -> Self:
        return type(self)(self._signs[points].copy())


class LogLoss:
    safe = 1.75  # the second derivative grows by at most e^d over d, and e^d - d - 1 < d² till then

    def __init__(self, design: Array, signs: Array) -> None:
        self._signed = design * signs  # (terms, m); in the second derivatives, the signs cancel

    def margins(self, weights: Array) -> Array:
        margins: Array = weights.dot(self._signed)
        return margins

    def total(self, margins: Array) -> float:
        return -float(log_sigmoid(margins).sum())

    def slopes(self, margins: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(margins, _WIDEST))
        wrong = np.reciprocal(_ONE + odds)  # σ(-t)
        right = odds * wrong  # σ(t)
        return self._signed.dot(wrong), weighted_products(self._signed, right * wrong)
