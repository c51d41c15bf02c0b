"""A straight line beside logistic regression, on classes, and what far points do to each.

The line is fitted by least squares to targets of 0 and 1, and says class 1 from 0.5 up. With more
classes each has such a line, and the highest wins.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.core.messages import Result
from bot.datasets import Dataset
from bot.ml import linear
from bot.ml.functions import Array, sigmoid, targets
from bot.ml.softmax import SoftmaxFit
from bot.models import fitting, views, wording
from bot.models.model import Settings, points, source
from bot.models.outliers import far_out, without
from bot.models.weighted import fit_of
from bot.models.weighted.family import Weighted
from bot.models.weighted.formula import weight_values
from bot.plots import Axis, Curve, Guide, Layer, Panel, Points, Scene, along, span
from bot.text import count, number

Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, eq=False)
class _Rule:
    """A fit, and how it does on all the points, whichever it learned from."""

    fit: Weighted  # for the line, its scores are its height above 0.5
    wrong: Flags
    cut: float | None  # with one feature and two classes, where the answer changes

    @property
    def errors(self) -> int:
        return int(self.wrong.sum())

    @property
    def words(self) -> str:
        cut = "" if self.cut is None else f"cuts at {number(self.cut)} and "
        return f"{cut}gets {self.errors:,} wrong"


@dataclass(frozen=True, slots=True, eq=False)
class _Pair:
    line: _Rule
    logistic: _Rule

    def values(self, suffix: str = "") -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, rule, lift in (("linear", self.line, 0.5), ("logistic", self.logistic, 0)):
            W = rule.fit.equation.weights
            W[0] += lift
            own = {"errors": rule.errors, "cut": rule.cut} | weight_values(W)
            values |= {f"{name}_{key}{suffix}": value for key, value in own.items()}
        return values


def _pair(learned: Dataset, data: Dataset) -> _Pair:
    logistic = fit_of(fitting.fit_model(learned, Settings.of("logistic")))
    wanted = targets(learned.labels, len(data.classes)) - 0.5
    lines = [linear.train(learned.x, column) for column in wanted.T]
    # As a softmax model, the highest line wins and no one-vs-all boundaries are drawn.
    Equation = type(logistic.equation) if len(lines) == 1 else SoftmaxFit
    W = np.hstack([each.scaled_weights for each in lines])
    line = replace(logistic, equation=Equation(W, lines[0].shift, lines[0].scale))
    return _Pair(_rule(line, data), _rule(logistic, data))


def _rule(fit: Weighted, data: Dataset) -> _Rule:
    equation, W, cut = fit.equation, fit.equation.scaled_weights, None
    if W.shape == (2, 1) and W[1, 0]:
        cut = float(equation.shift[0] - equation.scale[0] * W[0, 0] / W[1, 0])
    z = equation.scores(data.x).round(10)  # a point at exactly 0.5 is not left to rounding errors
    return _Rule(fit, equation.winners(z) != data.labels, cut)


def _outliers(data: Dataset) -> Flags:
    """The far-out points, unless a class would not be left without them."""
    far = far_out(data.x)
    return far if all(without(data, far).sizes) else np.zeros_like(far)


def compare(data: Dataset, own: bool) -> Result:
    far = _outliers(data)
    near = without(data, far)
    now = _pair(data, data)
    before = _pair(near, data) if far.any() else None
    where = f"the outlier at {wording.point(data.x[far][0])}" if far.sum() == 1 else ""
    outliers = where if where and len(data.names) <= 4 else count(int(far.sum()), "outlier")
    broken = before is not None and now.line.errors > max(before.line.errors, now.logistic.errors)

    line = "a straight line with a threshold of 0.5"
    if len(data.classes) > 2:
        line = "a straight line for each class, where the highest wins,"
    penalised = (
        " (lightly penalised, as classes separate)"
        if any(now.logistic.fit.equation.penalties)
        else ""
    )
    result = f"{line} {now.line.words}; logistic regression{penalised} {now.logistic.words}"
    said = [f"On {points(data, source(data, own))}, {result}."]
    if before:
        alike = before.logistic.words == now.logistic.words
        said.append(
            f"Fitted without {outliers}, the line {before.line.words}, and logistic regression "
            f"{'does as before' if alike else before.logistic.words}."
        )
    said += [_moral(now, data, far, broken=broken), *data.remarks]
    short = f"On {source(data, own)}, the line {now.line.words}"
    short += f" (without {outliers} it {before.line.words})" if before else ""
    short += f"; logistic {now.logistic.words}."

    title = f"Line: {now.line.errors:,} wrong. Logistic: {now.logistic.errors:,} wrong"
    if broken:
        title = f"{'One outlier breaks' if where else 'Outliers break'} the line"
    panels = _panels(data, near, now, before)
    scene = Scene(
        title, panels, short, data.classes, views.View(data).note(now.logistic.fit), in_text=2
    )
    values = now.values() | (before or now).values("_without_outliers")
    values |= {"source": data.source, "points": len(data), "outliers": int(far.sum())}
    values |= {"extra_errors": now.line.errors - now.logistic.errors, "broken": broken}
    return Result(" ".join(said), short, scene, values=values)


def _moral(now: _Pair, data: Dataset, far: Flags, *, broken: bool) -> str:
    if broken and not now.logistic.wrong[far].any():
        return "A far point tilts the whole line, while the S-curve is flat out there."
    heights = now.line.fit.equation.scores(data.x) + 0.5
    low, high = round(heights.min(), 9), round(heights.max(), 9)
    said = []
    if low < 0 or high > 1:
        said.append(f"The line runs from {number(low)} to {number(high)}, so it is no probability.")
    if now.line.cut is not None and not far.any() and now.line.errors <= now.logistic.errors:
        said.append("Add a point far out on its own class's side, and compare again.")
    return " ".join(said) or "Only logistic regression gives a probability for every point."


def _panels(data: Dataset, near: Dataset, now: _Pair, before: _Pair | None) -> list[Panel]:
    titles = f"Line: {now.line.errors:,} wrong", f"Logistic: {now.logistic.errors:,} wrong"
    if len(data.names) > 1:
        view = views.View(data)
        panels = [_flat(view, now.line, titles[0]), view.panel(now.logistic.fit, titles[1])]
        if before:
            title = f"Line without outliers: {before.line.errors:,} wrong"
            panels.append(_flat(view, before.line, title))
        return panels

    # The cuts would be too close to tell apart on an axis that reaches the outlier.
    close, whole = (span(data.names[0], each.x) for each in (near, data))
    xs = along(close)
    chances = sigmoid(now.logistic.fit.equation.scores(xs[:, None]))
    curves = _curves(xs, chances, "logistic")
    panels = [
        _over_points(data, close, _lines(close, now, before), now.line, titles[0]),
        _over_points(data, close, curves, now.logistic, titles[1]),
    ]
    if before:
        lines = _lines(whole, now, before)
        panels.append(
            _over_points(data, whole, lines, replace(now.line, cut=None), "The whole range")
        )
    return panels


def _flat(view: views.View, line: _Rule, title: str) -> Panel:
    """The line's view for several features, with no S-curve in it."""
    data = view.data
    if len(data.names) == 2 or len(data.classes) > 2:
        return view.panel(line.fit, title)
    heights = line.fit.equation.scores(data.x)[:, 0] + 0.5
    x = span("the line's value", heights, 0.5)
    layers: list[Layer] = [Guide("x", 0.5, "boundary"), Curve(along(x, 2), along(x, 2))]
    layers.append(Points(heights, data.y, data.labels, line.wrong))
    return Panel(x, Axis(data.classes[1], -0.1, 1.1, ticks=views.TICKS), layers, title)


