"""Points far from the rest."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from bot.data import Dataset
from bot.ml.functions import Array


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
