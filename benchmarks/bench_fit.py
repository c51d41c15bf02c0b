"""The fit alone, against scikit-learn at the tolerance that gives the same six digits."""

from collections.abc import AsyncIterator
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from benchmarks.measure import Row, race
from bot.ml import linear, logistic

# Points, features, classes, and the least ratio.
SIZES = [(8, 2, 2, 8), (30, 2, 2, 8), (150, 4, 3, 8), (5000, 2, 3, 8), (50_000, 10, 3, 2)]


def blobs(points, features, classes, seed):
    """Classes that overlap, each around its own centre."""
    random = np.random.default_rng(seed)
    labels = np.arange(points) % classes
    random.shuffle(labels)
    centres = random.normal(size=(classes, features)) * 1.5 / features**0.5
    return centres[labels] + random.normal(size=(points, features)), labels


def peer(solver, l2, given):
    model = LogisticRegression(C=1 / l2 if l2 else np.inf, solver=solver, tol=1e-8, max_iter=1000)
    return (OneVsRestClassifier(model) if given[1].max() > 1 else model).fit(*given)


def ours(l2, given):
    return logistic.train(*given, given[1].max() + 1, l2=l2).weights


async def rows() -> AsyncIterator[Row]:
    for points, features, classes, goal in SIZES:
        for l2 in (None, 1.0):
            mine, usual, newton = await race(
                partial(ours, l2),
                partial(peer, "lbfgs", l2),
                partial(peer, "newton-cholesky", l2),
                prepare=partial(blobs, points, features, classes),
                rounds=7 if points > 5000 else 31,
            )
            work = f"Fit, {points:,} × {features}, {classes} classes" + (", l2=1" if l2 else "")
            yield Row(work, mine, usual, "scikit-learn", goal)
            yield Row(work, mine, newton, "scikit-learn with newton-cholesky", goal)
    for points in (30, 3000):
        mine, other = await race(
            lambda given: linear.train(*given).weights,
            lambda given: LinearRegression().fit(*given),
            prepare=lambda seed, n=points: (lambda x, y: (x, y + x[:, 0]))(*blobs(n, 3, 5, seed)),
            rounds=31,
        )
        yield Row(f"Regression, {points:,} × 3", mine, other, "scikit-learn", 2)
