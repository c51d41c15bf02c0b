"""Draws one panel on matplotlib's axes: layers, a confusion matrix, or bars."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.transforms import Bbox

from bot.plots.axes import share, span
from bot.plots.layers import draw_layers
from bot.plots.palette import BLACK, GREY, WHITE, Palette, tint
from bot.plots.scene import Axis, Bars, Matrix, Panel
from bot.plots.text_fitting import distinct, font, shorten, width
from bot.plots.ticks import ticks
from bot.text import number

AnyPanel = Panel | Matrix | Bars

_TICK, _NAME = font(21), font(23)
_LINE = 32  # pixels for a line of ticks, or for an axis's name


def least_height(panel: AnyPanel) -> int:
    if isinstance(panel, Matrix):
        return max(380, 70 + 26 * len(panel.counts))
    if isinstance(panel, Bars):
        return max(min(380, 80 * len(panel.names)), 27 * len(panel.names), 80)
    return 380


def axes_of(panel: AnyPanel, classes: Sequence[str], room: float) -> tuple[Axis, Axis]:
    """The panel's x and y axes. A matrix or bars have a named tick for each row."""
    if isinstance(panel, Panel):
        return panel.x, panel.y
    if isinstance(panel, Bars):
        return Axis("", 0, 1, ticks=()), _rows("", panel.names)
    rows = columns = list(classes)
    # Where names are too long for the columns, rows are numbered and columns bear the numbers.
    each = (room * 0.7 - _LINE) / len(classes) - 16
    if each < 80 and any(shorten(name, _TICK, each) != name for name in classes):
        rows = [f"{n} {name}" for n, name in enumerate(classes, 1)]
        columns = [str(n + 1) for n in range(len(classes))]
    else:
        columns = distinct(classes, _TICK, each)
    predicted = Axis("predicted", -0.5, len(classes) - 0.5, ticks=tuple(enumerate(columns)))
    return predicted, _rows("actual", rows)


def _rows(name: str, labels: Sequence[str]) -> Axis:
    return Axis(name, max(len(labels), 1) - 0.5, -0.5, ticks=tuple(enumerate(labels)))


def set_up(ax: Axes, x: Axis, y: Axis, cell: Bbox, *, grid: bool) -> None:
    """Fit the axes into the cell, which is in pixels, with their ticks and names around them."""
    bottom = cell.y0 + _LINE * (bool(x.name) + (x.ticks != ()))
    height = cell.y1 - 6 - bottom
    rows = _ticks(y, height, 6, cell.width * 0.36, across=False)
    widest = max((width(label, _TICK) for label in rows.values()), default=0)
    left = round(cell.x0 + _LINE * bool(y.name) + widest + 12)
    length = cell.x1 - left
    columns = _ticks(x, length, 5 if length < 500 else 7, length / 2, across=True)
    overhangs = (width(label, _TICK) / 2 - (1 - at) * length for at, label in columns.items())
    length -= max(6, round(max(overhangs, default=0)) - 6)

    box = Bbox.from_bounds(left, bottom, length, height)
    ax.set_position(box.transformed(ax.figure.transFigure.inverted()))
    ax.set_xticks(list(columns), list(columns.values()))
    ax.set_yticks([1 - at for at in rows], list(rows.values()))
    ax.set_xlabel(shorten(x.name, _NAME, length), va="center")
    ax.set_ylabel(shorten(y.name, _NAME, height + 20), va="center")
    ax.xaxis.set_label_coords(0.5, (cell.y0 + _LINE / 2 - bottom) / height)
    ax.yaxis.set_label_coords((cell.x0 + _LINE / 2 - left) / length, 0.5)
    ax.set_frame_on(grid)
    ax.grid(grid)


def _ticks(axis: Axis, length: float, most: int, room: float, *, across: bool) -> dict[float, str]:
    """Labels by their share of the axis, as many as stay clear of each other."""
    all_ticks = ticks(axis, most)
    places = share(axis, [at for at, _ in all_ticks]).clip(0, 1).tolist()
    labels = distinct([label for _, label in all_ticks], _TICK, room)
    reaches = [width(label, _TICK) / 2 + 7 if across else 10 for label in labels]

    def is_clear(stride: int) -> bool:
        neighbours = pairwise(zip(places[::stride], reaches[::stride], strict=True))
        return all(abs(b - a) * length >= one + other for (a, one), (b, other) in neighbours)

    stride = next(filter(is_clear, range(1, len(all_ticks) + 2)))
    return dict(zip(places[::stride], labels[::stride], strict=True))


def draw_panel(ax: Axes, panel: AnyPanel, palette: Palette) -> None:
    if isinstance(panel, Matrix):
        _matrix(ax, panel)
    elif isinstance(panel, Bars):
        _bars(ax, panel, palette)
    else:
        draw_layers(ax, panel, palette)


def _matrix(ax: Axes, matrix: Matrix) -> None:
    counts, n = matrix.counts.astype(int), len(matrix.counts)
    widest = width(str(counts.max()), font(100, "bold")) / 100
    size = max(7, min(44, ax.bbox.height / n * 0.62, (ax.bbox.width / n - 6) / widest))
    strengths = 0.14 + 0.86 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    tiles, edges = np.full((n, n, 3), to_rgb("#f4f5f6")), np.linspace(0, 1, n + 1)
    for (row, column), value in np.ndenumerate(counts):
        if value:
            colour = "#0072b2" if row == column else "#c24e00"
            tiles[row, column] = to_rgb(tint(colour, strengths[row, column]))
    ax.pcolormesh(edges, edges, tiles, edgecolors=WHITE, lw=2)
    for row, column in np.argwhere((counts > 0) | (n <= 8)):
        ink = WHITE if strengths[row, column] > 0.7 else BLACK
        style = {"size": size, "weight": "bold", "color": ink, "ha": "center"}
        at = (column + 0.5) / n, (row + 0.5) / n
        ax.text(*at, str(counts[row, column]), style, va="center_baseline")


def _bars(ax: Axes, bars: Bars, palette: Palette) -> None:
    values, n = np.asarray(bars.values, float), max(len(bars.names), 1)
    figures = [number(value).replace("-", "−") for value in values]
    room = 1 - (max((width(it, _TICK) for it in figures), default=0) + 14) / ax.bbox.width
    lengths = np.where(np.isfinite(values), values, 0)
    zero, *ends = room * share(span("", lengths, 0, pad=0), np.append(0, lengths))
    by_sign = ["#0072b2" if value >= 0 else "#d55e00" for value in values]
    colours = by_sign if bars.inks is None else [palette.colour(ink) for ink in bars.inks]
    rows = (np.arange(len(values)) + 0.5) / n
    for y, end, colour, figure in zip(rows, ends, colours, figures, strict=True):
        thickness = min(0.68 * ax.bbox.height / n, 57)
        ax.plot([zero, end], [y, y], color=colour, lw=thickness)
        ax.text(max(zero, end) + 8 / ax.bbox.width, y, figure, color=GREY, va="center_baseline")
    ax.axvline(zero, color=GREY, lw=2, clip_on=False)
