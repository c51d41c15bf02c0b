"""One panel as rows of characters.

Rows hold only Braille patterns, shade blocks and letters, which are about equally wide even in a
proportional font, and no spaces. A Braille character is 2 × 4 dots, so lines are drawn finer than
the cells. A cell is shaded for a class only when all of it lies in that class's region.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.plots import geometry
from bot.plots.axes import Floats, share
from bot.plots.scene import Boundary, Curve, Guide, Marks, Panel, Points, Regions, Surface
from bot.text import one_line

ROWS = 6
BLANK = 0x2800
SHADES = "░▓▒█"
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])
_LETTERS = "ABCDEFGHKNOPQRSTUVXYZLMW"  # I and J are too narrow
_MARKS = {"query": "?", "centre": "+", "dot": "¤"}
_FEW = 100  # up to this many points, each mistake shows; past it, only a cell of mostly mistakes


def short(text: str, width: int = 24) -> str:
    line = one_line(text)
    return line if len(line) <= width else f"{line[: width - 5]}…{line[-4:]}"


def letters(classes: Sequence[str]) -> list[str]:
    """A capital for each class: the first in its name that is still free, if any is."""
    chosen: list[str] = []
    for name in classes:
        free = (c for c in name.upper() + _LETTERS if c in _LETTERS and c not in chosen)
        chosen.append(next(free, "O"))
    return chosen


class TextPanel:
    """One panel as cells. Signs lie over dots, and dots over shades. It adds to the shared key."""

    def __init__(self, panel: Panel, columns: int, classes: Sequence[str], key: dict[str, str]):
        self._panel, self._letters, self._key = panel, letters(classes), key
        self._shades = np.full((ROWS, columns), BLANK)
        self._dots = np.zeros((ROWS * 4, columns * 2), bool)
        self._signs: dict[tuple[int, int], str] = {}
        self._labelled: list[tuple[str, Floats]] = []
        self.shaded = False
        self.seen: set[int] = set()
        for layer in sorted(panel.layers, key=lambda layer: isinstance(layer, Points | Marks)):
            match layer:
                case Regions():
                    self._regions(layer)
                case Surface():
                    self._surface(layer)
                case Boundary():
                    self._boundary(layer)
                case Curve():
                    self._curve(layer)
                case Guide():
                    self._guide(layer)
                case Points():
                    self._points(layer)
                case Marks():
                    self._marks(layer)
        self._number_curves()

    def rows(self) -> list[str]:
        patterns = (self._dots.reshape(ROWS, 4, -1, 2) * _DOTS[:, None]).sum(axis=(1, 3))
        cells = np.where(patterns, BLANK + patterns, self._shades)
        for cell, sign in self._signs.items():
            cells[cell] = ord(sign)
        return [row.tobytes().decode("utf-32-le") for row in cells.astype("<u4")]

    def _corners(self, values: Floats) -> Floats:
        """A grid's values at the corners of the dots, interpolated as the picture's lines are."""
        down, across = (_blend(len(values), n + 1) for n in self._dots.shape)
        return np.asarray(down @ values @ across.T)

    def _regions(self, regions: Regions) -> None:
        if scores := geometry.class_scores(regions):
            winners = np.argmax([self._corners(score) for score in scores], axis=0)
            self._dots |= _edges(winners)
            if len(scores) <= len(self._letters) <= len(SHADES):
                self._shades = np.array(list(map(ord, SHADES)))[winners[2::4, 1::2]]
                self.shaded = True
            if self._dots.any():
                self._key["boundary"] = "⠒⠒"

    def _boundary(self, boundary: Boundary) -> None:
        line = _edges(self._corners(geometry.square(boundary.scores)) > 0)
        if not any(isinstance(layer, Regions) for layer in self._panel.layers):
            self._dots |= line
        elif len(self._letters) <= len(SHADES):
            # Beside the regions' own lines, one lone dot in every other cell that it crosses.
            cells = line.reshape(ROWS, 4, -1, 2).swapaxes(1, 2)
            taken: Any = self._dots.reshape(ROWS, 4, -1, 2).any(axis=(1, 3))
            for row, column in np.argwhere(cells.any(axis=(2, 3)))[::2].tolist():
                if not taken[row, column]:
                    down, across = np.argwhere(cells[row, column])[0]
                    self._dots[4 * row + down, 2 * column + across] = True
                    self._key["one class against the rest"] = "⠂"

    def _surface(self, surface: Surface) -> None:
        levels = self._corners(geometry.heights(surface))[2::4, 1::2]
        shades = np.array([BLANK, *map(ord, "░▒▓█")])
        self._shades = shades[(levels * 5).astype(int).clip(0, 4)]
        self._key["low to high cost"] = "░▒▓█"

    def _curve(self, curve: Curve) -> None:
        at = geometry.shares(self._panel, curve.x, curve.y)
        if not len(at):
            return
        # Some steps along each piece for every dot that it crosses.
        lengths = np.nan_to_num(np.abs(np.diff(at, axis=0)).max(axis=1))
        steps = np.append(0, np.cumsum(np.ceil(lengths * 100).clip(1, 400)))
        fine = np.arange(steps[-1] + 1)
        at = np.column_stack([np.interp(fine, steps, part) for part in at.T])
        self._dots[_cells(at, self._dots.shape)] = True
        if curve.label:
            self._labelled.append((curve.label, at))

    def _guide(self, guide: Guide) -> None:
        at = float(share(getattr(self._panel, guide.axis), guide.at))
        if 0 <= at <= 1:
            rows, columns = self._dots.shape
            if guide.axis == "x":
                self._dots[::2, min(int(at * columns), columns - 1)] = True
            else:
                self._dots[min(int((1 - at) * rows), rows - 1), ::4] = True
            if guide.label:
                self._key[short(guide.label, 40)] = "⠅" if guide.axis == "x" else "⠂⠂"

    def _points(self, points: Points) -> None:
        at, classes, wrong = geometry.visible(self._panel, points)
        signs = [*self._letters, "Ø" if self._letters else "O"]
        classes = np.where(classes < len(self._letters), classes, -1) % len(signs)
        self.seen |= set(np.flatnonzero(np.bincount(classes)).tolist())
        shape = (*self._shades.shape, len(signs), 2)
        index = np.ravel_multi_index((*_cells(at, shape[:2]), classes, wrong.astype(int)), shape)
        tally: Any = np.bincount(index, minlength=np.prod(shape)).reshape(shape)
        few, occupied = len(at) <= _FEW, tally.any(axis=(2, 3))
        if not few and occupied.sum() > occupied.size / 8:  # a crowd would hide the lines
            occupied &= ~self._dots.reshape(ROWS, 4, -1, 2).any(axis=(1, 3))
        for row, column in np.argwhere(occupied).tolist():
            counts = tally[row, column].sum(axis=1)
            right, mistakes = tally[row, column].sum(axis=0)
            sign = signs[counts.argmax()]
            if np.count_nonzero(counts) > 1:
                sign = self._mix(counts)
            elif mistakes > (0 if few else right):
                sign = sign.lower()
                self._key["= wrong"] = "small letter"
            self._signs[row, column] = sign
        if len(signs) - 1 in self.seen:
            self._key["other points" if self._letters else "data"] = signs[-1]

    def _mix(self, counts: NDArray[np.intp]) -> str:
        """The sign for a cell that holds several classes. Of two, it says which has more."""
        sign, meaning = "#", "mixed classes"
        if len(self._letters) == 2 and not counts[-1]:
            if counts[0] >= 2 * counts[1]:
                sign, meaning = "◔", f"mixed but mostly {self._letters[0]}"
            elif counts[1] >= 2 * counts[0]:
                sign, meaning = "◕", f"mixed but mostly {self._letters[1]}"
        self._key[meaning] = sign
        return sign

    def _marks(self, marks: Marks) -> None:
        at = geometry.shares(self._panel, marks.x, marks.y)
        for cell in zip(*_cells(at, self._shades.shape), strict=True):
            name = marks.label or marks.note or ("now" if marks.kind == "dot" else marks.kind)
            self._signs[cell] = self._key[short(name, 40)] = _MARKS[marks.kind]

    def _number_curves(self) -> None:
        """Where there are several lines, put a digit on each, in a cell that no other crosses."""
        crossed = [
            dict.fromkeys(zip(*(a.tolist() for a in _cells(at, self._shades.shape)), strict=True))
            for _, at in self._labelled
        ]
        for (label, _), cells in zip(self._labelled, crossed, strict=True):
            label = short(label, 48)
            if len(crossed) == 1:
                self._key.setdefault(label, "⠒⠒")
                continue
            free = [cell for cell in cells if cell not in self._signs]
            own = [cell for cell in free if sum(cell in other for other in crossed) == 1] or free
            if own:
                digit = str(min(9, 1 + sum(sign.isdigit() for sign in self._key.values())))
                if not self._key.get(label, "").isdigit():
                    self._key[label] = digit
                self._signs[own[len(own) // 2]] = self._key[label]


def _cells(shares: Floats, shape: tuple[int, ...]) -> tuple[Any, Any]:
    """The rows and columns, in an array of this shape, of the points that lie in the panel."""
    keep, (rows, columns) = geometry.inside(shares), shape
    return (
        np.minimum((shares[:, 1][keep] * rows).astype(int), rows - 1),
        np.minimum((shares[:, 0][keep] * columns).astype(int), columns - 1),
    )


def _blend(given: int, wanted: int) -> Floats:
    """The matrix that interpolates from some evenly spaced values to others."""
    gaps = np.linspace(0, given - 1, wanted)[:, None] - np.arange(given)
    return np.asarray(np.maximum(0, 1 - np.abs(gaps)))


def _edges(corners: NDArray[Any]) -> NDArray[np.bool_]:
    """The dots whose four corners are not all alike."""
    first = corners[:-1, :-1]
    return np.asarray(
        (first != corners[1:, :-1]) | (first != corners[:-1, 1:]) | (first != corners[1:, 1:])
    )