def _curves(xs: Array, heights: Array, label: str) -> list[Curve]:
    if heights.shape[1] == 1:
        return [Curve(xs, heights[:, 0], label, "third" if label == "logistic" else "main")]
    return [Curve(xs, column, ink=which) for which, column in enumerate(heights.T)]


def _lines(axis: Axis, now: _Pair, before: _Pair | None) -> list[Curve]:
    xs = along(axis, 50)
    lines = _curves(xs, now.line.fit.equation.scores(xs[:, None]) + 0.5, "line")
    if before and len(lines) == 1:
        heights = before.line.fit.equation.scores(xs[:, None])[:, 0] + 0.5
        cut = "" if before.line.cut is None else f", cut {number(before.line.cut, 3)}"
        label = f"line without outliers: {before.line.errors:,} wrong{cut}"
        lines.append(Curve(xs, heights, label, "second", dashed=True))
    return lines


def _over_points(data: Dataset, x: Axis, curves: list[Curve], rule: _Rule, title: str) -> Panel:
    two = len(data.classes) == 2
    layers: list[Layer] = [Guide("y", 0.5, "threshold 0.5")] if two else []
    if rule.cut is not None:
        layers.append(Guide("x", rule.cut))
        title += f", cut {number(rule.cut, 3)}"
    heights = data.y if two else np.ones(len(data))
    layers += [*curves, Points(data.x[:, 0], heights, data.labels, rule.wrong)]
    name = data.classes[1] if two else "each class's score"
    return Panel(x, Axis(name, -0.25, 1.4, ticks=views.TICKS), layers, title)
