"""Pictures: scenes as plain values, and their forms as PNG, GIF and text.

Importing this package does not import matplotlib; drawing a PNG or a GIF does.
"""

from bot.plots.axes import along, grid, span, squeezed
from bot.plots.rendering import Picture, render
from bot.plots.scene import (
    Animation,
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
from bot.plots.untitled import untitled
