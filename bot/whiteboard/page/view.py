"""A board as the whiteboard shows it: axes, classes, and each point's place on the plot."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bot import limits
from bot.datasets.board import Board, Point
from bot.datasets.classes import in_order
from bot.datasets.fields import spellings
from bot.datasets.tuning import Tuning
from bot.errors import UserError
from bot.ml.functions import Array
from bot.models.views import TICKS
from bot.plots import MARKERS, Axis, Style, span, styles
from bot.plots.axes import share
from bot.plots.ticks import ticks
from bot.text import exact, listing, number, vector
from bot.whiteboard.board_fit import Viewport

PENALTIES = ("auto", "0.001", "0.01", "0.1", "1", "10", "100", "1000")
MOST_DRAWN = 1000
FEW_POINTS = 3  # so few points never rescale a plot that holds them
_DEFAULT_CLASSES = ("blue", "red", "green")
_DEFAULT_AXIS = Axis("", 0, 10)
_PROBABILITY = Axis("score", -0.2, 1.2, ticks=TICKS)
_UNSTYLED = Style("#8a919a", "circle")


class BoardView:
    """The axes of `earlier` stay if they still hold every point and the change was small.

    A plot that rescaled under a finger could not be drawn on.
    """

    def __init__(self, board: Board, earlier: "BoardView | None") -> None:
        self.board = board
        self.points = {point.id: point for point in board.points}
        self.names = tuple(board.names) if board.points else ("x1", "x2")
        self._x = np.array([point.x for point in board.points]).reshape(-1, len(self.names))
        self.can_be_fitted = len({point.label.casefold() for point in board.points}) > 1
        self.viewport = self._viewport(earlier)
        self.ids_by_person: defaultdict[str, list[int]] = defaultdict(list)
        for point in board.points[-MOST_DRAWN:]:
            self.ids_by_person[point.person].append(point.id)
        self.json = json.dumps(self._as_dict())

    def point(self, point_id: int) -> Point:
        if point_id not in self.points:
            raise UserError("That point has just been taken off the board.")
        return self.points[point_id]

    def features_at(self, at: tuple[float, float]) -> tuple[float, ...]:
        """The features at a place on the plot, with no more digits than a finger can mean."""
        place = [_rounded(self.viewport.x, at[0]), _rounded(self.viewport.y, at[1])]
        return tuple(self.viewport.rows(np.array([place]))[0].tolist())

    def describe(self, point: Point | Sequence[float]) -> str:
        if isinstance(point, Point):
            return f"#{point.id} {self.describe(point.x)} {point.label}"
        return vector(point, most=4)

    def _viewport(self, earlier: "BoardView | None") -> Viewport:
        small = (
            earlier is not None
            and len(earlier.names) == len(self.names)
            and len(earlier.points.keys() ^ self.points.keys()) <= FEW_POINTS
        )
        kept = (earlier.viewport.x, earlier.viewport.y) if earlier and small else (None, None)
        axes = [_axis(*each) for each in zip(self.names, self._x.T, kept, strict=False)]
        fixed_values = tuple(float(f"{column.mean():.6g}") for column in self._x.T[2:])
        y = axes[1] if len(axes) > 1 else _PROBABILITY
        return Viewport(axes[0], y, len(self.names), fixed_values)

    def _as_dict(self) -> dict[str, Any]:
        board, viewport = self.board, self.viewport
        classes, indices = _classes(board)
        x = self._x[:, 0]
        y = self._x[:, 1] if viewport.features > 1 else _stacked_heights(x.tolist(), indices)
        across, down = share(viewport.x, x), 1 - share(viewport.y, y)
        rows = zip(board.points, across.round(4), down.round(4), indices, strict=True)
        return {
            "x": _axis_json(viewport.x, downwards=False),
            "y": _axis_json(viewport.y, downwards=True),
            "features": self.names,
            "classes": [{"name": name, **_style_json(style)} for name, style in classes.items()],
            "unstyled": _style_json(_UNSTYLED),
            "points": [
                {"id": point.id, "across": u, "down": v, "class": n, "text": self.describe(point)}
                for point, u, v, n in list(rows)[-MOST_DRAWN:]
            ],
            "locked": board.locked,
            "degree": board.tuning.degree,
            "penalty": _penalty(board.tuning),
            "note": self._note(),
        }

    def _note(self) -> str:
        notes = ["A mentor has locked the board."] if self.board.locked else []
        if len(self.points) > MOST_DRAWN:
            notes.append(f"Only the newest {MOST_DRAWN:,} points are drawn. The fit uses all.")
        if len(self.names) == 1:
            notes.append("There is one feature, so only left and right matter.")
        if self.viewport.fixed_values:
            fixed = zip(self.names[2:], self.viewport.fixed_values, strict=True)
            means = listing((f"{name} = {number(value)}" for name, value in fixed), most=4)
            notes.append(
                f"This shows 2 of {len(self.names)} features. The colours are a slice at the "
                f"average {means}, so a point on another colour may still be right."
            )
        return " ".join(notes)


def _axis(name: str, values: Array, kept: Axis | None) -> Axis:
    axis = kept or (_DEFAULT_AXIS if len(values) <= FEW_POINTS else None)
    if axis and np.all((axis.low <= values) & (values <= axis.high)):
        return replace(axis, name=name)
    return span(name, values, pad=0.15)


def _rounded(axis: Axis, value: float) -> float:
    """To between a hundredth and a thousandth of the axis, and never just beyond its end.

    A tap that had to wait may lie well beyond it, as the axes can change meanwhile.
    """
    digits = 2 - math.floor(math.log10(axis.high - axis.low))
    inset = 10.0**-digits
    value = round(value, digits)
    for each in (value, round(value + inset, digits), round(value - inset, digits)):
        if axis.low <= each <= axis.high:
            return each + 0.0
    return value + 0.0


def _axis_json(axis: Axis, *, downwards: bool) -> dict[str, Any]:
    along = [(float(share(axis, at)), label) for at, label in ticks(axis, 5)]
    marks = [(1 - part if downwards else part, label) for part, label in along]
    return {"name": axis.name, "low": axis.low, "high": axis.high, "ticks": marks}


def _classes(board: Board) -> tuple[dict[str, Style], list[int]]:
    """The classes to offer, styled as in plots, and each point's index among them, or -1."""
    labels = [point.label for point in board.points]
    spelled = {label: word or label for label, word in spellings(labels).items()}
    names = in_order(list(spelled.values()))
    if len(names) > limits.CLASSES:  # amounts, not classes
        return {}, [-1] * len(board.points)
    if not set(names) <= set(_DEFAULT_CLASSES):
        by_name = dict(zip(names, styles(names), strict=True))
    else:  # a fresh board's choice, which keeps its order as the classes come into use
        names = [*dict.fromkeys([*(names if len(names) > 1 else ()), *_DEFAULT_CLASSES])]
        by_name = {name: styles(names)[names.index(name)] for name in _DEFAULT_CLASSES}
    index = {name: n for n, name in enumerate(by_name)}
    return by_name, [index[spelled[label]] for label in labels]


def _stacked_heights(x: list[float], indices: list[int]) -> list[float]:
    """With one feature each class has a height, and equal points are stacked."""
    top = max([*indices, 1])
    seen: Counter[tuple[float, int]] = Counter()
    heights = []
    for key in zip(x, indices, strict=True):
        heights.append(max(key[1], 0) / top + 0.04 * min(seen[key], 4))
        seen[key] += 1
    return heights


def _style_json(style: Style) -> dict[str, str]:
    corners = " ".join(f"{x},{-y}" for x, y in MARKERS[style.marker])
    return {"colour": style.colour, "shape": corners}


def _penalty(tuning: Tuning) -> dict[str, Any]:
    """The slider's nearest step, and the value in full."""
    if (l2 := tuning.l2) is None:
        return {"step": 0, "text": PENALTIES[0]}
    step = sum(float(each) <= l2 * 3 for each in PENALTIES[2:]) + 1
    return {"step": step, "text": f"λ = {exact(l2)}" + ", scaled" * tuning.scale}
