"""Newton's method: gradient descent that takes its step from the curvature.

Each step goes to the bottom of the parabola that matches the cost here: w ← w - H⁻¹·gradient, where
H, the Hessian, holds the second derivatives. Near a minimum, each step doubles the right digits.
"""

from typing import Protocol

import numpy as np

from bot.ml.functions import Array


class Loss(Protocol):
    """A loss, summed over the points, as a function of the weights."""

    def value(self, w: Array) -> float: ...

    def derivatives(self, w: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian."""


def newton(loss: Loss, penalty: Array, w: Array, enough: float = 0) -> Array:
    """From w, minimise the cost loss + ½·w @ penalty @ w, or bring it below `enough`."""

    def cost(w: Array) -> float:
        return loss.value(w) + float(w @ penalty @ w) / 2

    now = cost(w)
    for _ in range(200):
        gradient, hessian = loss.derivatives(w)
        gradient, hessian = gradient + penalty @ w, hessian + penalty
        step, before = solve(hessian, gradient), now
        while (now := cost(w - step)) > before * (1 + 1e-12):  # the step was too long
            step /= 2
        w = w - step
        if gradient @ step <= 1e-15 * now or now < enough:
            break
    return w


def solve(hessian: Array, gradient: Array) -> Array:
    """H⁻¹·gradient. A tiny addition to the diagonal gives even a flat H an inverse."""
    lift = np.diag(1e-14 * hessian.diagonal() + 1e-290)
    return np.asarray(np.linalg.solve(hessian + lift, gradient))
