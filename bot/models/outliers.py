"""Points far from the rest, and what they do to the arithmetic of a fit."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.ml.numerics.basis import Basis
from bot.text import number

_DWARFING = 1e10  # a term this many times the others' leaves them few of a float's digits


def remoteness(x: Array, values: Array) -> Array:
    """How far values lie outside the middle half of x's columns, in widths of that half."""
    low, high = np.percentile(x[:: 1 + len(x) // 500], [25, 75], axis=0)
    beyond = np.maximum(low - values, values - high)
    return np.asarray(beyond / np.where(high > low, high - low, np.inf))


def far_out(x: Array, widths: float = 3) -> NDArray[np.bool_]:
    """By default, what Tukey called far-out points."""
    return np.asarray((remoteness(x, x) > widths).any(axis=1))


def without(data: Dataset, left_out: NDArray[np.bool_]) -> Dataset:
    return replace(data, x=data.x[~left_out], y=data.y[~left_out])


def fit_despite(data: Dataset, options: Any, train: Callable[[Dataset], Fit]) -> Fit:
    """The fit, checked where some points' terms are so large that rounding may hide the others.

    That shows in what cannot be: all the points tell fewer terms apart, or separate better, than
    the near ones do by themselves.
    """
    degree = options.degree
    fit, ends = train(data), np.array([data.x.min(axis=0), data.x.max(axis=0)])
    distances, widths = remoteness(data.x, ends), _DWARFING ** (1 / degree)
    if distances.max() <= widths:
        return fit
    far = far_out(data.x, widths)
    near = without(data, far)
    if not len(near) or (data.classes and not all(near.sizes)):
        return fit
    lost = Basis(near.x, degree).rank > Basis(data.x, degree).rank
    if data.classes and (lost or options.l2 or any(fit.penalties)):
        rest = train(near)
        # Far points that cost nothing pull on nothing, so the fit to the rest is the fit to all.
        free = not rest.log_losses(rest.scores(data.x[far]), data.labels[far]).any()
        if free and not any(rest.penalties):
            return rest
        lost |= fit.penalties.count(0) < rest.penalties.count(0)
    if not lost:
        return fit
    row, column = np.unravel_index(distances.argmax(), distances.shape)
    at, lower = (f" at degree {degree}", ", or try a lower degree") if degree > 1 else ("", "")
    raise UserError(
        f"{data.names[column]} = {number(ends[row, column])} is so far from the other points "
        f"that{at} they get lost in rounding, and my fit would be wrong. Check that value{lower}."
    )
