"""Polynomial terms. Two features at degree 2 give 1, x1, x2, x1², x1·x2 and x2²."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from bot.ml.functions import Array
from bot.text import raised


def count(features: int, degree: int) -> int:
    """The number of terms, not counting the 1 that carries the bias."""
    return math.comb(features + degree, degree) - 1


@lru_cache(maxsize=64)
def factors(features: int, degree: int) -> tuple[tuple[int, ...], ...]:
    """Each term as the features that it multiplies: (), (0,), (1,), (0, 0), (0, 1), (1, 1)."""
    return tuple(
        term
        for size in range(degree + 1)
        for term in combinations_with_replacement(range(features), size)
    )


def expand(x: Array, degree: int) -> Array:
    """From features (m, n) to terms (m, 1 + count). The first column is all ones."""
    terms = factors(x.shape[1], degree)
    result = np.empty((len(x), len(terms)), order="F")  # each column in one piece
    result[:, 0] = 1
    result[:, 1 : x.shape[1] + 1] = x
    column = dict(zip(terms, result.T, strict=True)) if degree > 1 else {}
    for term in terms[x.shape[1] + 1 :]:
        np.multiply(column[term[:-1]], column[term[-1:]], out=column[term])
    return result


def multiply_out(shift: Array, scale: Array, degree: int) -> Array:
    """The matrix that turns weights on terms of (x - shift)/scale into weights on terms of x.

    Column j is term j with its brackets multiplied out, as in (x - 3)² = 9 - 6x + x².
    """
    terms, plain = factors(len(shift), degree), len(shift) + 1
    result = np.zeros((len(terms), len(terms)))
    result[0, 0] = 1
    for index in range(1, plain):
        size = scale.item(index - 1)
        result[0, index], result[index, index] = -shift.item(index - 1) / size, 1 / size
    if degree == 1:
        return result
    place = {term: index for index, term in enumerate(terms)}
    for index, term in enumerate(terms[plain:], start=plain):
        feature = term[-1]
        before = result[:, place[term[:-1]]]
        for row in before.nonzero()[0].tolist():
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
