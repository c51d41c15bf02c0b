"""Axes: their ranges, and the grid on which a model is asked for its scores."""

import math

import numpy as np
from numpy.typing import NDArray

from bot.plots.scene import Axis, Numbers

Floats = NDArray[np.float64]

GRID = 64
_SQUEEZED = 0.15  # the share of an axis that a squeezed end gets
_PAST = 1.4  # and how far it reaches, in distances to its farthest value
_HUGE = 1e300  # so that the width of a range is still finite


def span(
    name: str, *values: Numbers | float, log: bool = False, whole: bool = False, pad: float = 0.07
) -> Axis:
    """An axis that holds all the finite values (the positive ones, if `log`), with a margin."""
    known = np.concatenate([np.ravel(np.asarray(part, float)) for part in values])
    known = known[np.isfinite(known)].clip(-_HUGE, _HUGE)
    if log:
        known = np.log10(known[known > 0])
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    margin = (high - low) * pad
    if high - low <= max(abs(high) * 1e-13, 1 / _HUGE):
        margin = 0.5 if log else abs(high) / 2 if abs(high) > 1 / _HUGE else 1.0
    low, high = low - margin, high + margin
    if log:
        low, high = 10.0 ** max(low, -305), 10.0 ** min(high, 305)
    return Axis(name, low, high, log=log, whole=whole)


def squeezed(name: str, near: Floats, far: Floats) -> Axis:
    """An axis for both, on which values that are far enough out do not crowd the near ones."""
    close, values = span(name, near), np.append(near, far)
    reach = 1.5 * (close.high - close.low)
    below, above = values.min() < close.low - reach, values.max() > close.high + reach
    kept = span(name, values[~(below & (values < close.low) | above & (values > close.high))])
    if not (below or above):
        return kept
    low = kept.low + below * _PAST * (values.min() - kept.low)
    high = kept.high + above * _PAST * (values.max() - kept.high)
    return Axis(name, float(low), float(high), bulk=(kept.low, kept.high))


def farthest(axis: Axis) -> list[float]:
    """The outermost value in each squeezed end."""
    sides = zip(axis.bulk or (), (axis.low, axis.high), strict=False)
    return [edge + (end - edge) / _PAST for edge, end in sides if end != edge]


def _knots(axis: Axis, bulk: tuple[float, float]) -> tuple[Floats, Floats]:
    """The values at which a squeezed axis changes its scale, and how far along they lie."""
    values = np.array([axis.low, *bulk, axis.high])
    shares = np.array([0, _SQUEEZED, 1 - _SQUEEZED, 1])
    shares[1:3] = np.where(values[1:3] == values[::3], (0, 1), shares[1:3])
    return values, shares


def along(axis: Axis, n: int = 200) -> Floats:
    """Evenly spaced values from one end of the axis to the other."""
    if axis.bulk:
        values, shares = _knots(axis, axis.bulk)
        return np.interp(np.linspace(0, 1, n), shares, values)
    return (np.geomspace if axis.log else np.linspace)(axis.low, axis.high, n, dtype=float)


def grid(x: Axis, y: Axis, n: int = GRID) -> Floats:
    """The n² points (x, y) that cover a panel, x varying fastest. Any n from 2 up will do."""
    points = np.empty((2, n, n))
    points[0], points[1] = along(x, n), along(y, n)[:, None]
    return points.reshape(2, -1).T


def share(axis: Axis, values: Numbers | float) -> Floats:
    """How far along the axis each value lies: 0 at its low end and 1 at its high end."""
    at, low, high = np.asarray(values, float), axis.low, axis.high
    if axis.bulk:
        return np.asarray(np.interp(at, *_knots(axis, axis.bulk), left=-1, right=2))
    with np.errstate(all="ignore"):
        if axis.log:
            at, low, high = np.log(at), math.log(low), math.log(high)
        return np.asarray((at - low) / (high - low))
