"""Draws each kind of layer into a panel's box, and says what the key shows for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.plots import geometry
from bot.plots.axes import Floats, share
from bot.plots.canvas import BLACK, GREY, WHITE, Box, Canvas, Colour, Pen, Stamp, colour
from bot.plots.lettering import Type, width
from bot.plots.scene import (
    Boundary,
    Curve,
    Guide,
    Ink,
    Layer,
    Marks,
    Panel,
    Points,
    Regions,
    Residuals,
    Surface,
)
from bot.plots.styles import Style, rgb

_INKS = {"main": "#1c2128", "second": "#8e3fb0", "third": "#00876c", "faint": "#7a828c"}
_NO_CLASS = Style("#7d8fa3", "circle")
_SURFACE, _BANDS = "#3d7fb8", 12
_FEW = 60  # up to this many points are large, and counted where they coincide
_MANY = 2000  # past this many, points that others would cover are left out
_MOST_RINGS = 150


@dataclass(frozen=True, slots=True)
class Inks:
    """How a scene's classes and lines look."""

    styles: Sequence[Style]

    def style(self, index: int) -> Style:
        return self.styles[index] if 0 <= index < len(self.styles) else _NO_CLASS

    def colour(self, ink: Ink, strength: float = 1.0) -> Colour:
        code = _INKS[ink] if isinstance(ink, str) else self.style(ink).colour
        return colour("#aab0b8" if code == "#ffffff" else code, strength)

    def point(self, index: int, radius: float) -> Stamp:
        style = self.style(index)
        pale = sum(rgb(style.colour)) > 530
        edge = Pen(GREY if pale else WHITE, radius / 7) if pale or radius > 4 else None
        return Stamp(style.marker, radius, colour(style.colour), edge)

    def mark(self, kind: str, index: int = -1) -> Stamp:
        fill = self.colour(index) if index >= 0 else colour("#ffd83d") if kind == "query" else WHITE
        marker, radius = {"query": ("star", 13), "centre": ("cross", 14)}.get(kind, ("circle", 8))
        return Stamp(marker, radius, fill, Pen(BLACK, 2.5))

    def pen(self, layer: Curve | Guide | Boundary) -> Pen:
        if isinstance(layer, Guide):
            return Pen(self.colour(layer.ink), 2.5, (3, 5))
        thickness = 2.5 if isinstance(layer, Boundary) else 3.5
        return Pen(self.colour(layer.ink), thickness, (11, 7) if layer.dashed else None)


def _ring(radius: float) -> Stamp:
    return Stamp("circle", radius * 1.5 + 3, None, Pen(BLACK, min(2.4, radius / 3)))


def _band(level: float) -> Colour:
    return colour(_SURFACE, 0.04 + 0.9 * level)


def key_entries(layer: Layer, inks: Inks) -> Iterator[tuple[str, Stamp | Pen | None]]:
    """The labels that a layer adds to the key, beside the classes, each with its sample."""
    match layer:
        case Points(wrong=wrong) if wrong is not None and (mistakes := np.count_nonzero(wrong)):
            ringed = mistakes <= _MOST_RINGS
            yield ("wrong", _ring(6)) if ringed else ("(too many mistakes to ring)", None)
        case Marks() if layer.label:
            yield (
                layer.label,
                inks.mark(layer.kind, _mark_classes(layer)[0] if len(layer.x) == 1 else -1),
            )
        case Curve() | Guide() | Boundary() if layer.label:
            yield layer.label, inks.pen(layer)
        case Surface():
            yield "low cost", Stamp("square", 11, _band(0), Pen(GREY, 1))
            yield "high cost", Stamp("square", 11, _band(1), Pen(GREY, 1))


def _mark_classes(marks: Marks) -> list[int]:
    return [-1] * len(marks.x) if marks.classes is None else [int(c) for c in marks.classes]


