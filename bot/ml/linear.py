"""Linear regression: y ≈ b + w·x, by least squares.

The gradient of Σ (Xw - y)² + l2·‖w‖² is zero where (XᵀX + l2·I)w = Xᵀy: the normal equations.
"""

import numpy as np

from bot.ml.basis import Basis
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array


def train(x: Array, y: Array, degree: int = 1, l2: float | None = None, scale: bool = False) -> Fit:
    """Minimise Σ (prediction - y)² + l2·‖w‖², with x (m, n) and y (m,). The bias is free."""
    basis = Basis(x, degree, l2, scale)
    frame = basis.frame
    left = frame.design @ frame.design.T + (0 if frame.penalty is None else frame.penalty)
    centred = y - y[0]
    mean = centred.sum() / len(y)
    centred -= mean
    weights = np.linalg.solve(left, frame.design @ centred) @ frame.back
    weights[0] += y[0] + mean
    noise = 0 if l2 else 1e-14 * np.abs(centred).max()
    return basis.fit(Kind.LINEAR, weights[None, :], noise)
