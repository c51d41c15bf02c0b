"""The board's fit as the whiteboard draws it: SVG paths on a field of 1000 × 1000."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bot.data.board import Board
from bot.data.columns import Choice
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab.fitting import fit_model
from bot.lab.formula import formulas
from bot.lab.report import idle_penalty
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array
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
    fit: Fit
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
    kind, how = board.tuning.applied(data, Settings())
    model = fit_model(kind, data, how)
    fit, z = model.fit, model.fit.scores(data.x)
    wrong = [board.points[row].id for row in np.flatnonzero(fit.winners(z) != data.labels)]
    losses = [number(loss) for loss in fit.log_losses(z, data.labels)]
    verdict = f"{len(data) - len(wrong):,} of {len(data):,} right"
    if len(losses) == 1:
        verdict += f", log loss {losses[0]}"
    colours = [style.colour for style in styles(data.classes)]
    paths = list(_paths(fit, frame, colours))
    return Sketch(fit, tuple(data.classes), wrong, verdict, list(_working(model, losses)), paths)


def _working(model: Model, losses: list[str]) -> Iterator[str]:
    if warning := idle_penalty(model):
        yield warning
    for formula in formulas(model):
        yield code(formula)
    if model.fit.kind is Kind.SOFTMAX:
        yield f"Softmax makes the scores add up to 1: {code('P = e^z/Σe^z')}. The highest wins."
    if len(losses) > 1:
        yield (
            f"One model for each class, with log losses {listing(losses)}. The highest score wins, "
            "and the scores need not add up to 1."
            + " A dashed line is where a class's own score is 0.5."
            * (len(model.data.names) > 1)
        )
    if any(model.fit.penalties):
        yield "A class separates from the rest, so a small penalty keeps the weights finite."


def _paths(fit: Fit, frame: Frame, colours: list[str]) -> Iterator[dict[str, str]]:
    def traced(values: Array) -> list[list[Array]]:
        """The rings around where the values are above 0, and the lines where they are 0."""
        found = areas(contours(square(values), 0, 0, FIELD, FIELD), 0)
        return [np.split(it[0], np.flatnonzero(it[1] == _MOVE)[1:]) if it else [] for it in found]

    z = fit.scores(frame.rows(grid(frame.x, frame.y, _GRID)))
    scores = np.hstack([np.zeros_like(z), z]) if z.shape[1] == 1 else z
    second, best = np.sort(scores, axis=1)[:, -2:].T
    boundary = []
    for own, colour in zip(scores.T, colours, strict=True):
        rings, edges = traced(own - np.where(own == best, second, best))
        yield {"kind": "region", "colour": colour, "d": _path(rings)}
        boundary += edges
        if z.shape[1] > 1 and frame.features > 1 and fit.kind is not Kind.SOFTMAX:
            yield {"kind": "versus", "colour": colour, "d": _path(traced(own)[1])}
    yield {"kind": "boundary", "colour": "none", "d": _path(boundary)}
    if frame.features == 1:
        x = along(frame.x)
        curves = fit.probabilities(fit.scores(x[:, None])).T
        for curve, colour in list(zip(curves, colours, strict=True))[-z.shape[1] :]:
            points = np.column_stack([share(frame.x, x), 1 - share(frame.y, curve)]) * FIELD
            yield {"kind": "curve", "colour": colour, "d": _path([np.nan_to_num(points)])}


def _path(lines: Iterable[Array]) -> str:
    return "".join("M" + " ".join(map(str, line.round(1).ravel().tolist())) for line in lines)
