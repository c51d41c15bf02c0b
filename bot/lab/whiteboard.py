"""The board's fit as the whiteboard draws it: SVG paths on a field of 1000 × 1000."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.data.board import Board
from bot.data.columns import Choice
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

FIELD = 1000
_GRID = 96
_MOVE = 1  # the code of a point at which an outline lifts the pen


@dataclass(frozen=True, slots=True)
class Frame:
    """What the field shows: the first two features, or one feature and a probability."""

    x: Axis
    y: Axis
    features: int
    rest: tuple[float, ...] = ()  # the values at which further features are held

    def rows(self, places: Array) -> Array:
        """The features at each (x, y) of the field."""
        return np.hstack([places[:, : self.features], np.tile(self.rest, (len(places), 1))])


@dataclass(frozen=True, slots=True)
class Sketch:
    fit: Fitted
    classes: tuple[str, ...]
    wrong: list[int]  # ids of points
    verdict: str
    working: list[str]
    paths: list[dict[str, str]]  # each with its kind, colour and `d`


def sketch(board: Board, frame: Frame) -> Sketch:
    """The fit of a bare `!train`, drawn on the frame."""
    data = board.dataset(Choice())
    if data.x.shape != (len(board.points), frame.features):
        raise UserError(" ".join(data.remarks))  # they say what was left out
    return sketch_of(fit_model(data, Settings.of_board(board.tuning, data)), board, frame)


def sketch_of(model: Model, board: Board, frame: Frame) -> Sketch:
    """Any model that classifies the board's points."""
    fit, data, predicted = model.fit, model.data, model.fit.predict(model.data.x)
    wrong = [board.points[row].id for row in np.flatnonzero(predicted.answers != data.labels)]
    losses = [number(loss) for loss in predicted.log_losses(data.labels)]
    verdict = f"{len(data) - len(wrong):,} of {len(data):,} right"
    if len(losses) == 1:
        verdict += f", log loss {losses[0]}"
    colours = [style.colour for style in styles(data.classes)]
    paths = list(_paths(fit, frame, colours))
    return Sketch(fit, tuple(data.classes), wrong, verdict, list(_working(model, losses)), paths)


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


def _paths(fit: Fitted, frame: Frame, colours: list[str]) -> Iterator[dict[str, str]]:
    def traced(values: Array) -> list[list[Array]]:
        """The rings around where the values are above 0, and the lines where they are 0."""
        outlines = areas(contours(square(values), 0, 0, FIELD, FIELD), 0)
        return [
            np.split(it[0], np.flatnonzero(it[1] == _MOVE)[1:]) if it else [] for it in outlines
        ]

    predicted = fit.predict(frame.rows(grid(frame.x, frame.y, _GRID)))
    z = predicted.scores
    scores = np.hstack([np.zeros_like(z), z]) if z.shape[1] == 1 else z
    second, best = np.sort(scores, axis=1)[:, -2:].T
    boundary = []
    for own, colour in zip(scores.T, colours, strict=True):
        rings, edges = traced(own - np.where(own == best, second, best))
        yield {"kind": "region", "colour": colour, "d": _path(rings)}
        boundary += edges
        if predicted.one_vs_all and frame.features > 1:
            yield {"kind": "versus", "colour": colour, "d": _path(traced(own)[1])}
    yield {"kind": "boundary", "colour": "none", "d": _path(boundary)}
    if frame.features == 1:
        x = along(frame.x)
        curves = sigmoid(fit.predict(x[:, None]).log_odds).T
        for curve, colour in list(zip(curves, colours, strict=True))[len(colours) == 2 :]:
            points = np.column_stack([share(frame.x, x), 1 - share(frame.y, curve)]) * FIELD
            yield {"kind": "curve", "colour": colour, "d": _path([np.nan_to_num(points)])}


def _path(lines: Iterable[Array]) -> str:
    return "".join("M" + " ".join(map(str, line.round(1).ravel().tolist())) for line in lines)
