"""Which fit a classifier gets: the most likely weights, or a light penalty where none exist."""

from typing import Protocol, Self

import numpy as np

from bot.ml.basis import Basis, Frame
from bot.ml.functions import Array
from bot.ml.newton import SETTLED, Ending, Loss, minimise

# Where the gap between the classes is too narrow for a float, it ends back on its first rung.
_LADDER = [float(f"1e-{power}") for power in (*range(2, 41), 2)]
_THINNING = 12


class Labelled(Protocol):
    """What some models should answer. Each model has `width` rows of weights."""

    models: int
    width: int

    def loss(self, design: Array) -> Loss: ...

    def guess(self, frame: Frame) -> Array:
        """Weights to start from: (models, width, terms)."""

    def only(self, models: list[int] | slice, points: slice) -> Self: ...


def maximise(labelled: Labelled, basis: Basis, l2: float | None) -> tuple[Array, Array]:
    """Weights (models, width, terms), and the λ that each model needed because it separates.

    That λ is on the standardised weights. It is 0.01, and for fully separable classes goes down by
    tens until no point is on the wrong side.
    """
    frame = basis.penalised(l2**0.5 * basis.typed()) if l2 else basis.plain
    weights, endings = _search(labelled, frame, _head_start(labelled, frame))
    if frame is not basis.unmixed and not l2 and len(frame.design) == len(basis.rows):
        _look_again(labelled, basis, weights, endings)
    penalties = np.zeros(labelled.models)
    waiting = [model for model, ending in enumerate(endings) if ending is not Ending.MINIMUM]
    if not waiting:
        return weights, penalties
    root = basis.standardised()
    weights[[model for model in waiting if endings[model] is Ending.PARTLY_SEPARATED]] = 0
    for strength in _LADDER:
        part = labelled.only(waiting, slice(None))
        frame = basis.penalised(np.sqrt(strength) * root)
        weights[waiting], _ = _search(part, frame, weights[waiting])
        penalties[waiting] = strength
        margins = part.loss(basis.rows).margins(weights[waiting].reshape(len(waiting), -1))
        waiting = [
            model
            for model, least in zip(waiting, margins.min(axis=1).tolist(), strict=True)
            if least <= 1e-9 and endings[model] is Ending.FULLY_SEPARATED
        ]
        if not waiting:
            break
    return weights, penalties


def _look_again(labelled: Labelled, basis: Basis, weights: Array, endings: list[Ending]) -> None:
    """Go on with the terms unmixed, where a search ended flat.

    The powers of one far point dwarf all others. Mixed into every coordinate, they hide the slope
    that the other points still have, and that looks like separation.
    """
    if flat := [model for model, end in enumerate(endings) if end is Ending.PARTLY_SEPARATED]:
        part = labelled.only(flat, slice(None))
        weights[flat], second = _search(part, basis.unmixed, weights[flat])
        for model, ending in zip(flat, second, strict=True):
            endings[model] = ending


def _search(
    labelled: Labelled, frame: Frame, start: Array, settled: float = SETTLED
) -> tuple[Array, list[Ending]]:
    penalty = frame.penalty
    if penalty is not None and labelled.width > 1:
        penalty = np.kron(np.eye(labelled.width), penalty).astype(float)
    flat = (start @ frame.forward).reshape(labelled.models, -1)
    found, endings = minimise(labelled.loss(frame.design), flat, penalty, settled)
    return found.reshape(labelled.models, labelled.width, -1) @ frame.back, endings


def _head_start(labelled: Labelled, frame: Frame) -> Array:
    """Where to start: at a guess, or with many points at a rough fit to a few of them."""
    coordinates, points = frame.design.shape
    if points < max(3000, 20 * _THINNING * coordinates * labelled.width):
        return labelled.guess(frame)
    few = slice(None, None, _THINNING)
    penalty = None if frame.penalty is None else frame.penalty / _THINNING
    thinned = Frame(np.ascontiguousarray(frame.design[:, few]), penalty, frame.back, frame.forward)
    part = labelled.only(slice(None), few)
    weights, endings = _search(part, thinned, part.guess(thinned), settled=1.0)
    weights[[ending is not Ending.MINIMUM for ending in endings]] = 0
    return weights
