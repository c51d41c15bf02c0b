"""The style of markers and lines in panels and the key, as keywords for matplotlib's `plot`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.path import Path

from bot.plots.scene import Boundary, Curve, Guide, Ink
from bot.plots.styles import MARKERS, Style, rgb, styles

ArtistStyle = dict[str, Any]

BLACK, GREY, WHITE = "#1c2128", "#4d5560", "#ffffff"
_INKS = {"main": BLACK, "second": "#8e3fb0", "third": "#00876c", "faint": "#7a828c"}
_NO_CLASS = Style("#7d8fa3", "circle")


def tint(colour: str, strength: float) -> str:
    """The colour, paler as `strength` falls towards 0."""
    return "#" + bytes(round(255 - strength * (255 - part)) for part in rgb(colour)).hex()


def height_colour(height: float) -> str:
    """The colour of a cost, from 0 for the lowest to 1 for the highest."""
    return tint("#3d7fb8", 0.04 + 0.9 * height)


@cache
def _outline(shape: str) -> Path:
    return Path([*MARKERS[shape], (0, 0)], closed=True)


def marker(shape: str, radius: float, fill: str, edge: str = BLACK, line: float = 0) -> ArtistStyle:
    """matplotlib scales a shape to fill its size, which would make the pointed ones look small."""
    size = 2 * radius * float(np.abs(MARKERS[shape]).max())
    return {"ls": "", "marker": _outline(shape), "ms": size, "mfc": fill, "mec": edge, "mew": line}


def ring(radius: float) -> ArtistStyle:
    """The ring around a point that the model gets wrong."""
    return marker("circle", radius * 1.5 + 3, "none", BLACK, min(2.4, radius / 3))


class Palette:
    """The styles that depend on a scene's classes."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._styles = styles(classes)

    def _style(self, index: int) -> Style:
        return self._styles[index] if 0 <= index < len(self._styles) else _NO_CLASS

    def colour(self, ink: Ink) -> str:
        """For lines and areas, where white would not show."""
        colour = _INKS[ink] if isinstance(ink, str) else self._style(ink).colour
        return "#aab0b8" if colour == WHITE else colour

    def point(self, index: int, radius: float) -> ArtistStyle:
        style = self._style(index)
        pale = sum(rgb(style.colour)) > 530
        line = radius / 7 if pale or radius > 4 else 0
        return marker(style.marker, radius, style.colour, GREY if pale else WHITE, line)

    def mark(self, kind: str, index: int = -1, scale: float = 1) -> ArtistStyle:
        fill = self.colour(index) if index >= 0 else "#ffd83d" if kind == "query" else WHITE
        shape, radius = {"query": ("star", 13), "centre": ("cross", 14)}.get(kind, ("circle", 8))
        return marker(shape, radius * scale, fill, BLACK, 2.5)

    def line(self, layer: Curve | Guide | Boundary) -> ArtistStyle:
        dashes = (0, (3, 5)) if isinstance(layer, Guide) else (0, (11, 7)) if layer.dashed else "-"
        thickness = 3.5 if isinstance(layer, Curve) else 2.5
        return {"color": self.colour(layer.ink), "lw": thickness, "ls": dashes}
