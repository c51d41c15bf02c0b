"""The picture alone, from a finished fit, on new data and under new names each time."""

import io
from collections.abc import AsyncIterator
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import psutil
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression

from benchmarks.measure import Row, race
from bot.plots import Panel, Points, Regions, Scene, grid, render, span


def problem(n, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % 2
    x = (rng.normal(size=(n, 2)) + 3 * y[:, None]) * rng.uniform(1, 50, 2) + rng.normal(0, 99, 2)
    names = [f"{word} {rng.integers(10**6)}" for word in ("Boundary", "length", "width", "a", "b")]
    return LogisticRegression().fit(x, y), x, y, names


def ours(given):
    model, x, y, (title, across, up, *classes) = given
    axes = span(across, x[:, 0]), span(up, x[:, 1])
    scores = model.decision_function(grid(*axes))
    layers = Regions(scores), Points(*x.T, y, model.predict(x) != y)
    return render(Scene(title, [Panel(*axes, layers)], classes=classes))


def pyplot(given):
    model, x, y, (title, across, up, *classes) = given
    figure, axes = plt.subplots(figsize=(8, 6), dpi=100)
    DecisionBoundaryDisplay.from_estimator(model, x, response_method="predict", alpha=0.3, ax=axes)
    for index, name in enumerate(classes):
        axes.scatter(*x[y == index].T, label=name)
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.legend(loc="upper left")
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


async def rows() -> AsyncIterator[Row]:
    plt.switch_backend("agg")
    for n, rounds in ((30, 15), (3_000, 15), (100_000, 3)):
        mine, peer = await race(ours, pyplot, prepare=partial(problem, n), rounds=rounds)
        yield Row(f"PNG of {n:,} points", mine, peer, "DecisionBoundaryDisplay and pyplot", 4)
    sizes = []
    for seeds in (range(300), range(300, 2_300)):
        for seed in seeds:
            ours(problem(30, seed))
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    yield Row("Memory gained over 2,000 plots", sizes[1] - sizes[0], limit=10, unit="MB")
