"""Polynomial terms. Two features at degree 2 give 1, x1, x2, x1², x1·x2 and x2²."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from bot.ml.functions import Array
from bot.text import raised


def count(features: int, degree: int) -> int:
    """The number of terms, not counting the 1 that carries the bias."""
    return math.comb(features + degree, degree) - 1


def factors(features: int, degree: int) -> tuple[tuple[int, ...], ...]:
    """Each term as the features that it multiplies: (), (0,), (1,), (0, 0), (0, 1), (1, 1)."""
    return tuple(
        term
        for size in range(degree + 1)
        for term in combinations_with_replacement(range(features), size)
    )


def expand(X: Array, degree: int) -> Array:
    """From features (m, n) to terms (m, 1 + count). The first column is all ones."""
    column: dict[tuple[int, ...], Array] = {(): np.ones(len(X))} | {
        (j,): X[:, j] for j in range(X.shape[1])
    }
    for term in factors(X.shape[1], degree)[len(column) :]:
        column[term] = column[term[:-1]] * column[term[-1:]]
    return np.array(list(column.values())).T


def multiply_out(shift: Array, scale: Array, degree: int) -> Array:
    """The matrix that turns weights on terms of (x - shift)/scale into weights on terms of x.

    Column j is term j with its brackets multiplied out, as in (x - 3)² = 9 - 6x + x².
    """
    terms = factors(len(shift), degree)
    place = {term: index for index, term in enumerate(terms)}
    result = np.zeros((len(terms), len(terms)))
    result[0, 0] = 1
    for index, term in enumerate(terms[1:], start=1):
        feature, before = term[-1], result[:, place[term[:-1]]]
        for row in before.nonzero()[0]:
            part = before[row] / scale[feature]
            result[place[tuple(sorted((*terms[row], feature)))], index] += part
            result[row, index] -= part * shift[feature]
    return result


def names(features: Sequence[str], degree: int) -> list[str]:
    """How each term is written, without the leading 1."""
    return [
        "·".join(
            features[feature] + (raised(power) if power > 1 else "")
            for feature, power in Counter(term).items()
        )
        for term in factors(len(features), degree)[1:]
    ]