@dataclass(frozen=True, slots=True)
class Painter:
    canvas: Canvas
    panel: Panel
    box: Box
    inks: Inks

    def draw(self, layer: Layer) -> None:
        if not isinstance(layer, Points | Marks):  # a marker at the very edge is drawn whole
            self.canvas.clip(self.box)
        match layer:
            case Points():
                self._points(layer)
            case Marks():
                self._marks(layer)
            case Curve():
                self._curve(layer)
            case Guide():
                self._guide(layer)
            case Residuals():
                self._residuals(layer)
            case Regions():
                self._regions(layer)
            case Boundary():
                self._above(geometry.square(layer.scores), [(0, None)], self.inks.pen(layer))
            case Surface():
                self.canvas.flood(self.box, _band(0))
                bands = [(n / _BANDS, _band(n / (_BANDS - 1))) for n in range(1, _BANDS)]
                self._above(geometry.heights(layer), bands, Pen(WHITE, 0.8))
        self.canvas.clip(None)

    def uncover_boundary(self) -> None:
        """Draw the regions' outlines again, over a crowd of points that would hide them."""
        layers = self.panel.layers
        if any(isinstance(layer, Points) and len(layer.x) > _MANY for layer in layers):
            self.canvas.clip(self.box)
            for regions in (layer for layer in layers if isinstance(layer, Regions)):
                scores = geometry.class_scores(regions)
                for n in range(1, len(scores)):
                    rival = np.max(scores[:n] + scores[n + 1 :], axis=0)
                    self._above(scores[n] - rival, [(0, None)], Pen(BLACK, 2))
            self.canvas.clip(None)

    def _pixels(self, shares: Floats) -> Floats:
        return shares * (self.box.width, self.box.height) + (self.box.left, self.box.top)

    def _points(self, points: Points) -> None:
        shares, classes, wrong = geometry.visible(self.panel, points)
        at, total = self._pixels(shares), len(shares)
        radius = min(max(self.box.width**0.5 * 1.15 / max(total, 1) ** 0.3, 2.6), 10.0)
        mistakes = at[wrong]
        if total > _MANY:
            keep = _one_per_cell(at, radius * 1.4)
            at, classes = at[keep], classes[keep]
        sizes = np.bincount(classes + 1)
        for index in np.argsort(-sizes)[: np.count_nonzero(sizes)] - 1:  # rare classes on top
            self.canvas.stamp(at[classes == index], self.inks.point(index, radius))
        if 0 < len(mistakes) <= _MOST_RINGS:
            self.canvas.stamp(mistakes, _ring(radius))
        if total <= _FEW:
            self._count_repeats(at, radius)

    def _count_repeats(self, at: Floats, radius: float) -> None:
        """Write ×3 by a marker that stands for three points, where there is room."""
        written: list[tuple[float, float]] = []
        for (x, y), times in Counter(zip(*at.T.tolist(), strict=True)).most_common():
            if times == 1:
                break
            if all(abs(x - a) > 36 or abs(y - b) > 20 for a, b in written):
                written.append((x, y))
                gap = radius * 1.5 + 14
                above = y - gap - 8 > self.box.top
                self.canvas.text(f"×{times}", x, y - gap if above else y + gap, Type(17), GREY)

    def _marks(self, marks: Marks) -> None:
        shares = geometry.shares(self.panel, marks.x, marks.y)
        classes = _mark_classes(marks)
        for n in np.flatnonzero(geometry.inside(shares)):
            at = self._pixels(shares[[n]])
            self.canvas.stamp(at, self.inks.mark(marks.kind, classes[n]))
            if marks.note:
                self._note(marks.note, *at[0].tolist())

    def _note(self, words: str, x: float, y: float) -> None:
        """A tag above or below a place, on the side that has more room."""
        kind, box = Type(21, True), self.box
        wide, y = width(words, kind) + 14, y + (32 if y < box.centre[1] else -32)
        left = max(box.left + 4, min(x - wide / 2, box.right - wide - 4))
        self.canvas.rectangle(Box(left, y - 15, wide, 30), WHITE)
        self.canvas.text(words, left + wide / 2, y, kind, colour("#c24e00"))

    def _curve(self, curve: Curve) -> None:
        at = self._pixels(geometry.shares(self.panel, curve.x, curve.y))
        pen = self.inks.pen(curve)
        self.canvas.path(at, pen)
        if curve.dots:
            self.canvas.stamp(at, Stamp("circle", 6 if len(at) <= 25 else 3.5, pen.colour))

    def _guide(self, guide: Guide) -> None:
        at = float(share(getattr(self.panel, guide.axis), guide.at))
        if 0 <= at <= 1:
            ends = [(at, 0), (at, 1)] if guide.axis == "x" else [(0, 1 - at), (1, 1 - at)]
            self.canvas.path(self._pixels(np.array(ends)), self.inks.pen(guide))

    def _residuals(self, layer: Residuals) -> None:
        every = slice(None, None, len(layer.x) // 500 + 1)  # more would merge into one block
        ends = [
            geometry.shares(self.panel, layer.x[every], y[every]) for y in (layer.y, layer.fitted)
        ]
        pen = Pen(colour("#d55e00", 0.7), 2 if len(layer.x) <= _FEW else 1)
        self.canvas.segments(np.hstack([self._pixels(end) for end in ends]), pen)

    def _regions(self, regions: Regions) -> None:
        """Each class paints over those before it wherever it beats them all, leaving no gaps."""
        if scores := geometry.class_scores(regions):
            best = scores[0]
            self.canvas.flood(self.box, self.inks.colour(0, 0.17))
            for index, score in enumerate(scores[1:], 1):
                pen = Pen(BLACK, 3 if len(scores) == 2 else 2)
                self._above(score - best, [(0, self.inks.colour(index, 0.17))], pen)
                best = np.maximum(best, score)

    def _above(
        self, values: Floats, levels: Sequence[tuple[float, Colour | None]], pen: Pen | None
    ) -> None:
        """Fill, and outline, the area where the values pass each level."""
        box = self.box
        traced = geometry.contours(values, box.left, box.top, box.width, box.height)
        for level, fill in levels:
            area, outline = geometry.areas(traced, level)
            if area and fill:
                self.canvas.path(area[0], None, fill, area[1])
            if outline and pen:
                self.canvas.path(outline[0], pen, None, outline[1])


def _one_per_cell(at: Floats, size: float) -> Any:
    """The index of one point in each small square, picked at random to favour no class."""
    order = np.random.default_rng(0).permutation(len(at))
    column, row = (at.T / size).astype(int)
    cells = row * (column.max() + 1) + column
    picked = np.full(cells.max() + 1, -1)
    picked[cells[order]] = order
    return picked[picked >= 0]
