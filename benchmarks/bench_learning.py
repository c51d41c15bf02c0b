"""k-means beside scikit-learn, and the GIF beside matplotlib's own animation."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from benchmarks.measure import Row, race
from bot.data import Column, Dataset
from bot.data.model import Settings
from bot.lab import fitting
from bot.lab.learning import animation
from bot.lab.learning.problem import Wishes
from bot.ml import kmeans
from bot.ml.fit import Kind

LR, STEPS = 0.1, 1000


def blobs(points, features, k, seed):
    return make_blobs(points, features, centers=k, cluster_std=2.0, random_state=seed)


def our_clusters(k, given):
    return kmeans.cluster(given[0], k)


def their_clusters(k, given):
    return KMeans(k, n_init=kmeans.RESTARTS).fit(given[0])


def our_gif(given):
    x, y = given
    data = Dataset(x, y.astype(float), (Column("x1"), Column("x2")), classes=("a", "b"))
    model = fitting.fit_model(Kind.LOGISTIC, data, Settings())
    reply = animation.show(model, Wishes(LR, STEPS))
    assert reply.values["frames"] == animation.FRAMES


def their_gif(given):
    """The same film: the artists are made once, and only what moves is replaced."""
    import matplotlib

    matplotlib.use("Agg")
    from matplotlib import pyplot as plt
    from matplotlib.animation import FuncAnimation, PillowWriter

    x, y = given
    A, w, path = np.column_stack([np.ones(len(x)), x]), np.zeros(3), []
    for _ in range(STEPS):
        w = w - LR * A.T @ (1 / (1 + np.exp(-A @ w)) - y) / len(y)
        path.append(w)
    costs = np.logaddexp(0, (1 - 2 * y) * (np.array(path) @ A.T)).mean(axis=1)
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 6), dpi=100)
    left.scatter(*x.T, c=y)
    left.set(xlabel="x1", ylabel="x2", autoscale_on=False)
    right.set(xlabel="step", ylabel="cost", xlim=(0, STEPS), ylim=(0, costs.max()))
    ends = np.array(left.get_xlim())
    (boundary,), (curve,), title = left.plot([], []), right.plot([], []), figure.suptitle("")

    def draw(step):
        b, w1, w2 = path[step]
        boundary.set_data(ends, -(b + w1 * ends) / w2)
        curve.set_data(range(step), costs[:step])
        title.set_text(f"Step {step}: cost {costs[step]:.4g}")

    frames = np.linspace(0, STEPS - 1, animation.FRAMES, dtype=int)
    with tempfile.TemporaryDirectory() as folder:
        FuncAnimation(figure, draw, frames).save(Path(folder, "a.gif"), PillowWriter(fps=10))
    plt.close(figure)


async def rows():
    sizes = [(30, 2, 3, 2), (300, 2, 3, 2), (1_000, 4, 5, 2), (100_000, 4, 5, None)]
    for points, features, k, goal in sizes:
        times = await race(
            partial(our_clusters, k),
            partial(their_clusters, k),
            prepare=partial(blobs, points, features, k),
            rounds=15 if goal else 5,
        )
        work = f"k-means, {points:,} × {features}, k = {k}"
        yield Row(work, *times, "scikit-learn, also 10 starts", goal)
    times = await race(our_gif, their_gif, prepare=partial(blobs, 30, 2, 2), rounds=5)
    yield Row("Descent and its 40-frame GIF", *times, "FuncAnimation", 12)
