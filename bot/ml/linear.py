"""Linear regression: y ≈ A w, by least squares.

The gradient of Σ (A w - y)² + l2·‖w‖² is zero where (AᵀA + l2·I)w = Aᵀy: the normal equations.
"""

import numpy as np

from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.ml.numerics.basis import Basis


def least_squares(A: Array, y: Array, penalty: Array) -> Array:
    """The weights that minimise Σ (A w - y)² + w @ penalty @ w."""
    return np.asarray(np.linalg.solve(A.T @ A + penalty, A.T @ y))


def train(X: Array, y: Array, degree: int = 1, l2: float | None = None, scale: bool = False) -> Fit:
    """`least_squares` for any data, with the penalty l2·‖w‖²."""
    basis = Basis(X, degree, l2, scale)
    A, penalty, back, _ = basis.coordinates
    mean = y[0] + (y - y[0]).mean()  # exact where all targets are alike
    w = back @ least_squares(A, y - mean, penalty)
    w[0] += mean
    return basis.fit(Fit, w[:, None], 0 if l2 else 1e-14 * np.abs(y - mean).max())
