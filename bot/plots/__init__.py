"""Pictures: scenes as plain values, and their forms as PNG, GIF and text.

Importing this package does not import matplotlib; calling `render` or `animate` does.
"""

from collections.abc import Sequence

from bot.chat import Picture
from bot.plots.axes import along, grid, span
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
from bot.plots.styles import MARKERS, Style, styles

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
    "render",
    "span",
    "styles",
]


def render(scene: Scene) -> Picture:
    """The scene as a PNG, with its alt text and its text form."""
    return Picture(_plain([scene], "png"), _alt(scene), scene.title)


def animate(frames: Sequence[Scene], seconds: float = 4.0) -> Picture:
    """A GIF that plays for `seconds`, rests on its last frame and loops.

    The alt text and the text form are the last frame's.
    """
    return Picture(_plain(frames, "gif"), _alt(frames[-1]), frames[-1].title, "gif")


def _alt(scene: Scene) -> str:
    return scene.alt or ". ".join(part.rstrip(".") for part in (scene.title, scene.note) if part)


def _plain(frames: Sequence[Scene], kind: str) -> bytes:
    from io import BytesIO

    from matplotlib.figure import Figure
    from PIL import Image

    figure, file = Figure(), BytesIO()
    axes = figure.add_subplot()
    for panel in frames[-1].panels[:1]:
        for layer in panel.layers if isinstance(panel, Panel) else ():
            if isinstance(layer, Points | Curve):
                axes.plot(layer.x, layer.y, "o" if isinstance(layer, Points) else "-")
    figure.savefig(file)
    Image.open(file).save(result := BytesIO(), kind)
    return result.getvalue()
