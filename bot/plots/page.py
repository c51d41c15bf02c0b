"""Lays a scene out: title, note and key at the top, then the panels, two to a row."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bot.plots.canvas import GREY, Box, Canvas, Pen, Stamp
from bot.plots.encoding import Pixels
from bot.plots.layers import Inks, key_entries
from bot.plots.lettering import Type, drawable, shorten, width, wrap
from bot.plots.panels import distinct, draw_axes, draw_bars, draw_layers, draw_matrix
from bot.plots.scene import Axis, Bars, Matrix, Panel, Points, Regions, Scene
from bot.plots.styles import styles

_TITLES = Type(30, True), Type(26, True)
_NOTE, _KEY, _PANEL_TITLE = Type(21), Type(22), Type(23, True)
_MARGIN, _GAP, _SAMPLE = 18, 26, 36


@dataclass(frozen=True, slots=True)
class _Entry:
    """One item of the key, and its place."""

    label: str
    sample: Stamp | Pen | None
    x: float
    row: int


class _Heading:
    """All that stands above the panels."""

    def __init__(self, scene: Scene, room: int) -> None:
        self.inks = Inks(styles(scene.classes))
        large, small = _TITLES
        self._type = large if width(drawable(scene.title), large) <= room else small
        self._title = wrap(scene.title, self._type, room, 3)
        self._note = wrap(scene.note, _NOTE, room, 3)
        self.key = tuple(_flow(_key(scene, self.inks, room), room))
        rows = self.key[-1].row + 1 if self.key else 0
        self._note_top = 12 + max(len(self._title) * self._type.height, large.height)
        self.key_top = self._note_top + len(self._note) * _NOTE.height + 4
        self.height = self.key_top + rows * (_KEY.height + 4) + 4

    def draw_words(self, canvas: Canvas) -> None:
        for n, line in enumerate(self._title):
            canvas.text(line, _MARGIN, 12 + (n + 0.5) * self._type.height, self._type, align=0)
        for n, line in enumerate(self._note):
            canvas.text(line, _MARGIN, self._note_top + (n + 0.5) * _NOTE.height, _NOTE, GREY, 0)


def _draw_key(canvas: Canvas, key: Sequence[_Entry], top: int) -> None:
    for entry in key:
        x, y = _MARGIN + entry.x, top + (entry.row + 0.5) * (_KEY.height + 4)
        if isinstance(entry.sample, Stamp):
            stamp = entry.sample
            small = replace(stamp, radius=min(stamp.radius, 10)) if stamp.fill else stamp
            canvas.stamp([(x + 16, y)], small)
        elif entry.sample:
            canvas.segments([x, y, x + _SAMPLE - 6, y], entry.sample)
        canvas.text(entry.label, x + (_SAMPLE if entry.sample else 0), y, _KEY, align=0)


def _key(scene: Scene, inks: Inks, room: int) -> list[tuple[str, Stamp | Pen | None]]:
    layers = [layer for panel in scene.panels if isinstance(panel, Panel) for layer in panel.layers]
    shown = np.zeros(len(scene.classes) + 1, bool)  # the last is for points of no class
    for layer in layers:
        if isinstance(layer, Regions):
            shown[:] = True
        elif isinstance(layer, Points) and layer.classes is not None:
            shown[np.asarray(layer.classes, int).clip(-1, len(scene.classes))] = True
    each = room / (2 if len(scene.classes) <= 4 else 3 if len(scene.classes) <= 12 else 4)
    names = distinct(scene.classes, _KEY, each - _SAMPLE - _GAP)
    classes = [(name, inks.point(n, 10)) for n, name in enumerate(names) if shown[n]]
    others = dict.fromkeys(entry for layer in layers for entry in key_entries(layer, inks))
    return [*classes, *((shorten(label, _KEY, room - _SAMPLE), sample) for label, sample in others)]


def _flow(entries: Sequence[tuple[str, Stamp | Pen | None]], room: int) -> Iterator[_Entry]:
    x, row = 0.0, 0
    for label, sample in entries:
        needed = _SAMPLE + width(label, _KEY)
        if x and x + needed > room:
            x, row = 0.0, row + 1
        yield _Entry(label, sample, x, row)
        x += needed + _GAP - 6


@lru_cache(maxsize=2)
def _canvas(across: int, down: int) -> Canvas:
    return Canvas(across, down)


@lru_cache(maxsize=1)
def _backdrop(
    canvas: Canvas, key: tuple[_Entry, ...], key_top: int, axes: tuple[tuple[Axis, Axis, Box], ...]
) -> tuple[Pixels, dict[Box, Box]]:
    """The key and the axes, which a redraw or a film's next frame seldom changes.

    With the pixels comes the box that the axes leave in each cell.
    """
    canvas.clear()
    _draw_key(canvas, key, key_top)
    boxes = {cell: draw_axes(canvas, across, up, cell) for across, up, cell in axes}
    return canvas.pixels.copy(), boxes


def draw(frames: Sequence[Scene]) -> Iterator[Pixels]:
    """The pixels of each scene, all in one layout. Each is overwritten by the next."""
    panels = [panel for scene in frames for panel in scene.panels]
    count = max(len(scene.panels) for scene in frames)
    columns, rows = min(count, 2), math.ceil(count / 2)
    across = 800 if columns == 1 else 960
    room = across - 2 * _MARGIN
    cell_width = (room - _GAP * (columns - 1)) // columns
    headings = [_Heading(scene, room) for scene in frames]
    top = max(heading.height for heading in headings)
    titles = {panel.title: wrap(panel.title, _PANEL_TITLE, cell_width, 2) for panel in panels}
    title_height = max(map(len, titles.values())) * _PANEL_TITLE.height
    needed = max(map(_height, panels)) + title_height
    stretch = rows == 1 and not all(isinstance(panel, Bars) for panel in panels)
    cell_height = max(needed, 600 - top - 10) if stretch else needed
    canvas = _canvas(across, top + rows * (cell_height + 10))

    for scene, heading in zip(frames, headings, strict=True):
        placed = []
        for index, panel in enumerate(scene.panels):
            row, column = divmod(index, 2)
            left = _MARGIN + column * (cell_width + _GAP)
            cell = Box(left, top + row * (cell_height + 10), cell_width, cell_height)
            if index == count - 1 and column == 0:
                cell = _alone(cell, room, _alike(panel, scene.panels[0]))
            placed.append((panel, cell.inset(top=title_height)))
        axes = tuple((it.x, it.y, cell) for it, cell in placed if isinstance(it, Panel))
        canvas.pixels[:], boxes = _backdrop(canvas, heading.key, heading.key_top, axes)
        heading.draw_words(canvas)
        for panel, cell in placed:
            for n, line in enumerate(reversed(titles[panel.title])):
                x = cell.right - max(cell.width - 70, width(line, _PANEL_TITLE)) / 2
                canvas.text(line, x, cell.top - (n + 0.5) * _PANEL_TITLE.height, _PANEL_TITLE)
            _draw_panel(canvas, panel, boxes.get(cell, cell), scene, heading.inks)
        yield canvas.pixels


def _alike(one: Panel | Matrix | Bars, other: Panel | Matrix | Bars) -> bool:
    return isinstance(one, Panel) and isinstance(other, Panel) and one.x == other.x


def _alone(cell: Box, room: int, keep_size: bool) -> Box:
    """A panel alone in its row fills it, unless it is to be compared with those above."""
    return (
        replace(cell, left=cell.left + (room - cell.width) / 2)
        if keep_size
        else replace(cell, width=room)
    )


def _height(panel: Panel | Matrix | Bars) -> int:
    """The least height at which the panel is readable."""
    if isinstance(panel, Matrix):
        return max(380, 70 + 26 * len(panel.counts))
    if isinstance(panel, Bars):
        return max(min(380, 80 * len(panel.names)), 27 * len(panel.names))
    return 380


def _draw_panel(
    canvas: Canvas, panel: Panel | Matrix | Bars, cell: Box, scene: Scene, inks: Inks
) -> None:
    match panel:
        case Panel():
            draw_layers(canvas, panel, cell, inks)
        case Matrix():
            draw_matrix(canvas, panel, cell, scene.classes)
        case Bars():
            draw_bars(canvas, panel, cell, inks)
