"""Pictures: scenes as plain values, and their forms as PNG, GIF and text.

Importing this package does not import matplotlib; drawing a PNG or a GIF does.
"""

from collections.abc import Sequence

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
    "picture",
    "png",
    "render",
    "sketch",
    "span",
    "squeezed",
    "styles",
]


def picture(frames: Sequence[Scene], seconds: float = 4.0) -> Picture:
    """One scene as a PNG, or several as a GIF that plays for `seconds`, rests and loops.

    The alt text and the text form are the last frame's.
    """
    from bot.plots import encoding, page

    images, last = page.draw(frames), frames[-1]
    if len(frames) == 1:
        return Picture(encoding.png(*images), _alt(last), sketch(last))
    return Picture(encoding.gif(images, seconds), _alt(last), sketch(last), "gif")


def png(scene: Scene) -> Picture:
    """The whole scene, whatever the manner."""
    return picture([scene])


def render(scene: Scene) -> Picture:
    return animate([scene])


def animate(frames: Sequence[Scene], seconds: float = 4.0) -> Picture:
    return BLANK if is_undrawn() else picture([as_shown(frame) for frame in frames], seconds)


def _alt(scene: Scene) -> str:
    parts = (part.rstrip(".") for part in (scene.title, scene.note) if part)
    return plain(scene.alt or ". ".join(parts))
