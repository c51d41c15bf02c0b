"""Newton's method for log loss, on several models at once.

Each step goes to the bottom of the parabola that matches the loss here: step = -H⁻¹g, with g the
gradient and H the matrix of second derivatives. Near a minimum, each step doubles the right digits.

A point's margin is its score, signed so that above 0 is right. If the classes separate there is no
minimum, as larger weights are always better. That shows in one of two ways:

- fully: every margin is above 0;
- partly: the loss has stopped falling, yet some margins keep growing.
"""

from enum import Enum, auto
from functools import lru_cache
from typing import Any, Protocol, Self

import numpy as np

from bot.ml.functions import Array, identity

_MOST_STEPS = 200
SETTLED = 2e-4  # after a step that moves no margin further, about eight digits are right
_SAFE = 0.9  # a step that moves no margin further cannot raise the loss


class Ending(Enum):
    MINIMUM = auto()
    FULLY_SEPARATED = auto()
    PARTLY_SEPARATED = auto()


class Loss(Protocol):
    """The summed log loss of some models. Weights and margins have a row for each model."""

    def margins(self, weights: Array) -> Array: ...

    def total(self, margins: Array) -> Array: ...

    def slopes(self, margins: Array) -> tuple[Array, Array]:
        """Each model's gradient g and second derivatives H."""

    def only(self, models: list[int]) -> Self: ...


def minimise(
    loss: Loss, start: Array, penalty: Array | None = None, settled: float = SETTLED
) -> tuple[Array, list[Ending]]:
    """The weights that minimise loss + ½·w @ penalty @ w, and how each model's search ended."""
    result, endings = start.copy(), [Ending.MINIMUM] * len(start)
    models = list(range(len(start)))
    weights, margins = start, loss.margins(start)
    cost = _cost(loss, weights, margins, penalty)
    judging = penalty is None and settled <= SETTLED
    idle = [0] * len(start)  # each model's steps that have not lowered its cost
    lift, floor = _safeguards(start.shape[1])
    floor = floor if penalty is None else floor + penalty
    for left in reversed(range(_MOST_STEPS)):
        gradient, curvature = loss.slopes(margins)
        if penalty is not None:
            gradient += weights @ penalty
        step: Any = np.linalg.solve((curvature + floor) * lift, gradient[:, :, None])[:, :, 0]
        gains = (np.vecdot(gradient, step) / cost).tolist()
        step = -step
        change = loss.margins(step)
        sizes = np.abs(change).max(axis=1).tolist()
        if max(sizes) > _SAFE:
            weights, margins, cost = _downhill(loss, weights, margins, step, change, cost, penalty)
        else:
            weights, margins = weights + step, margins + change

        going = []
        for row, model in enumerate(models):
            idle[model] += gains[row] < 1e-13
            if penalty is None and margins[row].min() > 1e-6:
                endings[model] = Ending.FULLY_SEPARATED
            elif sizes[row] > settled and idle[model] < 3 and left:
                going.append(row)
                continue
            elif judging and _bottomless(margins[row], change[row], curvature[row]):
                endings[model] = Ending.PARTLY_SEPARATED
            result[model] = weights[row]
        if not going:
            break
        if len(going) < len(models):
            models, loss = [models[row] for row in going], loss.only(going)
            weights, margins, cost = weights[going], margins[going], cost[going]
    return result, endings


@lru_cache(maxsize=4)
def _safeguards(size: int) -> tuple[Array, Array]:
    """A factor and an addition, too small to matter, that keep H solvable where it is flat."""
    return 1 + 1e-14 * identity(size), 1e-290 * identity(size)


def _bottomless(margins: Array, change: Array, curvature: Array) -> bool:
    """Whether some margins are still growing, or are so wide that the loss no longer feels them."""
    if margins.max() < 10:
        return False
    if (np.abs(change) > 10 * SETTLED + 1e-5 * np.abs(margins)).any():
        return True
    size = np.sqrt(curvature.diagonal()) + 1e-150
    return bool(np.linalg.eigvalsh(curvature / size / size[:, None])[0] < 1e-14)


def _cost(loss: Loss, weights: Array, margins: Array, penalty: Array | None) -> Array:
    total = loss.total(margins)
    return total if penalty is None else total + np.vecdot(weights @ penalty, weights) / 2


def _downhill(
    loss: Loss,
    weights: Array,
    margins: Array,
    step: Array,
    change: Array,
    cost: Array,
    penalty: Array | None,
) -> tuple[Array, Array, Array]:
    """Take the step, halved until it lowers the cost or is short enough to be safe."""
    while True:
        new_weights, new_margins = weights + step, margins + change
        new_cost = _cost(loss, new_weights, new_margins, penalty)
        worse = new_cost > cost
        if np.count_nonzero(worse):
            worse &= np.abs(change).max(axis=1) > _SAFE
        if not np.count_nonzero(worse):
            return new_weights, new_margins, new_cost
        share = np.where(worse, 0.5, 1.0)[:, None]
        step, change = step * share, change * share
