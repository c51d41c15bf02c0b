"""The picture of a model on its data. All that is drawn comes from `Fit.scores`."""

from dataclasses import replace

import numpy as np

from bot.data import Dataset, Task
from bot.data.model import Model
from bot.lab.outliers import far_out
from bot.ml import metrics
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, Labels, one_hot, sigmoid
from bot.plots import (
    Axis,
    Boundary,
    Curve,
    Guide,
    Layer,
    Marks,
    Panel,
    Points,
    Regions,
    Residuals,
    Scene,
    along,
    grid,
    span,
    squeezed,
)
from bot.text import count, listing, number, percent

TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))


class View:
    """Axes that hold the data and any query points (k, features), on which to draw fits."""

    def __init__(self, data: Dataset, query: Array | None = None) -> None:
        self.data = data
        self._features = features = len(data.names)
        self._query = (
            np.empty((0, features)) if query is None else np.reshape(query, (-1, features))
        )
        self._pair = _telling_pair(data) if features > 2 else [0, features - 1]
        self.x, self.y = (
            span(data.names[column], data.x[:, column], self._query[:, column])
            for column in self._pair
        )
        if data.task is Task.REGRESS:
            self.y = span(data.label or "y", data.y)
        elif features == 1 and data.task is Task.CLUSTER:
            self.y = Axis("", -1, 1, ticks=())
        elif features == 1 or (features > 2 and len(data.classes) == 2):
            name = f"P({data.classes[1]})" if len(data.classes) == 2 else "each class's score"
            self.y = Axis(name, -0.1, 1.1, ticks=TICKS)
        if features == 1 and data.classes:
            far, x = far_out(data.x), data.x[:, 0]
            self.x = squeezed(data.names[0], x[~far], np.append(x[far], self._query))

    @property
    def note(self) -> str:
        """What the view leaves out, where it cannot show every feature."""
        features = self._features
        if self.data.task is Task.REGRESS and features > 1:
            return f"Predicted from {features} features; points on the line are exactly right"
        if features <= 2:
            return ""
        if len(self.data.classes) == 2:
            return f"All {features} features are summed into the score z"
        return f"Shows 2 of the {features} features that the model uses, so no boundary"

    def place(self, rows: Array) -> tuple[Array, Array]:
        """Where rows of features fall, on a view whose axes are features."""
        x, y = rows[:, self._pair].T
        return x, y if self._features > 1 else np.zeros(len(rows))

    def panel(self, fit: Fit, title: str = "") -> Panel:
        if fit.kind is Kind.LINEAR:
            drawn = self._regression(fit)
        elif fit.kind is Kind.KMEANS:
            drawn = self._clusters(fit)
        elif self._features == 1:
            drawn = self._curves(fit)
        elif self._features > 2 and len(self.data.classes) == 2:
            drawn = self._by_score(fit)
        else:
            drawn = self._plane(fit)
        return replace(drawn, title=title)

    def against_the_rest(self, fit: Fit, which: int) -> Panel:
        """One of the one-vs-all models by itself, for one or two features."""
        classes = np.where(self.data.labels == which, which, -1)
        x, title = self.data.x, f"{self.data.classes[which]} or not"
        if self._features == 1:
            xs = along(self.x)
            curve = Curve(xs, sigmoid(fit.scores(xs[:, None])[:, which]), ink=which)
            layers: list[Layer] = [Guide("y", 0.5), curve, Points(x[:, 0], classes >= 0, classes)]
        else:
            line = Boundary(self._grid_scores(fit)[:, which], ink=which)
            layers = [line, Points(x[:, 0], x[:, 1], classes)]
        return Panel(self.x, self.y, layers, title)

    def _grid_scores(self, fit: Fit) -> Array:
        straight = fit.degree == 1 and fit.inner.shape[1] == 1  # which any grid gives exactly
        return fit.scores(grid(self.x, self.y, 16 if straight else 64 if fit.degree < 3 else 128))

    def _points(self, fit: Fit, x: Array, y: Array) -> Points:
        labels = self.data.labels
        return Points(x, y, labels, wrong=fit.winners(fit.scores(self.data.x)) != labels)

    def _stars(self, x: Array, y: Array) -> list[Layer]:
        return [Marks(x, y, "query", "asked about")] if len(x) else []

    def _query_scores(self, fit: Fit) -> Array:
        return fit.scores(self._query) if len(self._query) else np.empty((0, fit.inner.shape[1]))

    def _plane(self, fit: Fit) -> Panel:
        layers: list[Layer] = []
        if self._features == 2:
            z = self._grid_scores(fit)
            layers.append(Regions(z))
            if z.shape[1] > 1 and fit.kind is not Kind.SOFTMAX:
                layers += [Boundary(column, ink=which) for which, column in enumerate(z.T)]
        layers.append(self._points(fit, *self.place(self.data.x)))
        return Panel(self.x, self.y, layers + self._stars(*self.place(self._query)))

    def _curves(self, fit: Fit) -> Panel:
        """One feature: the S-curve, or one for each class, and where the answer changes."""
        cuts = crossings(fit, self.x)
        xs = np.sort(np.append(along(self.x, 400), cuts))
        p = fit.probabilities(fit.scores(xs[:, None]))
        asked = fit.probabilities(self._query_scores(fit))
        layers: list[Layer] = [
            Guide("x", cut, f"cut at {number(cut)}" if len(cuts) <= 2 else "") for cut in cuts[:20]
        ]
        if len(self.data.classes) == 2:
            layers += [Guide("y", 0.5), Curve(xs, p[:, 1])]
            heights, stars = self.data.y, asked[:, 1]
        else:
            layers += [Curve(xs, column, ink=which) for which, column in enumerate(p.T)]
            heights, stars = 1.06 - 0.12 * self.data.y / (p.shape[1] - 1), asked.max(axis=1)
        layers.append(self._points(fit, self.data.x[:, 0], heights))
        return Panel(self.x, self.y, layers + self._stars(self._query[:, 0], stars))

    def _by_score(self, fit: Fit) -> Panel:
        """Two classes and many features: each point at its score, where the boundary is 0."""
        z, asked = fit.scores(self.data.x)[:, 0], self._query_scores(fit)[:, 0]
        x = span("score z", z, asked, 0)
        xs = np.sort(np.append(along(x), np.linspace(max(x.low, -6), min(x.high, 6), 40)))
        layers: list[Layer] = [Guide("x", 0, "boundary"), Curve(xs, sigmoid(xs))]
        layers.append(self._points(fit, z, self.data.y))
        return Panel(x, self.y, layers + self._stars(asked, sigmoid(asked)))

    def _regression(self, fit: Fit) -> Panel:
        y = self.data.y
        fitted, asked = fit.scores(self.data.x)[:, 0], self._query_scores(fit)[:, 0]
        if self._features == 1:
            across, at, stars = self.x, self.data.x[:, 0], self._query[:, 0]
            line = Curve(along(across), fit.scores(along(across)[:, None])[:, 0])
        else:
            across, at, stars = span(f"predicted {self.y.name}", fitted, asked), fitted, asked
            line = Curve(along(across, 2), along(across, 2))
        layers: list[Layer] = [Residuals(at, y, fitted), line, Points(at, y)]
        return Panel(
            across, span(self.y.name, y, fitted, asked), layers + self._stars(stars, asked)
        )

    def _clusters(self, fit: Fit) -> Panel:
        layers: list[Layer] = []
        if self._features <= 2 and len(fit.centres) > 1:
            layers.append(Regions(fit.scores(grid(self.x, self.y)[:, : self._features])))
        layers.append(Points(*self.place(self.data.x), fit.winners(fit.scores(self.data.x))))
        layers.append(
            Marks(*self.place(fit.centres), "centre", "centre", np.arange(len(fit.centres)))
        )
        return Panel(self.x, self.y, layers + self._stars(*self.place(self._query)))


