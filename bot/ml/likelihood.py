"""Which fit a classifier gets: the most likely weights, or a light penalty where none exist."""

from collections.abc import Sequence
from typing import Protocol, Self

import numpy as np

from bot.ml.basis import Basis, Frame
from bot.ml.functions import Array
from bot.ml.newton import SETTLED, Ending, Loss, minimise

# Where the gap between the classes is too narrow for a float, it ends back on its first rung.
_LADDER = [float(f"1e-{power}") for power in (*range(2, 41), 2)]
_MANY, _THINNING = 10_000, 12


class Labelled(Protocol):
    """What a model should answer. It has `width` rows of weights."""

    width: int

    def loss(self, design: Array) -> Loss: ...

    def guess(self, frame: Frame) -> Array:
        """Where to start: `width` rows of the frame's coordinates, one after the other."""

    def only(self, points: slice) -> Self: ...


def maximise(models: Sequence[Labelled], basis: Basis) -> tuple[list[Array], list[float]]:
    """Each model's weights (width, terms), and the λ that it needed because it separates.

    That λ is on the standardised weights. It is 0.01, and for fully separable classes goes down by
    tens until no point is on the wrong side.
    """
    frame = basis.frame
    weights, penalties = [], [0.0] * len(models)
    waiting: dict[int, Ending] = {}
    for n, model in enumerate(models):
        found, ending = _search(model, frame, _head_start(model, frame))
        if ending is Ending.PARTLY_SEPARATED and basis.is_only_mixed:
            # The powers of one far point dwarf all others. Mixed into every coordinate, they hide
            # the slope that the other points still have, and that looks like separation.
            found, ending = _search(model, basis.unmixed, basis.unmixed.place(found))
        if ending is not Ending.MINIMUM:
            waiting[n] = ending
        weights.append(np.zeros_like(found) if ending is Ending.PARTLY_SEPARATED else found)
    if not waiting:
        return weights, penalties

    root = basis.standardised()
    for strength in _LADDER:
        frame = basis.penalised(strength**0.5 * root)
        for n, ending in list(waiting.items()):
            weights[n], _ = _search(models[n], frame, frame.place(weights[n]))
            penalties[n] = strength
            margins = models[n].loss(basis.rows).margins(weights[n].ravel())
            if ending is Ending.PARTLY_SEPARATED or not margins.min() <= 1e-9:
                del waiting[n]
        if not waiting:
            break
    return weights, penalties


def _search(
    model: Labelled, frame: Frame, start: Array, settled: float = SETTLED
) -> tuple[Array, Ending]:
    penalty = frame.penalty
    if penalty is not None and model.width > 1:
        penalty = np.kron(np.eye(model.width), penalty).astype(float)
    found, ending = minimise(model.loss(frame.design), start, penalty, settled)
    return found.reshape(model.width, -1).dot(frame.back), ending


def _head_start(model: Labelled, frame: Frame) -> Array:
    """Where to start: at a guess, or with many points at a rough fit to a few of them."""
    coordinates, points = frame.design.shape
    if points < max(_MANY, 20 * _THINNING * coordinates * model.width):
        return model.guess(frame)
    few = slice(None, None, _THINNING)
    penalty = None if frame.penalty is None else frame.penalty / _THINNING
    thinned = Frame(np.ascontiguousarray(frame.design[:, few]), penalty, frame.back, frame.forward)
    part = model.only(few)
    weights, ending = _search(part, thinned, part.guess(thinned), settled=1.0)
    return frame.place(weights if ending is Ending.MINIMUM else np.zeros_like(weights))
