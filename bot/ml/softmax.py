"""Softmax regression: one model for all classes, with P(class c) = e^z_c / Σ e^z.

    loss = -ln P(the point's class)      dloss/dz = P - y      d²loss/dz² = diag(P) - P·Pᵀ

Adding one number to every class's weight changes no probability. So the weights are made to add up
to 0 over the classes, which leaves one row fewer to find.
"""

from typing import Self

import numpy as np

from bot.ml.basis import Basis, Frame
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, Labels, weighted_products
from bot.ml.likelihood import maximise


def train(
    x: Array,
    labels: Labels,
    classes: int,
    degree: int = 1,
    l2: float | None = None,
    scale: bool = False,
) -> Fit:
    """Minimise Σ log loss + l2/2·‖w‖², with x (m, n) and labels from 0 to classes - 1."""
    basis = Basis(x, degree, l2, scale)
    together = Together(labels, classes)
    (weights,), penalty = maximise([together], basis)
    noise = 0 if l2 else 1e-13
    return basis.fit(Kind.SOFTMAX, together.spread @ weights, noise, penalty * classes)


class Together:
    def __init__(self, labels: Labels, classes: int) -> None:
        self.labels = labels
        self.width = classes - 1
        # (classes, classes - 1): columns of length 1, at right angles, that each add up to 0.
        self.spread: Array = np.linalg.qr(np.eye(classes) - 1 / classes)[0][:, :-1]

    def guess(self, frame: Frame) -> Array:
        return np.zeros(self.width * len(frame.design))

    def loss(self, design: Array) -> "SoftmaxLoss":
        return SoftmaxLoss(design, self.labels, self.spread)

    def only(self, points: slice) -> Self:
        return type(self)(self.labels[points], self.width + 1)


class SoftmaxLoss:
    """A point has a margin over each rival class: its own class's score minus the rival's."""

    safe = 0.875  # half of what it is for two classes, as two rivals' scores may move apart

    def __init__(self, design: Array, labels: Labels, spread: Array) -> None:
        self._design, self._spread = design, spread
        self._points = np.arange(len(labels))
        self._own = labels
        self._rivals = (labels + np.arange(1, len(spread))[:, None]) % len(spread)

    def margins(self, weights: Array) -> Array:
        z = self._spread @ weights.reshape(-1, len(self._design)) @ self._design
        margins: Array = z[self._own, self._points] - z[self._rivals, self._points]
        return margins.ravel()

    def _losses(self, margins: Array) -> Array:
        """ln(1 + Σ e^-margin) for each point."""
        behind = -margins.reshape(self._rivals.shape)
        most = behind.max(axis=0)
        rivals = most + np.log(np.exp(behind - most).sum(axis=0))
        losses: Array = np.logaddexp(0, np.maximum(rivals, -300))
        return losses

    def total(self, margins: Array) -> float:
        return float(self._losses(margins).sum())

    def slopes(self, margins: Array) -> tuple[Array, Array]:
        losses = self._losses(margins)
        classes, terms = len(self._spread), len(self._design)
        p = np.empty((classes, len(losses)))
        p[self._rivals, self._points] = np.exp(-margins.reshape(self._rivals.shape) - losses)
        error = p.copy()
        p[self._own, self._points] = np.exp(-losses)
        error[self._own, self._points] = np.expm1(-losses)
        gradient = self._spread.T @ error @ self._design.T

        # diag(P) - P·Pᵀ is a sum over pairs of classes, which involves no cancelling.
        first, second = np.triu_indices(classes, 1)
        apart = self._spread[first] - self._spread[second]
        products = weighted_products(self._design, (p[first] * p[second])[:, None])
        curvature = np.tensordot(apart[:, :, None] * apart[:, None, :], products, axes=(0, 0))
        size = (classes - 1) * terms
        return -gradient.ravel(), curvature.transpose(0, 2, 1, 3).reshape(size, size)
