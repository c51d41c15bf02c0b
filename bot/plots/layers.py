"""Draws each kind of layer on matplotlib's axes, and says what the key shows for it.

The axes run from (0, 0) at the top left to (1, 1), so log scales, squeezed ends and huge values are
dealt with once, in `geometry.shares`, for the picture and its text form alike.
"""

from collections.abc import Iterator

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch, Rectangle
from matplotlib.path import Path

from bot.plots import geometry
from bot.plots.axes import Floats, share
from bot.plots.palette import (
    BLACK,
    GREY,
    WHITE,
    ArtistStyle,
    Palette,
    height_colour,
    marker,
    ring,
    tint,
)
from bot.plots.points import FEW, MANY, MOST_RINGS, draw_points
from bot.plots.scene import (
    Boundary,
    Curve,
    Guide,
    Layer,
    Marks,
    Panel,
    Points,
    Regions,
    Residuals,
    Surface,
)
from bot.plots.text_fitting import drawable, font

_BANDS = 12
_TINT = 0.17  # the strength of a region's colour


def key_entries(layer: Layer, palette: Palette) -> Iterator[tuple[str, ArtistStyle]]:
    """The labels that a layer adds to the key, beside the classes, each with its sample."""
    match layer:
        case Points(wrong=wrong) if wrong is not None and (mistakes := np.count_nonzero(wrong)):
            ringed = mistakes <= MOST_RINGS
            yield ("wrong", ring(6)) if ringed else ("(too many mistakes to ring)", {"ls": ""})
        case Marks() if layer.label:
            index = _mark_classes(layer)[0] if len(layer.x) == 1 else -1
            yield layer.label, palette.mark(layer.kind, index, scale=0.8)
        case Curve() | Guide() | Boundary() if layer.label:
            yield layer.label, palette.line(layer)
        case Surface():
            yield "low cost", marker("square", 10, height_colour(0), GREY, 1)
            yield "high cost", marker("square", 10, height_colour(1), GREY, 1)


def draw_layers(ax: Axes, panel: Panel, palette: Palette) -> None:
    _shade_squeezed(ax, panel)
    for layer in sorted(panel.layers, key=lambda it: not isinstance(it, Regions | Surface)):
        match layer:
            case Points():
                draw_points(ax, panel, layer, palette)
            case Marks():
                _marks(ax, panel, layer, palette)
            case Curve():
                _curve(ax, panel, layer, palette)
            case Guide():
                at = share(getattr(panel, layer.axis), layer.at).clip(-1, 2)
                ends = ([at, at], [0, 1]) if layer.axis == "x" else ([0, 1], [1 - at, 1 - at])
                ax.plot(*ends, **palette.line(layer))
            case Residuals():
                _residuals(ax, panel, layer)
            case Regions():
                _regions(ax, layer, palette)
            case Boundary():
                _above_zero(ax, geometry.square(layer.scores), palette.line(layer))
            case Surface():
                _surface(ax, layer)
    _redraw_boundary(ax, panel)


def _shade_squeezed(ax: Axes, panel: Panel) -> None:
    if panel.x.bulk:
        start, end = share(panel.x, panel.x.bulk)
        for left, right in ((0, start), (end, 1)):
            if right - left > 0.01:
                ax.axvspan(left, right, color="#4d556016", lw=0)
                ax.text(left + 0.01, 0.5, "axis squeezed", rotation=90, va="center", color=GREY)


def _mark_classes(marks: Marks) -> list[int]:
    return [-1] * len(marks.x) if marks.classes is None else [int(c) for c in marks.classes]


def _marks(ax: Axes, panel: Panel, marks: Marks, palette: Palette) -> None:
    at, classes = geometry.shares(panel, marks.x, marks.y), np.array(_mark_classes(marks))
    keep = geometry.inside(at)
    for index in np.unique(classes[keep]).tolist():
        ax.plot(*at[keep & (classes == index)].T, **palette.mark(marks.kind, index), clip_on=False)
    for x, y in at[keep] if marks.note else ():
        ax.annotate(
            drawable(marks.note, face := font(21, "bold")),
            (x, y),
            (0, -32 if y < 0.5 else 32),
            textcoords="offset points",
            ha="left" if x < 0.25 else "right" if x > 0.75 else "center",
            va="center",
            font=face,
            color="#c24e00",
            bbox={"color": WHITE},
        )


def _curve(ax: Axes, panel: Panel, curve: Curve, palette: Palette) -> None:
    at = geometry.shares(panel, curve.x, curve.y)
    dots, size = "o" if curve.dots else "", 12 if len(at) <= 25 else 7
    ax.plot(*at.T, **palette.line(curve), marker=dots, ms=size, mew=0)


def _residuals(ax: Axes, panel: Panel, layer: Residuals) -> None:
    every = slice(None, None, len(layer.x) // 500 + 1)  # more would merge into one block
    ends = [geometry.shares(panel, layer.x[every], y[every]) for y in (layer.y, layer.fitted)]
    broken_line = np.hstack([*ends, np.full_like(ends[0], np.nan)]).reshape(-1, 2)
    ax.plot(*broken_line.T, color=tint("#d55e00", 0.7), lw=2 if len(layer.x) <= FEW else 1)


def _surface(ax: Axes, surface: Surface) -> None:
    heights = geometry.heights(surface)
    steps, levels = np.linspace(0, 1, len(heights)), np.linspace(0, 1, _BANDS + 1)
    colours = [height_colour(height) for height in np.linspace(0, 1, _BANDS)]
    ax.contourf(steps, steps, heights, levels, colors=colours)
    ax.contour(steps, steps, heights, levels[1:-1], colors=WHITE, linewidths=0.8)


def _regions(ax: Axes, regions: Regions, palette: Palette) -> None:
    """Each class paints over those before it wherever it beats them all, leaving no gaps."""
    if scores := geometry.class_scores(regions):
        ax.add_artist(Rectangle((0, 0), 1, 1, color=tint(palette.colour(0), _TINT), lw=0))
        line = {"color": BLACK, "lw": 3 if len(scores) == 2 else 2}
        for n in range(1, len(scores)):
            lead = scores[n] - np.max(scores[:n], axis=0)
            _above_zero(ax, lead, line, tint(palette.colour(n), _TINT))
        # The tints cover the inner half of the panel's frame.
        ax.add_artist(Rectangle((0, 0), 1, 1, fill=False, ec=rcParams["axes.edgecolor"], lw=2))


def _redraw_boundary(ax: Axes, panel: Panel) -> None:
    """Draw the regions' outlines again, over a crowd of points that would hide them."""
    if any(isinstance(layer, Points) and len(layer.x) > MANY for layer in panel.layers):
        for regions in (layer for layer in panel.layers if isinstance(layer, Regions)):
            scores = geometry.class_scores(regions)
            for n in range(1, len(scores)):
                lead = scores[n] - np.max(scores[:n] + scores[n + 1 :], axis=0)
                _above_zero(ax, lead, {"color": BLACK, "lw": 2})


def _above_zero(ax: Axes, values: Floats, line: ArtistStyle, fill: str = "") -> None:
    """Outline, and perhaps fill, the area where the values are positive."""
    area, outline = geometry.areas(geometry.contours(values, 0, 0, 1, 1), 0)
    if area and fill:
        ax.add_artist(PathPatch(Path(*area), color=fill, lw=0))
    if outline:
        ax.add_artist(PathPatch(Path(*outline), fill=False, **line))
