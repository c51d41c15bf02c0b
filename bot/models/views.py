"""The picture of a model on its data. All that is drawn comes from `Fitted.predict`."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.datasets import Dataset, Task
from bot.ml.functions import Array, Labels, one_hot, sigmoid
from bot.ml.prediction import Prediction
from bot.models import report
from bot.models.family import Fitted
from bot.models.model import Model
from bot.models.outliers import far_out
from bot.plots import (
    Animation,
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
from bot.text import listing, number

TICKS = ((0.0, "0"), (0.5, "0.5"), (1.0, "1"))
FRAMES = 40  # of an animation
_ANIMATED_POINTS = 5_000


class View:
    """Axes that hold the data and any query points (k, features), on which to draw fits."""

    def __init__(
        self, data: Dataset, query: Array | None = None, preferred: set[int] | None = None
    ) -> None:
        """Of many features, the `preferred` ones come first for the two axes."""
        self.data = data
        self._features = features = len(data.names)
        self._query = (
            np.empty((0, features)) if query is None else np.reshape(query, (-1, features))
        )
        self._pair = _telling_pair(data, preferred or set()) if features > 2 else [0, features - 1]
        self.x, self.y = (
            span(data.names[column], data.x[:, column], self._query[:, column])
            for column in self._pair
        )
        if data.task is Task.REGRESS:
            self.y = span(data.label or "y", data.y)
        elif features == 1 and data.task is Task.CLUSTER:
            self.y = Axis("", -1, 1, ticks=())
        elif features == 1:
            self.y = self._chance_axis()
        if features == 1 and data.classes:
            far, x = far_out(data.x), data.x[:, 0]
            self.x = squeezed(data.names[0], x[~far], np.append(x[far], self._query))

    def note(self, fit: Fitted) -> str:
        """What the view leaves out, where it cannot show every feature."""
        features = self._features
        if self.data.task is Task.REGRESS and features > 1:
            return f"Predicted from {features} features; points on the line are exactly right"
        if features <= 2:
            return ""
        if self._is_summed(fit):
            return f"All {features} features are summed into the score z"
        if self._shows_all_used(fit):
            return f"Shows 2 of the {features} features. The model uses none of the others"
        return f"Shows 2 of the {features} features, so no boundary"

    def place(self, rows: Array) -> tuple[Array, Array]:
        """Where rows of features fall, on a view whose axes are features."""
        x, y = rows[:, self._pair].T
        return x, y if self._features > 1 else np.zeros(len(rows))

    def panel(self, fit: Fitted, title: str = "") -> Panel:
        if self.data.task is Task.REGRESS:
            drawn = self._regression(fit)
        elif self.data.task is Task.CLUSTER:
            drawn = self._clusters(fit)
        elif self._features == 1:
            drawn = self._curves(fit)
        elif self._is_summed(fit):
            drawn = self._by_score(fit)
        else:
            drawn = self._plane(fit)
        return replace(drawn, title=title)

    def against_the_rest(self, fit: Fitted, which: int) -> Panel:
        """One of the one-vs-all models by itself, for one or two features."""
        classes = np.where(self.data.labels == which, which, -1)
        x, title = self.data.x, f"{self.data.classes[which]} or not"
        if self._features == 1:
            xs = along(self.x)
            curve = Curve(xs, sigmoid(fit.predict(xs[:, None]).log_odds[:, which]), ink=which)
            layers: list[Layer] = [Guide("y", 0.5), curve, Points(x[:, 0], classes >= 0, classes)]
        else:
            line = Boundary(self._on_grid(fit).scores[:, which], ink=which)
            layers = [line, Points(x[:, 0], x[:, 1], classes)]
        return Panel(self.x, self.y, layers, title)

    def _is_summed(self, fit: Fitted) -> bool:
        """Whether there are too many features to draw, and the fit makes one score of them."""
        two = self._features > 2 and len(self.data.classes) == 2
        return two and fit.predict(self.data.x[:1]).scores.shape[1] == 1

    def _shows_all_used(self, fit: Fitted) -> bool:
        used = fit.features_used()
        return (set(range(self._features)) if used is None else used) <= set(self._pair)

    def _chance_axis(self) -> Axis:
        classes = self.data.classes
        name = f"P({classes[1]})" if len(classes) == 2 else "each class's score"
        return Axis(name, -0.1, 1.1, ticks=TICKS)

    def _on_grid(self, fit: Fitted) -> Prediction:
        """Features that have no axis are 0, so the fit must not use them."""
        places = grid(self.x, self.y, fit.grid_size)
        rows = np.zeros((len(places), self._features))
        rows[:, self._pair[: self._features]] = places[:, : self._features]
        return fit.predict(rows)

    def _asked(self, fit: Fitted) -> Prediction:
        """For the query points. An estimator refuses to predict none, so one more comes last."""
        return fit.predict(np.vstack([self._query, self.data.x[:1]]))

    def _points(self, fit: Fitted, x: Array, y: Array) -> Points:
        labels = self.data.labels
        return Points(x, y, labels, wrong=fit.predict(self.data.x).answers != labels)

    def _stars(self, x: Array, y: Array) -> list[Layer]:
        return [Marks(x, y, "query", "asked about")] if len(x) else []

    def _plane(self, fit: Fitted) -> Panel:
        layers: list[Layer] = []
        if self._shows_all_used(fit):
            predicted = self._on_grid(fit)
            layers.append(Regions(predicted.scores))
            if predicted.one_vs_all:
                layers += [Boundary(z, ink=which) for which, z in enumerate(predicted.scores.T)]
        layers.append(self._points(fit, *self.place(self.data.x)))
        return Panel(self.x, self.y, layers + self._stars(*self.place(self._query)))

    def _curves(self, fit: Fitted) -> Panel:
        """One feature: the S-curve, or one for each class, and where the answer changes."""
        cuts = crossings(fit, self.x)
        xs = np.sort(np.append(along(self.x, 400), cuts))
        p = sigmoid(fit.predict(xs[:, None]).log_odds)
        asked = sigmoid(self._asked(fit).log_odds[:-1])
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

    def _by_score(self, fit: Fitted) -> Panel:
        """Two classes and many features: each point at its score, where the boundary is 0."""
        z, asked = fit.predict(self.data.x).scores[:, 0], self._asked(fit).scores[:-1, 0]
        x = span("score z", z, asked, 0)
        xs = np.sort(np.append(along(x), np.linspace(max(x.low, -6), min(x.high, 6), 40)))
        layers: list[Layer] = [Guide("x", 0, "boundary"), Curve(xs, sigmoid(xs))]
        layers.append(self._points(fit, z, self.data.y))
        return Panel(x, self._chance_axis(), layers + self._stars(asked, sigmoid(asked)))

    def _regression(self, fit: Fitted) -> Panel:
        y = self.data.y
        fitted, asked = fit.predict(self.data.x).answers, self._asked(fit).answers[:-1]
        if self._features == 1:
            across, at, stars = self.x, self.data.x[:, 0], self._query[:, 0]
            line = Curve(along(across), fit.predict(along(across)[:, None]).answers)
        else:
            across, at, stars = span(f"predicted {self.y.name}", fitted, asked), fitted, asked
            line = Curve(along(across, 2), along(across, 2))
        layers: list[Layer] = [Residuals(at, y, fitted), line, Points(at, y)]
        return Panel(
            across, span(self.y.name, y, fitted, asked), layers + self._stars(stars, asked)
        )

    def _clusters(self, fit: Any) -> Panel:
        """A fit that finds clusters has `centres`."""
        layers: list[Layer] = []
        if self._features <= 2 and len(fit.centres) > 1:
            layers.append(Regions(self._on_grid(fit).scores))
        layers.append(Points(*self.place(self.data.x), fit.predict(self.data.x).answers))
        layers.append(
            Marks(*self.place(fit.centres), "centre", "centre", np.arange(len(fit.centres)))
        )
        return Panel(self.x, self.y, layers + self._stars(*self.place(self._query)))


def _telling_pair(data: Dataset, preferred: set[int]) -> list[int]:
    """The two features that best tell the classes apart, or without classes that vary most."""
    every = slice(None, None, 1 + len(data) // 5000)
    x = data.x[every] - data.x[0]
    x -= x.mean(axis=0)
    telling = (x**2).sum(axis=0)
    if data.classes:
        members = one_hot(data.labels[every], len(data.classes))
        between = (1 / np.maximum(members.sum(axis=0), 1)) @ (members.T @ x) ** 2
        telling = between / np.where(telling > 0, telling, 1)
    order = sorted(range(len(telling)), key=lambda it: (it not in preferred, -telling[it]))
    return sorted(order[:2])


def crossings(fit: Fitted, axis: Axis) -> list[float]:
    """The values of a lone feature at which the answer changes, found by narrowing down."""

    def answers(xs: Array) -> Labels:
        return fit.predict(xs.reshape(-1, 1)).answers.reshape(xs.shape)

    xs = along(axis, 400)
    changes = np.flatnonzero(np.diff(answers(xs)))[:40]
    low, high, each = xs[changes], xs[changes + 1], np.arange(len(changes))
    near_zero = 1e-11 * (high - low)
    for _ in range(7 if len(changes) else 0):
        between = np.linspace(low, high, 200, axis=1)
        first = (np.diff(answers(between), axis=1) != 0).argmax(axis=1)
        low, high = between[each, first], between[each, first + 1]
    return [float(cut) for cut in np.where(np.abs(high) > near_zero, high, 0.0)]


def scene(model: Model, query: Array | None = None, title: str = "") -> Scene:
    """The model's usual picture. Its title is the finding, unless one is given."""
    view = View(model.data, query, model.fit.features_used())
    drawn, finding, note = view.panel(model.fit), report.finding(model), view.note(model.fit)
    axes = listing(filter(None, (drawn.y.name, drawn.x.name)), "against")
    alt = ". ".join(filter(None, [title, f"{axes}, for {model.source}: {finding}", note]))
    if any(isinstance(layer, Boundary) for layer in drawn.layers):
        note = "Dashed: each class against the rest"
    return Scene(title or finding, [drawn], alt, report.class_names(model), note)


def named(panel: Panel, name: str) -> Panel:
    """The panel with its name before its title, and before its cuts, which share one key."""
    layers = [
        replace(layer, label=f"{name}: {layer.label}")
        if isinstance(layer, Guide) and layer.label and layer.at
        else layer
        for layer in panel.layers
    ]
    return replace(panel, title=f"{name}: {panel.title}", layers=layers)


def drawn_points(data: Dataset) -> Dataset:
    """The points of an animation: all, or a sample of many."""
    if len(data) <= _ANIMATED_POINTS:
        return data
    rows = np.random.default_rng(0).choice(len(data), _ANIMATED_POINTS, replace=False)
    return replace(data, x=data.x[rows], y=data.y[rows])


def animation(model: Model, frames: list[tuple[str, list[Panel]]], alt: str) -> Animation:
    """From each frame's title and panels."""
    still = scene(replace(model, data=drawn_points(model.data)))
    sample = f"Shows {_ANIMATED_POINTS:,} of the points" * (len(model.data) > _ANIMATED_POINTS)
    note = ". ".join(filter(None, [still.note, sample]))
    return Animation([Scene(title, panels, alt, still.classes, note) for title, panels in frames])
