"""Draws data points so that none hides another of a different class.

Points that lie within a marker of each other form a group. A group of several classes is drawn as
a pie of their shares.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

from bot.plots import geometry
from bot.plots.axes import Floats
from bot.plots.palette import GREY, Palette, ring
from bot.plots.scene import Panel, Points

Integers = NDArray[np.intp]

FEW = 60  # up to this many places are counted where points coincide
MANY = 2000  # more points than this are a crowd
MOST_RINGS = 150
_THINNEST = 0.06  # the share of a pie that even the rarest class gets


def draw_points(ax: Axes, panel: Panel, points: Points, palette: Palette) -> None:
    at, classes, wrong = geometry.visible(panel, points)
    if not len(at):
        return
    pixels = ax.transData.transform(at)
    keys = pixels.round().astype(int) @ (1 << 16, 1)
    _, places, repeats = np.unique(keys, return_index=True, return_counts=True)
    radius = float(np.clip(1.15 * ax.bbox.width**0.5 / len(places) ** 0.3, 3.2, 10))
    # The fullest places lead. Equal ones are shuffled, or a crowd would be drawn in rows.
    order = np.lexsort((np.random.default_rng(0).random(len(places)), -repeats))
    # In a crowd, markers that overlapped would all be part hidden, and misstate the mix.
    crowd = len(at) > MANY
    reach, pie = (2, 1.05) if crowd else (1.3, 1.2)
    leaders, groups = _group(pixels, places[order], reach * radius)
    counts = np.zeros((len(leaders), classes.max() + 2), int)  # the last is for no class
    np.add.at(counts, (groups, classes), 1)
    mixed = np.count_nonzero(counts, axis=1) > 1

    # Beneath the leaders, the other points of each group's main class show how dense it is.
    main = 2 * counts[groups, classes] > counts.sum(axis=1)[groups]
    others = np.setdiff1d(places[main[places]], leaders)
    for rows, size in ((others, 0.6 * radius if crowd else radius), (leaders[~mixed], radius)):
        for index in np.unique(classes[rows]).tolist():
            ax.plot(
                *at[rows[classes[rows] == index]].T, **palette.point(index, size), clip_on=False
            )
    if mixed.any():
        colours = [palette.colour(index) for index in [*range(classes.max() + 1), -1]]
        _pies(ax, pixels[leaders[mixed]], counts[mixed], pie * radius, colours)
    if 0 < wrong.sum() <= MOST_RINGS:
        ax.plot(*at[wrong].T, **ring(radius), clip_on=False)
    if len(places) <= FEW:
        covering = mixed | np.isin(np.arange(len(leaders)), groups[places[repeats > 1]])
        _write_counts(ax, pixels[leaders], counts.sum(axis=1) * covering, radius)


def _group(pixels: Floats, candidates: Integers, reach: float) -> tuple[Integers, Integers]:
    """Leading points that lie over `reach` apart, and for every point a leader within reach."""
    margin = int(reach)
    disc = np.hypot(*np.mgrid[-margin : margin + 1, -margin : margin + 1]) <= reach
    cells = pixels.round().astype(int) + margin
    owners = np.full(cells.max(axis=0) + margin + 1, -1, np.int32)
    leaders: list[int] = []
    for row, x, y in zip(candidates.tolist(), *cells[candidates].T.tolist(), strict=True):
        if owners[x, y] < 0:
            owners[x - margin : x + margin + 1, y - margin : y + margin + 1][disc] = len(leaders)
            leaders.append(row)
    return np.array(leaders), owners[*cells.T]


def _pies(ax: Axes, centres: Floats, counts: Integers, radius: float, colours: list[str]) -> None:
    shares = counts / counts.sum(axis=1, keepdims=True)
    shares = np.where(counts, shares.clip(min=_THINNEST), 0)
    turns = 2 * np.pi * shares / shares.sum(axis=1, keepdims=True)
    # Thin slices come last, so that a neighbouring pie cannot cover them.
    pie, index = np.unravel_index(np.argsort(-turns, None)[: np.count_nonzero(turns)], turns.shape)
    ends = turns.cumsum(axis=1)[pie, index]
    angles = np.linspace(ends - turns[pie, index], ends, 20, axis=1)
    rims = radius * np.dstack([np.sin(angles), np.cos(angles)])
    slices = centres[pie, None] + np.pad(rims, [(0, 0), (0, 1), (0, 0)])
    fills = to_rgba_array(colours)[index]
    pies = PolyCollection(slices, facecolors=fills, lw=0, transform=IdentityTransform())
    ax.add_collection(pies, autolim=False)


def _write_counts(ax: Axes, pixels: Floats, sizes: Integers, radius: float) -> None:
    """Write ×3 by a marker that stands for three points, where there is room."""
    written: list[Floats] = []
    gap = radius * 1.5 + 14
    for n in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
        if all((np.abs(pixels[n] - other) > (44, 20)).any() for other in written):
            written.append(pixels[n])
            x, y = pixels[n]
            y += gap if y + gap + 8 < ax.bbox.y1 else -gap
            style = {"size": 17, "color": GREY, "ha": "center", "va": "center"}
            ax.text(x, y, f"×{sizes[n]:,}", style, transform=IdentityTransform())
