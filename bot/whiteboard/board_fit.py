"""The board's fit as the whiteboard draws it: SVG paths in a plot area of 1000 × 1000."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.datasets.board import Board
from bot.datasets.columns import Choice
from bot.errors import UserError
from bot.ml.functions import Array, sigmoid
from bot.models.family import Fitted
from bot.models.fitting import fit_model
from bot.models.model import Model, Settings
from bot.models.wording import capitalised
from bot.plots import Axis, along, grid, styles
from bot.plots.axes import share
from bot.plots.geometry import areas, contours, square
from bot.text import code, listing, number

SIZE = 1000
_GRID = 96
_MOVE = 1  # the code of a point at which an outline lifts the pen


@dataclass(frozen=True, slots=True)
class Viewport:
    """What the plot shows: the first two features, or one feature and a probability."""

    x: Axis
    y: Axis
    features: int
    fixed_values: tuple[float, ...] = ()  # the values at which further features are held

    def rows(self, places: Array) -> Array:
        """The features at each (x, y) of the plot."""
        return np.hstack([places[:, : self.features], np.tile(self.fixed_values, (len(places), 1))])


@dataclass(frozen=True, slots=True)
class DrawnFit:
    fit: Fitted
    classes: tuple[str, ...]
    wrong: list[int]  # ids of points
    verdict: str
    working: list[str]
    paths: list[dict[str, str]]  # each with its kind, colour and `d`


def draw_fit(board: Board, viewport: Viewport) -> DrawnFit:
    """The fit of a bare `!train`, drawn in the viewport."""
    data = board.dataset(Choice())
    if data.x.shape != (len(board.points), viewport.features):
        raise UserError(" ".join(data.remarks))  # they say what was left out
    return draw_model(fit_model(data, Settings.of_board(board.tuning, data)), board, viewport)


def draw_model(model: Model, board: Board, viewport: Viewport) -> DrawnFit:
    """Any model that classifies the board's points."""
    fit, data, predicted = model.fit, model.data, model.fit.predict(model.data.x)
    wrong = [board.points[row].id for row in np.flatnonzero(predicted.answers != data.labels)]
    losses = [number(loss) for loss in predicted.log_losses(data.labels)]
    verdict = f"{len(data) - len(wrong):,} of {len(data):,} right"
    if len(losses) == 1:
        verdict += f", log loss {losses[0]}"
    colours = [style.colour for style in styles(data.classes)]
    paths = list(_paths(fit, viewport, colours))
    return DrawnFit(fit, tuple(data.classes), wrong, verdict, list(_working(model, losses)), paths)


def _working(model: Model, losses: list[str]) -> Iterator[str]:
    if warning := model.fit.warning(model):
        yield warning
    yield from map(code, model.fit.written(model))
    if len(losses) > 1:
        yield (
            f"One model for each class, with log losses {listing(losses)}. The highest score wins, "
            "and the scores need not add up to 1."
            + " A dashed line is where a class's own score is 0.5."
            * (len(model.data.names) > 1)
        )
    elif len(model.data.classes) > 2:
        yield f"{capitalised(model.family.called)} makes the scores add up to 1. The highest wins."
    if model.fit.values(model).get("separated"):
        yield "A class separates from the rest, so a small penalty keeps the weights finite."


def _paths(fit: Fitted, viewport: Viewport, colours: list[str]) -> Iterator[dict[str, str]]:
    def traced(values: Array) -> list[list[Array]]:
        """The rings around where the values are above 0, and the lines where they are 0."""
        outlines = areas(contours(square(values), 0, 0, SIZE, SIZE), 0)
        return [
            np.split(outline[0], np.flatnonzero(outline[1] == _MOVE)[1:]) if outline else []
            for outline in outlines
        ]

    predicted = fit.predict(viewport.rows(grid(viewport.x, viewport.y, _GRID)))
    z = predicted.scores
    scores = np.hstack([np.zeros_like(z), z]) if z.shape[1] == 1 else z
    second, best = np.sort(scores, axis=1)[:, -2:].T
    boundary = []
    for own, colour in zip(scores.T, colours, strict=True):
        rings, edges = traced(own - np.where(own == best, second, best))
        yield {"kind": "region", "colour": colour, "d": _path(rings)}
        boundary += edges
        if predicted.one_vs_all and viewport.features > 1:
            yield {"kind": "versus", "colour": colour, "d": _path(traced(own)[1])}
    yield {"kind": "boundary", "colour": "none", "d": _path(boundary)}
    if viewport.features == 1:
        x = along(viewport.x)
        curves = sigmoid(fit.predict(x[:, None]).log_odds).T
        for curve, colour in list(zip(curves, colours, strict=True))[len(colours) == 2 :]:
            points = np.column_stack([share(viewport.x, x), 1 - share(viewport.y, curve)]) * SIZE
            yield {"kind": "curve", "colour": colour, "d": _path([np.nan_to_num(points)])}


def _path(lines: Iterable[Array]) -> str:
    return "".join("M" + " ".join(map(str, line.round(1).ravel().tolist())) for line in lines)
