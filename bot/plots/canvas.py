"""Lines, shapes and text in pixels from the top left, drawn by matplotlib's Agg renderer.

A `Figure` spends some fifty milliseconds on its axes, ticks and text objects. The renderer beneath
it draws the same picture in a few.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike, NDArray

from bot.plots import lettering
from bot.plots.lettering import Type
from bot.plots.styles import MARKERS, rgb

Colour = tuple[float, float, float]


@cache
def colour(code: str, strength: float = 1.0) -> Colour:
    """A colour from `#rrggbb`, paler as `strength` falls towards 0."""
    red, green, blue = (1 - strength * (1 - part / 255) for part in rgb(code))
    return red, green, blue


WHITE, BLACK, GREY = colour("#ffffff"), colour("#1c2128"), colour("#4d5560")


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def inset(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Box":
        """A smaller box, on whole pixels."""
        width, height = self.width - left - right, self.height - top - bottom
        return Box(round(self.left + left), round(self.top + top), round(width), round(height))


@dataclass(frozen=True, slots=True)
class Pen:
    colour: Colour
    width: float
    dashes: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Stamp:
    """A marker, ready to print."""

    marker: str
    radius: float
    fill: Colour | None
    edge: Pen | None = None


@lru_cache(maxsize=256)
def _marker(name: str, radius: float) -> Path:
    return Path(np.multiply([*MARKERS[name], (0, 0)], radius), closed=True)


@cache
def _pixel(ink: Colour, opacity: int) -> int:
    return int.from_bytes([*(round(part * 255) for part in ink), opacity], "little")


@lru_cache(maxsize=48)  # a title takes 100 kB
def _inked(line: str, kind: Type, ink: Colour, upright: bool) -> NDArray[np.uint8]:
    """A line of text as RGBA, bottom row first."""
    cover = lettering.coverage(line, kind)
    cover = np.rot90(cover) if upright else cover
    image: NDArray[np.uint32] = cover[::-1].astype("<u4", order="C") << 24 | _pixel(ink, 0)
    return image.view(np.uint8).reshape(*cover.shape, 4)


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self._agg: Any = RendererAgg(width, height, 72)  # type: ignore[no-untyped-call]
        self._flip = Affine2D().scale(1, -1).translate(0, height)
        self._same = Affine2D()
        self._gc = GraphicsContextBase()
        self._gc.set_snap(False)
        self.pixels: NDArray[np.uint8] = np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]

    def clear(self) -> None:
        self.pixels.view(np.uint32).fill(0xFFFFFFFF)

    def clip(self, box: Box | None) -> None:
        """Keep all that follows inside the box."""
        bottom = len(self.pixels) - box.bottom if box else 0
        area = Bbox.from_bounds(box.left, bottom, box.width, box.height) if box else None
        self._gc.set_clip_rectangle(area)

    def _hold(self, pen: Pen | None) -> GraphicsContextBase:
        self._gc.set_linewidth(pen.width if pen else 0)
        self._gc.set_dashes(0, pen.dashes if pen else None)
        self._gc.set_foreground((*(pen.colour if pen else WHITE), 1.0), isRGBA=True)
        return self._gc

    def path(
        self, points: ArrayLike, pen: Pen | None, fill: Colour | None = None, codes: Any = None
    ) -> None:
        """A line or a shape. NaN lifts the pen."""
        self._agg.draw_path(self._hold(pen), Path(points, codes), self._flip, fill)

    def segments(self, ends: ArrayLike, pen: Pen) -> None:
        """Separate lines, each given as (x0, y0, x1, y1)."""
        points = np.reshape(ends, (-1, 2))
        codes = np.full(len(points), Path.LINETO)
        codes[::2] = Path.MOVETO
        self.path(points, pen, codes=codes)

    def rectangle(self, box: Box, fill: Colour | None, pen: Pen | None = None) -> None:
        corners = [(box.left, box.top), (box.right, box.top), (box.right, box.bottom)]
        self.path([*corners, (box.left, box.bottom), corners[0]], pen, fill)

    def flood(self, box: Box, fill: Colour) -> None:
        """Fill a box on whole pixels. It has no edges to smooth, so it needs no renderer."""
        area = self.pixels[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
        area.view("<u4").fill(_pixel(fill, 255))

    def stamp(self, points: ArrayLike, stamp: Stamp) -> None:
        marker, pen = _marker(stamp.marker, stamp.radius), self._hold(stamp.edge)
        self._agg.draw_markers(pen, marker, self._same, Path(points), self._flip, stamp.fill)

    def text(
        self,
        line: str,
        x: float,
        y: float,
        kind: Type,
        ink: Colour = BLACK,
        align: float = 0.5,
        upright: bool = False,
    ) -> None:
        """A drawable line with its middle at y. `align` is the share of it that lies left of x."""
        image = _inked(line, kind, ink, upright)
        height, width, _ = image.shape
        left = min(max(x - width * align, 0), self.pixels.shape[1] - width)
        bottom = len(self.pixels) - y - height / 2
        self._agg.draw_image(self._gc, round(left), round(bottom), image)
