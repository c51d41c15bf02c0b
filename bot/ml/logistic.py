"""Logistic regression: P(class 1) = σ(b + w·x). Three classes or more get a model each.

With the margin t = z for a point of class 1 and t = -z for one of class 0:

    loss = ln(1 + e^-t)        dloss/dt = -σ(-t)        d²loss/dt² = σ(t)·σ(-t)
"""

import math
from typing import Self

import numpy as np

from bot.ml.basis import Basis, Frame
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, Labels, identity, products
from bot.ml.likelihood import maximise

_IN_CACHE = 60_000  # numbers that the processor keeps at hand


def train(x: Array, labels: Labels, classes: int, degree: int = 1, l2: float | None = None) -> Fit:
    """Minimise Σ log loss + l2/2·‖w‖², with x (m, n) and labels from 0 to classes - 1."""
    positives = np.arange(1 if classes == 2 else 0, classes)
    signs = (labels == positives[:, None]) * 2.0 - 1
    basis = Basis(x, degree)
    weights, penalties = maximise(OneVsAll(signs), basis, l2)
    return basis.fit(Kind.LOGISTIC, weights[:, 0], 0 if l2 else 1e-13, penalties)


class OneVsAll:
    """`signs` is (models, m): +1 for a point of the model's class, -1 for the rest."""

    width = 1

    def __init__(self, signs: Array) -> None:
        self._signs = signs
        self.models = len(signs)

    def guess(self, frame: Frame) -> Array:
        """Fisher's discriminant: a line through the signs, made steeper the better it fits.

        For bell-shaped classes that is nearly the answer, and it saves about half of the steps.
        """
        design, m = frame.design, self._signs.shape[1]
        overlap = products(design, design)
        # A term may be all zeros.
        overlap += 1e-10 * sum(overlap.diagonal().tolist()) * identity(len(design))
        if frame.penalty is not None:
            overlap += 4 * frame.penalty
        sums = self._signs @ design.T
        lines = np.linalg.solve(overlap, sums.T).T
        explained = (np.vecdot(lines, sums) / m).tolist()
        lines = lines @ frame.back
        for line, total, fitted in zip(
            lines, self._signs.sum(axis=1).tolist(), explained, strict=True
        ):
            mean = total / (m + 1)
            steepness = 2 / max(1 - fitted, 0.1)
            line *= steepness
            middle = mean * (1 - fitted) / (1 - mean**2)  # of the two classes, along the line
            line[0] += 2 * math.atanh(mean) - steepness * middle
        return np.asarray(lines[:, None, :])

    def loss(self, design: Array) -> "LogLoss":
        return LogLoss(design, self._signs)

    def only(self, models: list[int] | slice, points: slice) -> Self:
        return type(self)(np.ascontiguousarray(self._signs[models, points]))


class LogLoss:
    def __init__(self, design: Array, signs: Array) -> None:
        self._design, self._signs = design, signs  # (terms, m) and (models, m)

    def only(self, models: list[int]) -> Self:
        return type(self)(self._design, self._signs[models])

    def margins(self, weights: Array) -> Array:
        margins: Array = weights.dot(self._design)
        margins *= self._signs
        return margins

    def total(self, margins: Array) -> Array:
        # Past the bound on the odds, the loss is -t to every digit.
        total: Array = np.maximum(np.log1p(_odds_against(margins)), -margins).sum(axis=1)
        return total

    def slopes(self, margins: Array) -> tuple[Array, Array]:
        odds = _odds_against(margins)
        right = 1.0 / (1.0 + odds)  # σ(t)
        wrong = odds * right  # σ(-t)
        gradient = -(wrong * self._signs).dot(self._design.T)
        return gradient, weighted_products(self._design, right * wrong)


def _odds_against(margins: Array) -> Array:
    """e^-t, kept within what a float holds."""
    odds: Array = np.exp(np.maximum(np.minimum(-margins, 300.0), -300.0))
    return odds


def weighted_products(design: Array, amounts: Array) -> Array:
    """Σ amount·x·xᵀ over the points x, for each row of amounts: (rows, terms, terms)."""
    size = max(_IN_CACHE // (len(design) * len(amounts)), 500)
    if design.shape[1] <= size:
        return products(design * amounts[:, None, :], design)
    parts = (slice(start, start + size) for start in range(0, design.shape[1], size))
    return np.asarray(sum(weighted_products(design[:, part], amounts[:, part]) for part in parts))
