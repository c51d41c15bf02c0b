"""Standardising: each column minus its mean, divided by its standard deviation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bot.ml.functions import Array


def deviations(X: Array) -> Array:
    """Each column's standard deviation, or 1 where it is constant."""
    spread = (X - X[0]).std(axis=0)  # measured from a row, a constant's is exactly 0
    return np.where(spread > 0, spread, 1.0)


@dataclass(frozen=True, slots=True, eq=False)
class Scaler:
    """Weights W have the bias in row 0, and a column for each output."""

    mean: Array
    deviation: Array

    @classmethod
    def of(cls, X: Array, scale: bool = True) -> Self:
        """Without `scale`, one that changes nothing."""
        if not scale:
            return cls(np.zeros(X.shape[1]), np.ones(X.shape[1]))
        return cls(X[0] + (X - X[0]).mean(axis=0), deviations(X))

    def transform(self, X: Array) -> Array:
        return (X - self.mean) / self.deviation

    def scaled_weights(self, W: Array) -> Array:
        """The weights that give the same scores on standardised columns."""
        return np.vstack([W[0] + self.mean @ W[1:], W[1:] * self.deviation[:, None]])

    def raw_weights(self, W: Array) -> Array:
        """The reverse: from weights of standardised columns to those of the columns as typed."""
        weights = W[1:] / self.deviation[:, None]
        return np.vstack([W[0] - self.mean @ weights, weights])
