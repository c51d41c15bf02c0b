"""The fit alone, on new data each round.

scikit-learn runs at `tol=1e-8`, with whichever of lbfgs and newton-cholesky is faster at that size.
Both sides solve the same problem: the classes never separate, and the weights must agree.
"""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from benchmarks.inputs import blobs
from benchmarks.measure import Row, race
from bot.ml import kmeans, linear, logistic

SOLVERS = ("lbfgs", "newton-cholesky")
# Points, features, classes, and the least ratio.
SIZES = [
    (8, 2, 2, 8),
    (30, 2, 2, 8),
    (150, 4, 3, 8),
    (1000, 2, 2, 8),
    (5000, 2, 2, 8),
    (5000, 2, 3, 8),
    (50_000, 10, 3, 2),
]
# Points, features, k, and how far apart the clusters lie.
CLUSTERS = [
    (30, 2, 3, 6),
    (300, 2, 3, 6),
    (1000, 4, 5, 6),
    (100_000, 4, 5, 6),
    (100_000, 4, 5, 1.5),
]


def overlapping(points, features, classes, seed):
    """One point of each class lies inside every other class, so the best weights are finite."""
    x, labels = blobs(points, features, classes, seed)
    firsts = [np.flatnonzero(labels == label)[0] for label in range(classes)]
    others = np.delete(np.arange(points), firsts)
    for label, first in enumerate(firsts):
        x[first] = x[others[labels[others] != label]].mean(axis=0)
    return x, labels


def peer(solver, classes, l2, given):
    model = LogisticRegression(C=1 / l2 if l2 else np.inf, solver=solver, tol=1e-8, max_iter=1000)
    if classes == 2:
        return [model.fit(*given)]
    return OneVsRestClassifier(model).fit(*given).estimators_


def ours(classes, l2, given):
    return logistic.train(*given, classes, l2=l2).weights


async def classify(points, features, classes, goal, l2):
    prepare = partial(overlapping, points, features, classes)
    given = prepare(None)
    theirs = [
        [*model.intercept_, *model.coef_[0]] for model in peer(SOLVERS[1], classes, l2, given)
    ]
    np.testing.assert_allclose(ours(classes, l2, given).T, theirs, rtol=1e-4, atol=1e-5)
    races = []
    for solver in SOLVERS:
        sides = partial(ours, classes, l2), partial(peer, solver, classes, l2)
        mine, theirs = await race(*sides, prepare=prepare, rounds=7 if points > 5000 else 101)
        races.append((theirs, mine, solver))
    best, mine, solver = min(races)
    work = f"Logistic, {points:,} × {features}, {classes} classes" + (", l2=1" if l2 else "")
    return Row(work, mine, best, f"scikit-learn, {solver}", goal)


def sloping(points, seed):
    x, noise = blobs(points, 3, 5, seed)
    return x, x[:, 0] + noise


async def rows():
    for size in SIZES:
        for l2 in (None, 1.0):
            yield await classify(*size, l2)
    for points in (30, 3000, 100_000):
        times = await race(
            lambda given: linear.train(*given).weights,
            lambda given: LinearRegression().fit(*given),
            prepare=partial(sloping, points),
            rounds=31,
        )
        yield Row(f"Regression, {points:,} × 3", *times, "scikit-learn", 2)
    for points, features, k, apart in CLUSTERS:
        times = await race(
            lambda given, k=k: kmeans.cluster(given[0], k),
            lambda given, k=k: KMeans(k, n_init=kmeans.RESTARTS).fit(given[0]),
            prepare=partial(blobs, points, features, k, apart=apart),
            rounds=15 if points <= 1000 else 3,
        )
        against = f"scikit-learn, also {kmeans.RESTARTS} starts"
        work = f"k-means, {points:,} × {features}, k = {k}" + ", overlapping" * (apart < 2)
        yield Row(work, *times, against, 2)
