"""Newton's method for log loss.

Each step goes to the bottom of the parabola that matches the loss here: step = H⁻¹·downhill, where
downhill is minus the gradient and H the matrix of second derivatives. Near a minimum, each step
doubles the right digits.

A point's margin is its score, signed so that above 0 is right. If the classes separate there is no
minimum, as larger weights are always better. That shows in one of two ways:

- fully: every margin is above 0;
- partly: the loss has stopped falling, yet some margins keep growing.
"""

from enum import Enum, auto
from functools import lru_cache
from typing import Protocol, cast

import numpy as np

from bot.ml.functions import Array, identity

_MOST_STEPS = 200
_USUAL_STEPS = 7  # only a search that takes more is watched for a cost that has stopped falling
_LIFT = 1e-14  # a share of a second derivative that is lost in rounding
SETTLED = 2e-4  # after a step that moves no margin further, about eight digits are right


class Ending(Enum):
    MINIMUM = auto()
    FULLY_SEPARATED = auto()
    PARTLY_SEPARATED = auto()


class Loss(Protocol):
    """A model's summed log loss."""

    safe: float  # a Newton step that moves no margin further cannot raise it

    def margins(self, weights: Array) -> Array: ...

    def total(self, margins: Array) -> float: ...

    def slopes(self, margins: Array) -> tuple[Array, Array]:
        """Minus the gradient, and the second derivatives."""


def minimise(
    loss: Loss, weights: Array, penalty: Array | None = None, settled: float = SETTLED
) -> tuple[Array, Ending]:
    """From these weights to those that minimise loss + ½·w @ penalty @ w, and how that ended."""
    margins = loss.margins(weights)
    idle = 0  # steps that have not lowered the cost
    for taken in range(_MOST_STEPS):
        downhill, curvature = loss.slopes(margins)
        if penalty is not None:
            downhill -= penalty.dot(weights)
            curvature += penalty
        step = solve(curvature, downhill)
        change = loss.margins(step)
        size = abs(change.item(np.abs(change).argmax()))
        share = 1.0
        if size > loss.safe or taken >= _USUAL_STEPS:
            cost = _cost(loss, weights, margins, penalty)
            idle += downhill.dot(step) < 1e-13 * cost
            while size * share > loss.safe and cost < _cost(
                loss, weights + share * step, margins + share * change, penalty
            ):
                share /= 2
        if share < 1:
            step, change = share * step, share * change
        weights, margins = weights + step, margins + change
        if penalty is None and margins.item(margins.argmin()) > 1e-6:
            return weights, Ending.FULLY_SEPARATED
        if size <= settled or idle == 3:
            break
    if penalty is None and settled <= SETTLED and _bottomless(margins, change, curvature):
        return weights, Ending.PARTLY_SEPARATED
    return weights, Ending.MINIMUM


def solve(curvature: Array, downhill: Array) -> Array:
    """H⁻¹·downhill, even where H is flat in some direction."""
    lift, floor = _safeguards(len(downhill))
    return cast(Array, np.linalg.solve(curvature * lift + floor, downhill))


@lru_cache(maxsize=4)
def _safeguards(size: int) -> tuple[Array, Array]:
    """A factor and an addition that are too small to matter, unless H has no inverse."""
    return 1 + _LIFT * identity(size), 1e-290 * identity(size)


def _bottomless(margins: Array, change: Array, curvature: Array) -> bool:
    """Whether some margins are still growing, or are so wide that the loss no longer feels them."""
    if margins.item(margins.argmax()) < 10:
        return False
    if (np.abs(change) > 10 * SETTLED + 1e-5 * np.abs(margins)).any():
        return True
    size = np.sqrt(curvature.diagonal()) + 1e-150
    return bool(np.linalg.eigvalsh(curvature / size / size[:, None])[0] < 10 * _LIFT)


def _cost(loss: Loss, weights: Array, margins: Array, penalty: Array | None) -> float:
    total = loss.total(margins)
    return total if penalty is None else total + float(weights.dot(penalty).dot(weights)) / 2
