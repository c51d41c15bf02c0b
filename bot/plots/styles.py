"""The colour, marker and character of each class, for pictures, text and the whiteboard alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, pi, sin

Outline = tuple[tuple[float, float], ...]

# Okabe and Ito's palette for colour-blind readers comes first, then Paul Tol's.
_PALETTE = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933",
    "#882255", "#44aa99", "#8c5a2b", "#aa4499", "#117733", "#ee8866", "#555555", "#ddcc77",
    "#6699cc", "#cc6677", "#99bb55", "#222255",
)  # fmt: skip
_NAMED = {
    "red": "#d62f27", "blue": "#0072b2", "green": "#009e73", "orange": "#ee8a00",
    "yellow": "#e8cc1a", "purple": "#7b3fa0", "violet": "#9467d6", "pink": "#ee82b4",
    "brown": "#8c5a2b", "black": "#1a1a1a", "white": "#ffffff", "grey": "#808080",
    "gray": "#808080", "cyan": "#22c3e0", "magenta": "#d62aa8", "teal": "#1a8f8f",
    "gold": "#d4a917", "silver": "#b4b8bd", "navy": "#1b2a78", "lime": "#8fd11f",
    "maroon": "#7d1c28", "olive": "#808019", "indigo": "#3f2b96", "turquoise": "#35cfc0",
    "beige": "#d9c7a0", "crimson": "#c4143c",
}  # fmt: skip
_EMOJI = {
    "red": "🔴🟥❤", "blue": "🔵🟦💙", "green": "🟢🟩💚", "orange": "🟠🟧🧡", "yellow": "🟡🟨💛",
    "purple": "🟣🟪💜", "brown": "🟤🟫🤎", "black": "⚫⬛🖤", "white": "⚪⬜🤍",
}  # fmt: skip


def _star(corners: int, *radii: float, turn: float = 0.0) -> Outline:
    """A polygon around the origin, with a corner at the top, whose radii repeat in turn."""
    angles = [2 * pi * (n + turn) / corners for n in range(corners)]
    return tuple(
        (round(radius * sin(angle), 3), round(radius * cos(angle), 3))
        for angle, radius in zip(angles, radii * corners, strict=False)
    )


# Each marker's corners, y upwards, with about the area of the unit circle.
MARKERS: dict[str, Outline] = {
    "circle": _star(24, 1.0),
    "triangle": _star(3, 1.4),
    "square": _star(4, 1.24, turn=0.5),
    "diamond": _star(4, 1.28),
    "down": _star(3, 1.4, turn=0.5),
    "plus": _star(12, 1.25, 1.25, 0.56, turn=-0.5),
    "left": _star(3, 1.4, turn=-0.75),
    "cross": _star(12, 1.25, 1.25, 0.56, turn=1),
    "right": _star(3, 1.4, turn=0.75),
    "sparkle": _star(8, 1.5, 0.62),
    "star": _star(10, 1.5, 0.66),  # kept for the query point
}
_CLASS_MARKERS = tuple(MARKERS)[:-1]


@dataclass(frozen=True, slots=True)
class Style:
    colour: str  # "#rrggbb"
    marker: str  # a key of MARKERS


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def styles(classes: Sequence[str]) -> tuple[Style, ...]:
    """A style for each class. One named after a colour has it, and no other has one close to it."""
    named = [_named_colour(name) for name in classes]
    taken = [colour for colour in named if colour]
    free = sorted(_PALETTE, key=lambda colour: any(_alike(colour, other) for other in taken))
    spare = iter(free * (len(classes) // len(free) + 1))
    return tuple(
        Style(colour or next(spare), _CLASS_MARKERS[index % len(_CLASS_MARKERS)])
        for index, colour in enumerate(named)
    )


def _named_colour(name: str) -> str | None:
    """The colour of `red`, `Red wine` or 🔴, but not of `not red`."""
    words = name.casefold().replace("_", " ").replace("-", " ").split()
    words += [word for word, signs in _EMOJI.items() if any(sign in name for sign in signs)]
    colours = {_NAMED[word] for word in words if word in _NAMED}
    return colours.pop() if len(colours) == 1 and not {"not", "non", "no"} & set(words) else None


def _alike(one: str, other: str) -> bool:
    return sum(abs(a - b) for a, b in zip(rgb(one), rgb(other), strict=True)) < 130
