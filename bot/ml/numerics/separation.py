"""Maximum likelihood, and the light penalty that stands in where classes separate.

A point's margin is its score, signed so that above 0 is right. If the classes separate, the loss
has no minimum, as larger weights are always better. That shows in one of two ways:

- fully: every margin is above 0;
- partly: the loss has stopped falling, yet some margins keep growing.
"""

from collections.abc import Callable
from typing import Literal, Protocol

import numpy as np

from bot.ml.functions import Array
from bot.ml.newton import Loss, newton, solve
from bot.ml.numerics.basis import Basis, Coordinates

Separation = Literal["none", "partial", "full"]
ALL_RIGHT = 0.69  # one wrong point alone has a log loss of at least ln 2
ONE_OUTPUT = np.eye(1)


class MarginLoss(Loss, Protocol):
    def margins(self, w: Array) -> Array: ...


def maximum_likelihood(
    loss_on: Callable[[Array, Array], MarginLoss],
    Y: Array,
    basis: Basis,
    mixing: Array = ONE_OUTPUT,
) -> tuple[Array, float]:
    """The weights (terms, outputs), and the λ that they needed because the classes separate.

    That λ is on the standardised weights. It is 0.01, and for fully separable classes goes down by
    tens until no point is on the wrong side. `mixing` says how the outputs share a penalty.
    """

    def fit(space: Coordinates, W: Array, every: int = 1) -> tuple[Array, Separation]:
        loss, start = loss_on(space.A[::every], Y[::every]), (space.forward @ W).T.ravel()
        penalty = np.asarray(np.kron(mixing, space.penalty / every))
        is_free = not penalty.any()
        w = newton(loss, penalty, start, ALL_RIGHT if is_free else 0)
        W = space.back @ w.reshape(len(mixing), -1).T
        return W, separation(loss, w) if is_free else "none"

    zeros = np.zeros((len(basis.centred.back), len(mixing)))
    start = zeros
    if len(Y) > max(10_000, 250 * zeros.size):  # a fit to a sample saves half of the steps
        rough, kind = fit(basis.coordinates, zeros, every=12)
        start = rough if kind == "none" else zeros
    W, kind = fit(basis.coordinates, start)
    if kind == "partial" and basis.coordinates is not basis.centred and basis.rank == len(W):
        # The powers of one far point dwarf all others. Mixed into every coordinate, they hide the
        # slope that the other points still have, and that looks like separation.
        W, kind = fit(basis.centred, W)
    if kind == "none":
        return W, 0.0
    # Where the gap between the classes is too narrow for a float, it ends back at 0.01.
    for power in (*range(2, 41), 2):
        l2 = float(f"1e-{power}")
        W, _ = fit(basis.penalised(l2, scale=True), zeros if power == 2 else W)
        if kind == "partial" or loss_on(basis.centred.A, Y).margins(W.T.ravel()).min() > 1e-9:
            break
    return W, l2


def separation(loss: MarginLoss, w: Array) -> Separation:
    """What the weights at which Newton's method stopped say about the classes."""
    margins = loss.margins(w)
    if margins.min() > 1e-6:
        return "full"
    if margins.max() < 10:
        return "none"
    gradient, hessian = loss.derivatives(w)
    next_change = loss.margins(solve(hessian, gradient))
    is_growing = (np.abs(next_change) > 2e-3 + 1e-5 * np.abs(margins)).any()
    # Margins can also be so wide that the loss no longer feels them.
    size = np.sqrt(hessian.diagonal()) + 1e-150
    is_flat = np.linalg.eigvalsh(hessian / size / size[:, None])[0] < 1e-13
    return "partial" if is_growing or is_flat else "none"
