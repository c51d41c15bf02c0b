"""From raw scores z to probabilities and losses, in forms that never overflow."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Labels = NDArray[np.intp]

_FEW_NUMBERS = 600  # up to here, a call costs more than its arithmetic
_IN_CACHE = 60_000  # numbers that the processor keeps at hand


def sigmoid(z: Array) -> Array:
    """σ(z) = 1/(1 + e^-z), worked out as e^z/(1 + e^z). It is 1 long before e^z would overflow."""
    odds = np.exp(np.minimum(z, 700.0))
    result: Array = odds / (1.0 + odds)
    return result


def log_sigmoid(z: Array) -> Array:
    """ln σ(z), which a float still holds when σ(z) itself has become 0 or 1."""
    result: Array
    if z.size < _FEW_NUMBERS:
        result = -np.logaddexp(0.0, -z)  # -ln(e^0 + e^-z)
    else:
        result = np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))  # the same, in faster calls
    return result


def log_softmax(z: Array) -> Array:
    """ln(e^z / Σ e^z), along each row of z."""
    z = z - z.max(axis=1, keepdims=True)
    result: Array = z - np.log(np.exp(z).sum(axis=1, keepdims=True))
    return result


def log_loss(z: Array, y: Array) -> Array:
    """-ln σ(z) where y is 1, and -ln(1 - σ(z)) = -ln σ(-z) where y is 0."""
    return -log_sigmoid(np.where(y == 1, z, -z))


def one_hot(labels: Labels, classes: int) -> Array:
    """(m, classes): 1 in the column of each point's class, else 0."""
    return np.eye(classes)[labels]


def targets(labels: Labels, classes: int) -> Array:
    """What each model should answer: one column for two classes, else one for each class."""
    return one_hot(labels, classes)[:, 1 if classes == 2 else 0 :]


def products(rows: Array, others: Array) -> Array:
    """rows @ others.T. For a few long rows, taking them pair by pair is several times faster."""
    result: Array
    if others.size < _FEW_NUMBERS and rows.ndim == 2:
        result = rows.dot(others.T)
    else:
        result = np.vecdot(rows[..., None, :], others) if len(others) < 6 else rows @ others.T
    return result


def weighted_products(design: Array, amounts: Array) -> Array:
    """Σ amount·x·xᵀ over the points x. Amounts of shape (k, 1, m) give k such matrices."""
    terms, m = design.shape
    if m <= 500 or terms * amounts.size <= _IN_CACHE:
        return products(design * amounts, design)
    size = max(_IN_CACHE * m // (terms * amounts.size), 500)
    parts = (slice(start, start + size) for start in range(0, m, size))
    return np.asarray(sum(weighted_products(design[:, part], amounts[..., part]) for part in parts))


@lru_cache(maxsize=4)
def identity(size: int) -> Array:
    """One read-only identity matrix of each size: making it anew is a real part of a small fit."""
    result = np.eye(size)
    result.flags.writeable = False
    return result
