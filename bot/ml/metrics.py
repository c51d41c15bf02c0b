"""How good a model's answers are. A share of nothing, such as 0 of 0, is None."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.ml.functions import Array, Labels


@dataclass(frozen=True, slots=True)
class ClassScores:
    precision: float | None  # of the points called this class, the share that are
    recall: float | None  # of the points of this class, the share called so
    f1: float | None  # their harmonic mean


def confusion(actual: Labels, predicted: Labels, classes: int) -> Labels:
    """counts[actual, predicted]."""
    return np.bincount(actual * classes + predicted, minlength=classes**2).reshape(classes, classes)


def class_scores(counts: Labels, which: int) -> ClassScores:
    hits, called, are = counts[which, which], counts[:, which].sum(), counts[which].sum()
    return ClassScores(_share(hits, called), _share(hits, are), _share(2 * hits, called + are))


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def baseline(known: Labels, actual: Labels) -> tuple[int, float]:
    """The commonest class in `known`, and the accuracy on `actual` of always guessing it."""
    commonest = int(np.bincount(known).argmax())
    return commonest, float((actual == commonest).mean())


def roc(scores: Array, positive: NDArray[np.bool_]) -> tuple[Array, Array, float]:
    """False and true positive rates as the threshold comes down, and the area under them.

    Both classes must occur.
    """
    order = np.argsort(-scores)
    last_of_equals = np.append(scores[order][1:] != scores[order][:-1], True)
    true = np.append(0, np.cumsum(positive[order])[last_of_equals])
    false = np.append(0, np.cumsum(~positive[order])[last_of_equals])
    false_rate, true_rate = false / false[-1], true / true[-1]
    return false_rate, true_rate, float(np.trapezoid(true_rate, false_rate))


def r_squared(actual: Array, predicted: Array) -> float | None:
    """The share of the variation that the model explains. Guessing the mean gives 0."""
    if actual.min() == actual.max():
        return None
    return float(1 - ((actual - predicted) ** 2).sum() / ((actual - actual.mean()) ** 2).sum())


def held_out(labels: Labels, share: float, seed: int) -> NDArray[np.bool_]:
    """Choose that share of the points at random, alike from each class. Each class keeps one."""
    sizes = np.bincount(labels)
    room = np.maximum(sizes - 1, 0)
    taken = np.minimum((sizes * share).astype(int), room)
    wanted = min(max(round(len(labels) * share), 1), room.sum())
    while taken.sum() < wanted:
        taken[np.where(taken < room, sizes * share - taken, -np.inf).argmax()] += 1
    random = np.random.default_rng(seed)
    chosen = np.zeros(len(labels), dtype=bool)
    for label, number in enumerate(taken):
        chosen[random.permutation(np.flatnonzero(labels == label))[:number]] = True
    return chosen
