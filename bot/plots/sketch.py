"""A scene in at most eight lines of characters, for where pictures cannot go."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from bot.plots.scene import (
    Axis,
    Bars,
    Matrix,
    Panel,
    Scene,
)
from bot.plots.text_panel import BLANK, ROWS, SHADES, TextPanel, letters, short
from bot.text import count, listing, number

LINES = ROWS + 2
_COLUMNS = {1: 32, 2: 20, 3: 14}  # by the number of panels
_LINE_BYTES = 380


def sketch(scene: Scene) -> str:
    first = scene.panels[0]
    if isinstance(first, Matrix):
        lines = _matrix(first, _names(scene.classes))
    elif isinstance(first, Bars):
        lines = _bars(first)
    else:
        most = 2 if len(scene.panels) == 4 else scene.in_text  # of four, the first row
        leading = takewhile(lambda panel: isinstance(panel, Panel), scene.panels[:most])
        lines = _plots([panel for panel in leading if isinstance(panel, Panel)], scene)
    return "\n".join(_cut(line) for line in lines if line)


def _cut(line: str) -> str:
    data = line.encode()
    return line if len(data) <= _LINE_BYTES else data[:_LINE_BYTES].decode(errors="ignore") + "…"


def _names(classes: Sequence[str]) -> list[str]:
    """The classes' names, cut short, and numbered if any two would then read the same."""
    names = [short(name, 24 if len(classes) <= 6 else 10) for name in classes]
    return names if len(set(names)) == len(names) else [f"{n}:{s}" for n, s in enumerate(names, 1)]


def _plots(panels: Sequence[Panel], scene: Scene) -> list[str]:
    key: dict[str, str] = {}
    drawings = [TextPanel(panel, _COLUMNS[len(panels)], scene.classes, key) for panel in panels]
    rows = [
        "│" + "│".join(parts) + "│" for parts in zip(*(s.rows() for s in drawings), strict=True)
    ]
    ranges = [f"→ {_range(panel.x)}, ↑ {_range(panel.y)}" for panel in panels]
    if len(panels) == 1:
        caption = ranges[0]
    else:
        places = ("left", "right") if len(panels) == 2 else ("left", "middle", "right")
        parts = []
        for place, panel, own, last in zip(places, panels, ranges, ["", *ranges], strict=False):
            words = short(panel.title, 48), "same axes" if own == last else own
            parts.append(f"{place}: {', '.join(filter(None, words))}")
        caption = "; ".join(parts)
    if more := len(scene.panels) - len(panels):
        caption += f" (the picture has {count(more, 'more panel')})"
    signs, shaded = letters(scene.classes), any(drawing.shaded for drawing in drawings)
    names = _names(scene.classes)
    classes = [
        f"{sign}{SHADES[n] if shaded else ''} {name}"
        for n, (sign, name) in enumerate(zip(signs, names, strict=True))
        if shaded or any(n in drawing.seen for drawing in drawings)
    ]
    return [
        *rows,
        caption,
        ", ".join([*classes, *(f"{sign} {label}" for label, sign in key.items())]),
    ]


def _range(axis: Axis) -> str:
    name = short(axis.name, 32)
    if axis.ticks is not None:
        return f"{name} {', '.join(short(label, 14) for _, label in axis.ticks[:6])}".strip()
    close = max(abs(axis.low), abs(axis.high)) / (axis.high - axis.low)
    digits = 3 if axis.log else 3 + max(0, int(np.log10(close)))
    low, high = (np.ceil(axis.low), np.floor(axis.high)) if axis.whole else (axis.low, axis.high)
    low = max(low, 0) if axis.unsigned else low
    ends = f"{number(low, digits)} to {number(high, digits)}"
    if axis.bulk:
        sides = zip(("below", "above"), axis.bulk, (axis.low, axis.high), strict=True)
        beyond = (f"{side} {number(edge, digits)}" for side, edge, end in sides if edge != end)
        ends += f" (squeezed {listing(beyond)})"
    return f"{name} {ends}{' (log scale)' if axis.log else ''}".strip()


def _matrix(matrix: Matrix, classes: Sequence[str]) -> list[str]:
    """A line for each actual class; with too many, for those with the most mistakes."""
    counts = matrix.counts
    shown = np.arange(len(counts))
    if len(counts) > LINES:
        shown = np.sort(
            np.argsort(np.diag(counts) - counts.sum(axis=1), kind="stable")[: LINES - 1]
        )
    lines = []
    for row in shown.tolist():
        called = (
            f"{int(counts[row, column])} called {name}"
            for column, name in enumerate(classes)
            if counts[row, column] or column == row or len(counts) <= 3
        )
        lines.append(f"actual {classes[row]}: {', '.join(called)}")
    if rest := len(counts) - len(shown):
        right, total = (
            int(np.delete(part, shown).sum()) for part in (np.diag(counts), counts.sum(axis=1))
        )
        lines.append(f"the other {rest} classes: {right} of {total} right")
    return lines


def _bars(bars: Bars) -> list[str]:
    """A line for each bar; with too many, for the longest."""
    values = np.asarray(bars.values, float)
    sizes = np.abs(np.where(np.isfinite(values), values, 0))
    shown = np.sort(np.argsort(-sizes, kind="stable")[: LINES - (len(values) > LINES)])
    lines = []
    for n in shown.tolist():
        bar = ("▒" if values[n] < 0 else "█") * round(sizes[n] / (sizes.max() or 1) * 12)
        lines.append(
            f"│{bar.ljust(12, chr(BLANK))} {short(bars.names[n], 40)}: {number(values[n])}"
        )
    rest = len(values) - len(shown)
    return [*lines, f"and {rest} smaller" if rest else ""]
