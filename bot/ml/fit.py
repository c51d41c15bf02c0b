"""What any model has learned, and the one place where it scores a point."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

import numpy as np

from bot.ml.functions import Array, Labels, log_loss, log_softmax, sigmoid, targets
from bot.ml.kmeans import squared_distances
from bot.ml.terms import expand, multiply_out

_ROWS_AT_ONCE = 4096  # keeps the terms of a big table out of memory


class Kind(StrEnum):
    LOGISTIC = "logistic"  # one-vs-all from three classes on
    SOFTMAX = "softmax"
    LINEAR = "linear"
    NEURON = "neuron"
    KMEANS = "kmeans"


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    """Weights on the terms of (x - shift)/scale. With years as x, x³ itself would lose digits.

    `inner` is (1 + terms, outputs), with the bias in row 0. There is one output for two classes or
    a regression, and else one for each class. For k-means it is the centres, (k, features).
    """

    kind: Kind
    inner: Array
    shift: Array
    scale: Array
    degree: int = 1
    # For each output whose classes separate, the λ on its standardised weights; for others, 0.
    penalties: tuple[float, ...] = ()
    astray: bool = False  # descent left it here with a learning rate that was too high

    @classmethod
    def of(cls, kind: Kind, weights: Array, features: int, degree: int = 1) -> Self:
        """From weights on the features as typed, or from centres."""
        return cls(kind, weights, np.zeros(features), np.ones(features), degree)

    @property
    def weights(self) -> Array:
        """(1 + terms, outputs) in the user's own units, with the bias in row 0."""
        outward = multiply_out(self.shift, self.scale, self.degree)
        weights = outward.dot(self.inner)
        rounding = 1e-14 * np.abs(outward).dot(np.abs(self.inner))
        return np.where(np.abs(weights) > rounding, weights, 0.0)

    @property
    def centres(self) -> Array:
        return self.inner

    def scores(self, x: Array) -> Array:
        """Raw scores z, (m, outputs). For k-means, minus the squared distance to each centre."""
        if self.kind is Kind.KMEANS:
            return -squared_distances(x, self.centres).T
        W, parts = self.inner, np.array_split(x, 1 + len(x) // _ROWS_AT_ONCE)
        return np.vstack([expand((it - self.shift) / self.scale, self.degree) @ W for it in parts])

    def probabilities(self, z: Array) -> Array:
        """Each class's score, (m, classes). One-vs-all scores need not add up to 1."""
        if self.kind is Kind.SOFTMAX:
            return np.exp(log_softmax(z))
        return sigmoid(np.hstack([-z, z]) if z.shape[1] == 1 else z)

    def winners(self, z: Array) -> Labels:
        """The class or cluster with the highest score. Exactly 0.5 counts as class 1."""
        if z.shape[1] == 1 and self.kind is not Kind.KMEANS:
            return (z[:, 0] >= 0).astype(np.intp)
        return np.asarray(z.argmax(axis=1))

    def log_losses(self, z: Array, labels: Labels) -> Array:
        """The mean log loss: one number, or for one-vs-all one for each of its models."""
        if self.kind is Kind.SOFTMAX:
            return np.array([-log_softmax(z)[np.arange(len(z)), labels].mean()])
        result: Array = log_loss(z, targets(labels, max(z.shape[1], 2))).mean(axis=0)
        return result