def _telling_pair(data: Dataset) -> list[int]:
    """The two features that best tell the classes apart, or without classes that vary most."""
    every = slice(None, None, 1 + len(data) // 5000)
    x = data.x[every] - data.x[0]
    x -= x.mean(axis=0)
    telling = (x**2).sum(axis=0)
    if data.classes:
        members = one_hot(data.labels[every], len(data.classes))
        between = (1 / np.maximum(members.sum(axis=0), 1)) @ (members.T @ x) ** 2
        telling = between / np.where(telling > 0, telling, 1)
    return sorted(np.argsort(-telling, kind="stable")[:2].tolist())


def crossings(fit: Fit, axis: Axis) -> list[float]:
    """The values of a lone feature at which the answer changes, found by narrowing down."""

    def answers(xs: Array) -> Labels:
        return fit.winners(fit.scores(xs.reshape(-1, 1))).reshape(xs.shape)

    xs = along(axis, 400)
    changes = np.flatnonzero(np.diff(answers(xs)))[:40]
    low, high, each = xs[changes], xs[changes + 1], np.arange(len(changes))
    near_zero = 1e-11 * (high - low)
    for _ in range(7 if len(changes) else 0):
        between = np.linspace(low, high, 200, axis=1)
        first = (np.diff(answers(between), axis=1) != 0).argmax(axis=1)
        low, high = between[each, first], between[each, first + 1]
    return [float(cut) for cut in np.where(np.abs(high) > near_zero, high, 0.0)]


def class_names(model: Model) -> tuple[str, ...]:
    if model.fit.kind is Kind.KMEANS:
        return tuple(f"#{n + 1}" for n in range(len(model.fit.centres)))
    return model.data.classes


def finding(model: Model) -> str:
    """How well it does on its own data, in a few words."""
    fit, data = model.fit, model.data
    if fit.kind is Kind.KMEANS:
        return count(len(fit.centres), "cluster")
    z = fit.scores(data.x)
    if fit.kind is Kind.LINEAR:
        r2 = metrics.r_squared(data.y, z[:, 0])
        return "R² undefined (all targets alike)" if r2 is None else f"R² = {r_squared(r2)}"
    return tally(int((fit.winners(z) == data.labels).sum()), len(data))


def tally(right: int, points: int) -> str:
    return f"{right:,} of {points:,} right ({percent(right / points)})"


def r_squared(value: float) -> str:
    """With the digits that tell a close fit from a perfect one."""
    value = round(value, 12)
    return next(
        text for digits in (4, 6, 9, 12) if (text := number(value, digits)) != "1" or value == 1
    )


def scene(model: Model, query: Array | None = None, title: str = "") -> Scene:
    """The model's usual picture. Its title is the finding, unless one is given."""
    view = View(model.data, query)
    drawn, found = view.panel(model.fit), finding(model)
    axes = listing(filter(None, (drawn.y.name, drawn.x.name)), "against")
    alt = [title, f"{axes}, for {model.source}: {found}", view.note]
    note = view.note or next(
        ("Dashed: each class against the rest" for it in drawn.layers if isinstance(it, Boundary)),
        "",
    )
    return Scene(title or found, [drawn], ". ".join(filter(None, alt)), class_names(model), note)
