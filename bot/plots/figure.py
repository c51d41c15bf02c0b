"""Lays scenes out on a matplotlib `Figure`: title, note and key, then the panels, two to a row.

Making a figure and its axes takes longer than drawing them, so each process keeps one. It also
keeps the pixels of the last background, which a redraw or an animation's next frame seldom changes.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from PIL import Image

from bot.plots.layers import key_entries
from bot.plots.palette import BLACK, GREY, ArtistStyle, Palette
from bot.plots.panels import axes_of, draw_panel, least_height, set_up
from bot.plots.scene import Axis, Bars, Panel, Points, Regions, Scene
from bot.plots.text_fitting import FAMILIES, distinct, drawable, font, shorten, width, wrap

matplotlib.rc_file(Path(__file__).with_name("pictures.mplstyle"))
matplotlib.rcParams["font.family"] = FAMILIES

_TITLE, _LONG_TITLE, _PANEL_TITLE = font(30, "bold"), font(26, "bold"), font(23, "bold")
_NOTE, _KEY = font(21), font(22)
_MARGIN, _GAP = 18, 26
_KEY_ROW, _KEY_SAMPLE = 33, 60  # pixels for a row of the key, and beside each label

Entry = tuple[str, ArtistStyle]  # a label in the key, and its sample


@dataclass(frozen=True, slots=True)
class _Layout:
    """Where things go, the same for every frame. Pixels count from the bottom left."""

    size: tuple[int, int]
    key: list[Entry]
    key_columns: int
    key_top: int
    cells: list[tuple[int, int, int, int]]  # left, bottom, width and height, under the titles


def draw(frames: Sequence[Scene]) -> Iterator[Image.Image]:
    """An image of each scene. They have one layout and one key."""
    palette = Palette(frames[-1].classes)
    layout = _lay_out(frames, palette)
    for scene in frames:
        yield _reused_figure().draw(scene, layout, palette)


def _lay_out(frames: Sequence[Scene], palette: Palette) -> _Layout:
    panels = [panel for scene in frames for panel in scene.panels]
    longest = max((scene.panels for scene in frames), key=len)
    columns, rows = min(len(longest), 2), math.ceil(len(longest) / 2)
    across = 800 if columns == 1 else 960
    room = across - 2 * _MARGIN
    cell_width = (room - _GAP * (columns - 1)) // columns

    key = _key(panels, frames[-1].classes, palette, room)
    key_columns = _key_columns(key, room)
    heading = max(sum(_height(text, face) for text, face, _ in _heading(it, room)) for it in frames)
    key_top = 18 + max(heading, _height("title", _TITLE))
    top = key_top + math.ceil(len(key) / key_columns) * _KEY_ROW + 2
    titles = max(
        _height(wrap(it.title, _PANEL_TITLE, cell_width, 2), _PANEL_TITLE) for it in panels
    )
    cell_height = max(map(least_height, panels))
    if rows == 1 and not all(isinstance(panel, Bars) for panel in panels):
        cell_height = max(cell_height, 600 - top - titles - 10)
    row_height = titles + cell_height + 10

    cells = []
    for index, panel in enumerate(longest):
        row, column = divmod(index, 2)
        left, wide = _MARGIN + column * (cell_width + _GAP), cell_width
        # A panel alone in its row fills it, unless it is to be compared with those above.
        if index == len(longest) - 1 and column == 0:
            alike = getattr(panel, "x", 1) == getattr(longest[0], "x", 2)
            left, wide = ((across - wide) // 2, wide) if alike else (left, room)
        cells.append((left, (rows - 1 - row) * row_height + 10, wide, cell_height))
    down = top + rows * row_height
    return _Layout((across, down), key, key_columns, down - key_top, cells)


def _heading(scene: Scene, room: int) -> list[tuple[str, FontProperties, str]]:
    """The title and the note, each with its font and colour."""
    face = _TITLE if width(drawable(scene.title, _TITLE), _TITLE) <= room else _LONG_TITLE
    title, note = wrap(scene.title, face, room, 3), wrap(scene.note, _NOTE, room, 3)
    return [(title, face, BLACK), (note, _NOTE, GREY)]


def _height(text: str, face: FontProperties) -> int:
    return len(text.splitlines()) * round(face.get_size_in_points() * 1.3)


def _key(
    panels: Sequence[object], classes: Sequence[str], palette: Palette, room: int
) -> list[Entry]:
    layers = [layer for panel in panels if isinstance(panel, Panel) for layer in panel.layers]
    shown: set[int] = set()
    for layer in layers:
        if isinstance(layer, Regions):
            shown.update(range(len(classes)))
        elif isinstance(layer, Points) and layer.classes is not None:
            shown.update(np.unique(np.asarray(layer.classes, int)).tolist())
    each = room / (2 if len(classes) <= 4 else 3 if len(classes) <= 12 else 4)
    names = distinct(classes, _KEY, each - _KEY_SAMPLE)
    others = dict(entry for layer in layers for entry in key_entries(layer, palette))
    return [
        *((name, palette.point(n, 10)) for n, name in enumerate(names) if n in shown),
        *((shorten(label, _KEY, room - _KEY_SAMPLE), style) for label, style in others.items()),
    ]


def _key_columns(key: list[Entry], room: int) -> int:
    """The most columns that fit. matplotlib fills them as `np.array_split` does."""
    widths = [width(label, _KEY) + _KEY_SAMPLE for label, _ in key]
    counts = range(len(key), 1, -1)
    return next((n for n in counts if sum(map(max, np.array_split(widths, n))) <= room + _GAP), 1)


class _ReusedFigure:
    def __init__(self) -> None:
        self._figure = Figure()
        self._canvas = FigureCanvasAgg(self._figure)
        self._background: object = None
        self._background_of: object = None

    def draw(self, scene: Scene, layout: _Layout, palette: Palette) -> Image.Image:
        placed = list(zip(scene.panels, layout.cells, strict=False))
        axes = [
            (*axes_of(it, scene.classes, cell[2]), isinstance(it, Panel)) for it, cell in placed
        ]
        if self._background_of != (layout, axes):
            self._background_of = None
            self._draw_background(layout, axes)
            self._background_of = layout, axes
        self._canvas.restore_region(self._background)

        for ax, (panel, _) in zip(self._figure.axes, placed, strict=False):
            with self._drawn_once(ax):
                draw_panel(ax, panel, palette)
        with self._drawn_once(self._figure):
            write, y = partial(self._figure.text, transform=None), layout.size[1] - 18
            for text, face, colour in _heading(scene, layout.size[0] - 2 * _MARGIN):
                write(_MARGIN, y, text, color=colour, font=face, va="top")
                y -= _height(text, face)
            for panel, (left, bottom, wide, high) in placed:
                text = wrap(panel.title, _PANEL_TITLE, wide, 2)
                x = left + wide - max(wide - 70, width(text, _PANEL_TITLE)) / 2
                write(x, bottom + high + 7, text, font=_PANEL_TITLE, ha="center")
        return Image.frombytes("RGB", layout.size, self._canvas.buffer_rgba(), "raw", "RGBX")

    def _draw_background(self, layout: _Layout, axes: list[tuple[Axis, Axis, bool]]) -> None:
        """The key, and each panel's ticks, grid and names."""
        figure = self._figure
        figure.set_size_inches(*(np.add(layout.size, 0.001) / figure.dpi))
        while len(figure.axes) < len(axes):
            figure.add_axes((0, 0, 1, 1), xlim=(0, 1), ylim=(1, 0))
        for n, ax in enumerate(figure.axes):
            ax.set_visible(n < len(axes))
        for ax, cell, (x, y, grid) in zip(figure.axes, layout.cells, axes, strict=False):
            set_up(ax, x, y, Bbox.from_bounds(*cell), grid=grid)
        self._canvas.draw()
        with self._drawn_once(figure):
            figure.legend(
                [Line2D([], [], **style) for _, style in layout.key],
                [label for label, _ in layout.key],
                ncols=layout.key_columns,
                loc="upper left",
                bbox_to_anchor=np.divide((_MARGIN, layout.key_top - 3), layout.size),
            )
        self._background = self._canvas.copy_from_bbox(figure.bbox)

    @contextmanager
    def _drawn_once(self, parent: Artist) -> Iterator[None]:
        """What is added to the parent meanwhile is drawn in that order, and then taken off it."""
        before = set(parent.get_children())
        try:
            yield
            for artist in parent.get_children():
                if artist not in before:
                    self._figure.draw_artist(artist)
        finally:
            for artist in set(parent.get_children()) - before:
                artist.remove()


_reused_figure = cache(_ReusedFigure)
