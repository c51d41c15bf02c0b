"""From raw scores z to probabilities and losses, in forms that never overflow."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Labels = NDArray[np.intp]


def sigmoid(z: Array) -> Array:
    """σ(z) = 1/(1 + e^-z), worked out as e^z/(1 + e^z). It is 1 long before e^z would overflow."""
    odds = np.exp(np.minimum(z, 700.0))
    result: Array = odds / (1.0 + odds)
    return result


def log_sigmoid(z: Array) -> Array:
    """ln σ(z), which a float still holds when σ(z) itself has become 0 or 1."""
    result: Array = np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))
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
