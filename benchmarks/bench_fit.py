"""The fit alone, at sizes that take scikit-learn over 100 ms. The two answers must agree."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from benchmarks import insides
from benchmarks.inputs import blobs
from benchmarks.measure import Row, race

POINTS, GOAL = 100_000, 2


def peer_logistic(solver, x, labels, classes):
    model = LogisticRegression(C=np.inf, solver=solver, tol=1e-8, max_iter=1000)
    fitted = OneVsRestClassifier(model).fit(x, labels)
    return [[*each.intercept_, *each.coef_[0]] for each in fitted.estimators_]


def peer_linear(x, y):
    model = LinearRegression().fit(x, y)
    return [model.intercept_, *model.coef_]


def peer_kmeans(x, k):
    return KMeans(k, n_init=insides.KMEANS_STARTS).fit(x).inertia_


async def compare(work, prepare, ours, peers):
    """Against the fastest of the peers."""
    given = prepare(None)
    for peer in peers.values():
        np.testing.assert_allclose(ours(*given), peer(*given), rtol=5e-3, atol=1e-4)
    sides = (lambda given, side=side: side(*given) for side in (ours, *peers.values()))
    mine, *theirs = await race(*sides, prepare=prepare, rounds=5)
    return Row(work, mine, *min(zip(theirs, peers, strict=True)), GOAL)


async def rows():
    solvers = ("lbfgs", "newton-cholesky")
    yield await compare(
        f"Logistic regression, {POINTS:,} × 20, 3 classes",
        lambda seed: (*blobs(POINTS, 20, 3, seed), 3),
        insides.logistic_weights,
        {f"scikit-learn, {solver}": partial(peer_logistic, solver) for solver in solvers},
    )
    yield await compare(
        f"Linear regression, {POINTS:,} × 100",
        partial(blobs, POINTS, 100, 5),
        lambda x, y: insides.linear_weights(x, y.astype(float)),
        {"scikit-learn": peer_linear},
    )
    for apart, how in ((6, "apart"), (1.5, "overlapping")):
        yield await compare(
            f"k-means, {POINTS:,} × 4, 5 clusters, {how}",
            lambda seed, apart=apart: (blobs(POINTS, 4, 5, seed, apart)[0], 5),
            insides.kmeans_inertia,
            {f"scikit-learn, also {insides.KMEANS_STARTS} starts": peer_kmeans},
        )
