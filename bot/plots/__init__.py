"""Pictures: scenes as plain values, and their forms as PNG, GIF and text.

Importing this package does not import matplotlib; drawing a PNG or a GIF does.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.chat import Picture
from bot.plots.axes import along, grid, span, squeezed
from bot.plots.manner import BLANK, as_shown, is_undrawn
from bot.plots.scene import (
    Axis,
    Bars,
    Boundary,
    Curve,
    Guide,
    Ink,
    Layer,
    Marks,
    Matrix,
    Panel,
    Points,
    Regions,
    Residuals,
    Scene,
    Surface,
)
from bot.plots.sketch import sketch
from bot.plots.styles import MARKERS, Style, styles
from bot.text import plain

__all__ = [
    "MARKERS",
    "Axis",
    "Bars",
    "Boundary",
    "Curve",
    "Guide",
    "Ink",
    "Layer",
    "Marks",
    "Matrix",
    "Panel",
    "Points",
    "Regions",
    "Residuals",
    "Scene",
    "Style",
    "Surface",
    "along",
    "animate",
    "grid",
    "png",
    "render",
    "sketch",
    "span",
    "squeezed",
    "styles",
]


def render(scene: Scene) -> Picture:
    """The scene as a PNG, with its alt text and its text form."""
    if is_undrawn():
        return BLANK
    scene = as_shown(scene)
    return replace(png(scene), text=sketch(scene))


def png(scene: Scene) -> Picture:
    """The whole scene as a PNG, still without its text form."""
    from bot.plots import encoding, page

    return Picture(encoding.png(next(page.draw([scene]))), _alt(scene), "")


def animate(frames: Sequence[Scene], seconds: float = 4.0) -> Picture:
    """A GIF that plays for `seconds`, rests on its last frame and loops.

    The alt text and the text form are the last frame's.
    """
    from bot.plots import encoding, page

    if is_undrawn():
        return BLANK
    frames = [as_shown(frame) for frame in frames]
    data = encoding.gif(page.draw(frames), len(frames), seconds)
    return Picture(data, _alt(frames[-1]), sketch(frames[-1]), "gif")


def _alt(scene: Scene) -> str:
    parts = (part.rstrip(".") for part in (scene.title, scene.note) if part)
    return plain(scene.alt or ". ".join(parts))
