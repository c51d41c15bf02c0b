"""Draws one panel into a box: axes and layers, a confusion matrix, or bars."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bot.plots import axes
from bot.plots.canvas import BLACK, GREY, WHITE, Box, Canvas, Pen, colour
from bot.plots.layers import Inks, Painter
from bot.plots.lettering import Type, shorten, width
from bot.plots.scene import Axis, Bars, Matrix, Panel, Regions, Surface
from bot.text import number

_TICK, _NAME = Type(21), Type(23)
_RULE, _GRID = Pen(colour("#aab0b8"), 2), colour("#e9ecef")


def distinct(names: Sequence[str], kind: Type, room: float) -> list[str]:
    """The names cut to fit, and numbered if any two would then read the same."""
    short = [shorten(name, kind, room) for name in names]
    if len(set(short)) == len(short):
        return short
    return [shorten(f"{n} {name}", kind, room) for n, name in enumerate(names, 1)]


def draw_axes(canvas: Canvas, across: Axis, up: Axis, cell: Box) -> Box:
    """Ticks, grid lines and names. Gives the box that is left for the layers."""
    below = _TICK.height + 6 + (_NAME.height if across.name else 0)
    height = cell.height - below - 6
    rows = _spaced(up, height, int(min(max(height // 70, 3), 6)), cell.width / 2.4, False)
    beside = max((width(label, _TICK) for _, label in rows), default=0) + 10
    box = cell.inset(beside + (_NAME.height + 4 if up.name else 0), 6, 6, below)
    columns = _spaced(across, box.width, int(min(max(box.width // 80, 3), 7)), box.width / 2, True)

    _shade_squeezed(canvas, across, box)
    lines: list[Box] = []
    for offset, label in rows:
        y = round(box.bottom - offset)
        canvas.text(label, box.left - 8, y, _TICK, GREY, align=1)
        lines.append(Box(box.left, y - 1, box.width, 2))
    for offset, label in columns:
        x = round(box.left + offset)
        middle = min(x, cell.right + 12 - width(label, _TICK) / 2)
        canvas.text(label, middle, box.bottom + 6 + _TICK.height / 2, _TICK, GREY)
        lines.append(Box(x - 1, box.top, 2, box.height + 6))
    for line in lines:
        canvas.flood(line, _GRID)
    _name_axes(canvas, across.name, up.name, box, cell)
    return box


def draw_layers(canvas: Canvas, panel: Panel, box: Box, inks: Inks) -> None:
    painter = Painter(canvas, panel, box, inks)
    backdrops = [layer for layer in panel.layers if isinstance(layer, Regions | Surface)]
    for backdrop in backdrops:
        painter.draw(backdrop)
    canvas.rectangle(box, None, _RULE)
    for layer in panel.layers:
        if layer not in backdrops:
            painter.draw(layer)
    painter.uncover_boundary()


def _shade_squeezed(canvas: Canvas, axis: Axis, box: Box) -> None:
    if axis.bulk:
        start, end = (box.left + axes.share(axis, axis.bulk) * box.width).tolist()
        for left, right in ((box.left, start), (end, box.right)):
            if right - left > 1:
                canvas.rectangle(Box(left, box.top, right - left, box.height), colour("#f0f2f4"))
                middle = box.centre[1]
                canvas.text("axis squeezed", left + 16, middle, Type(19), GREY, upright=True)


def _spaced(
    axis: Axis, length: float, most: int, room: float, across: bool
) -> list[tuple[float, str]]:
    """(Pixels along the axis, label) for as many ticks as stay clear of each other."""
    for aim in range(most, 0, -1):
        ticks = axes.ticks(axis, aim)
        offsets = axes.share(axis, [at for at, _ in ticks]) * length
        labels = distinct([label for _, label in ticks], _TICK, room)
        found = [
            tick for tick in zip(offsets.tolist(), labels, strict=True) if -1 < tick[0] < length + 1
        ]
        if _clear(found, across):
            return found
    stride = next(n for n in range(2, len(found) + 1) if _clear(found[::n], across))
    return found[::stride]


def _clear(ticks: Sequence[tuple[float, str]], across: bool) -> bool:
    return all(
        abs(b - a) >= ((width(one, _TICK) + width(other, _TICK)) / 2 + 16 if across else _TICK.size)
        for (a, one), (b, other) in pairwise(ticks)
    )


def _name_axes(canvas: Canvas, across: str, up: str, box: Box, cell: Box) -> None:
    x, y = box.centre
    canvas.text(shorten(across, _NAME, box.width), x, cell.bottom - _NAME.height / 2, _NAME)
    canvas.text(
        shorten(up, _NAME, box.height + 20), cell.left + _NAME.height / 2, y, _NAME, upright=True
    )


def draw_matrix(canvas: Canvas, matrix: Matrix, cell: Box, classes: Sequence[str]) -> None:
    counts, n = matrix.counts, len(matrix.counts)
    kind = Type(int(np.clip((cell.height - 70) / n / 1.25, 12, _TICK.size)))
    # Where names are too long for the columns, rows are numbered and columns bear the numbers.
    room = (cell.width * 0.7 - _NAME.height) / n - 6
    numbered = room < 90 and any(width(shorten(name, kind, 999), kind) > room for name in classes)
    names = [f"{i} {name}" for i, name in enumerate(classes, 1)] if numbered else classes
    rows = distinct(names, kind, cell.width * 0.3)
    columns = [str(i + 1) for i in range(n)] if numbered else distinct(classes, kind, room)
    beside = max(width(name, kind) for name in rows) + _NAME.height + 14
    box = cell.inset(beside, 6, 6, _TICK.height + 6 + _NAME.height)
    across, down = box.width / n, box.height / n
    widest = width(str(int(counts.max())), Type(100, True)) / 100
    figures = Type(int(max(7, min(44, down * 0.62, (across - 6) / widest))), True)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    for (row, column), value in np.ndenumerate(counts):
        tile = Box(box.left + column * across, box.top + row * down, across, down)
        strength = round(0.14 + 0.86 * shares[row, column], 1) if value else 0.08
        code = "#7a828c" if not value else "#0072b2" if row == column else "#c24e00"
        canvas.rectangle(tile.inset(1, 1, 1, 1), colour(code, strength))
        if value or n <= 8:
            canvas.text(str(int(value)), *tile.centre, figures, WHITE if strength > 0.7 else BLACK)
    heads = Type(min(kind.size, int(across / 1.5))) if numbered else kind
    for i in range(n):
        canvas.text(rows[i], box.left - 8, box.top + (i + 0.5) * down, kind, GREY, align=1)
        canvas.text(columns[i], box.left + (i + 0.5) * across, box.bottom + 18, heads, GREY)
    _name_axes(canvas, "predicted", "actual", box, cell)


def draw_bars(canvas: Canvas, bars: Bars, cell: Box, inks: Inks) -> None:
    values = np.asarray(bars.values, float)
    down = min(cell.height / max(len(values), 1), 84)
    kind = Type(int(min(_NAME.size, down / 1.2)))
    names = distinct(bars.names, kind, cell.width * 0.38)
    figures = [number(value).replace("-", "−") for value in values]
    left, right = (
        max((width(t, kind) for t in texts), default=0) + 14 for texts in (names, figures)
    )
    box = cell.inset(left, (cell.height - down * len(values)) / 2, right)
    lengths = np.where(np.isfinite(values), values, 0)
    axis = axes.span("", lengths, 0, pad=0)
    zero, *ends = box.left + axes.share(axis, np.append(0, lengths)) * box.width
    for i, end in enumerate(ends):
        y = box.top + (i + 0.5) * down
        plain = colour("#0072b2" if values[i] >= 0 else "#d55e00")
        bar = Box(min(zero, end), y - down * 0.34, abs(end - zero), down * 0.68)
        canvas.rectangle(bar, plain if bars.inks is None else inks.colour(bars.inks[i]))
        canvas.text(names[i], box.left - 12, y, kind, align=1)
        canvas.text(figures[i], max(zero, end) + 8, y, kind, GREY, align=0)
    canvas.segments([zero, box.top, zero, box.top + down * len(values)], Pen(GREY, 2))
