"""What a picture and its text form both work out from a layer."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.plots.axes import Floats, share
from bot.plots.scene import Numbers, Panel, Points, Regions, Surface

Outline = tuple[Floats, NDArray[np.uint8]]  # points, and for each 1 (move), 2 (line) or 79 (close)

_FAR = 1e6  # panel widths; farther points would overflow the renderer


def shares(panel: Panel, x: Numbers, y: Numbers) -> Floats:
    """Points as (across, down) from the panel's top left, 1 being its width or height."""
    at = np.column_stack([share(panel.x, x), 1 - share(panel.y, y)])
    return np.where(np.isfinite(at), at.clip(-_FAR, _FAR), np.nan)


def inside(at: Floats) -> NDArray[np.bool_]:
    within = np.abs(at - 0.5) <= 0.5 + 1e-9
    return within[:, 0] & within[:, 1]


def visible(panel: Panel, points: Points) -> tuple[Floats, NDArray[np.intp], NDArray[np.bool_]]:
    """The shares, classes (-1 for none) and mistakes of the points that lie in the panel."""
    at = shares(panel, points.x, points.y)
    classes = np.full(len(at), -1) if points.classes is None else np.asarray(points.classes, int)
    wrong = np.zeros(len(at), bool) if points.wrong is None else np.asarray(points.wrong, bool)
    keep = inside(at)
    return at[keep], np.maximum(classes[keep], -1), wrong[keep]


def square(values: NDArray[Any]) -> Floats:
    """One value for each point of the grid, as finite rows from the top down."""
    side = math.isqrt(values.size)
    rows = np.asarray(values, float).reshape(side, side)[::-1].clip(-1e300, 1e300)
    return np.where(np.isnan(rows), 0.0, rows)


def class_scores(regions: Regions) -> list[Floats]:
    """Each class's scores over the grid; none if all classes tie everywhere."""
    scores = [square(column) for column in regions.scores.reshape(len(regions.scores), -1).T]
    if len(scores) == 1:
        scores.insert(0, np.zeros_like(scores[0]))
    return scores if any((other != scores[0]).any() for other in scores[1:]) else []


def heights(surface: Surface) -> Floats:
    """Costs from 0 to 1, stretched near the lowest, where the valley's shape matters most."""
    costs = square(np.where(np.isnan(surface.costs), np.inf, surface.costs))
    known = costs[costs < 1e300]
    low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
    return np.asarray(np.sqrt((costs.clip(low, high) - low) / (high - low or 1.0)))


def contours(values: Floats, left: float, top: float, width: float, height: float) -> Any:
    """contourpy's tracer for a square of finite values, spread over this rectangle."""
    from contourpy import contour_generator

    steps = np.linspace(0, 1, len(values))
    x, y = left + width * steps, top + height * steps
    codes = "ChunkCombinedCode"
    return contour_generator(x, y, values, line_type=codes, fill_type=codes)


def areas(traced: Any, level: float) -> list[Outline | None]:
    """The area where the `contours` are above the level, and the line where they meet it."""
    outlines = traced.filled(level, np.inf), traced.lines(level)
    return [None if points is None else (points, codes) for (points,), (codes,) in outlines]
