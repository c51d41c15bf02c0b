"""Weights on polynomial terms: what linear, logistic and softmax regression learn."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bot.ml.functions import Array, Labels
from bot.ml.prediction import Prediction
from bot.ml.terms import expand, multiply_out

ROWS_AT_ONCE = 4096  # keeps the terms of a big table out of memory


@dataclass(frozen=True, eq=False)
class Fit:
    """Weights on the terms of (x - shift)/scale. With years as x, x³ itself would lose digits.

    `scaled_weights` is (1 + terms, outputs), with the bias in row 0. There is one output for two
    classes or a regression, and else one for each class.
    """

    scaled_weights: Array
    shift: Array
    scale: Array
    degree: int = 1
    # For each output whose classes separate, the λ on its standardised weights; for others, 0.
    penalties: tuple[float, ...] = ()

    @classmethod
    def of(cls, weights: Array, features: int, degree: int = 1) -> Self:
        """From weights on the terms as typed."""
        return cls(weights, np.zeros(features), np.ones(features), degree)

    @property
    def outputs(self) -> int:
        return int(self.scaled_weights.shape[1])

    @property
    def weights(self) -> Array:
        """(1 + terms, outputs) in the user's own units, with the bias in row 0."""
        outward = multiply_out(self.shift, self.scale, self.degree)
        weights = outward @ self.scaled_weights
        rounding = 1e-14 * np.abs(outward) @ np.abs(self.scaled_weights)
        return np.where(np.abs(weights) > rounding, weights, 0.0)

    def scores(self, X: Array) -> Array:
        """The weighted sums z, (m, outputs)."""
        parts = np.array_split((X - self.shift) / self.scale, 1 + len(X) // ROWS_AT_ONCE)
        return np.vstack([expand(part, self.degree) @ self.scaled_weights for part in parts])

    def prediction(self, z: Array) -> Prediction:
        """What scores mean. For a regression, the score is the answer."""
        return Prediction(z[:, 0])

    def winners(self, z: Array) -> Labels:
        return self.prediction(z).answers

    def log_losses(self, z: Array, labels: Labels) -> Array:
        return self.prediction(z).log_losses(labels)
