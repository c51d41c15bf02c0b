"""What a picture shows, as plain values. `render` turns a scene into a PNG and its text form.

Coordinates are in the data's units. Classes are indices into `Scene.classes`, which fixes each
one's colour, marker and character. Layers are drawn in order, so points come after regions.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Numbers = NDArray[Any] | Sequence[float]
# A class's index, or a colour that belongs to no class.
Ink = int | Literal["main", "second", "third", "faint"]


@dataclass(frozen=True, slots=True)
class Axis:
    """`bot.plots.span` makes one that fits some values."""

    name: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    whole: bool = False  # ticks at whole numbers only: steps, k
    ticks: tuple[tuple[float, str], ...] | None = None  # (position, label), in place of round ones
    unsigned: bool = False  # a margin below 0 is only room to draw in, and is not named
    bulk: tuple[float, float] | None = None  # on an x axis, what lies beyond this is squeezed


@dataclass(frozen=True, slots=True, eq=False)
class Points:
    x: Numbers
    y: Numbers
    classes: Numbers | None = None  # a negative one is grey: "the rest", or not yet assigned
    wrong: Numbers | None = None  # true for each point to ring as a mistake


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """A few points that stand out: a star for a query, a cross for a centre, else a dot."""

    x: Numbers
    y: Numbers
    kind: Literal["query", "centre", "dot"] = "query"
    label: str = ""
    classes: Numbers | None = None
    note: str = ""  # a word or two, written beside the mark


@dataclass(frozen=True, slots=True, eq=False)
class Curve:
    """A line through points, broken where one is not finite. Also a descent's path."""

    x: Numbers
    y: Numbers
    label: str = ""
    ink: Ink = "main"
    dashed: bool = False
    dots: bool = False


@dataclass(frozen=True, slots=True)
class Guide:
    """A thin dotted line across the panel, where `axis` equals `at`: a threshold or a cut."""

    axis: Literal["x", "y"]
    at: float
    label: str = ""
    ink: Ink = "faint"


@dataclass(frozen=True, slots=True, eq=False)
class Residuals:
    """A vertical segment from each point to its fitted value."""

    x: Numbers
    y: Numbers
    fitted: Numbers


@dataclass(frozen=True, slots=True, eq=False)
class Regions:
    """Each class's region, tinted, with the boundary between them.

    `scores` has a row for each row of `grid(panel.x, panel.y)`, and a column for each class; the
    highest wins. One column, or a flat array, is class 1's score against class 0's zero. Pass raw
    scores, not probabilities: lines are interpolated, which is exact for straight ones.
    """

    scores: NDArray[Any]


@dataclass(frozen=True, slots=True, eq=False)
class Boundary:
    """The line where `scores`, one for each row of the grid, are zero: a one-vs-all line."""

    scores: NDArray[Any]
    label: str = ""
    ink: Ink = "main"
    dashed: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Surface:
    """Filled contours of a cost, one for each row of the grid. Darker is higher."""

    costs: NDArray[Any]


Layer = Points | Marks | Curve | Guide | Residuals | Regions | Boundary | Surface


@dataclass(frozen=True, slots=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Matrix:
    """A confusion matrix of the scene's classes: `counts[actual, predicted]`."""

    counts: NDArray[Any]
    title: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Bars:
    """A named horizontal bar for each value, which may be negative."""

    names: Sequence[str]
    values: Numbers
    title: str = ""
    inks: Sequence[Ink] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    """One picture. The key is made from the classes and the layers' labels."""

    title: str  # the finding, in a few words
    panels: Sequence[Panel | Matrix | Bars]  # the text form shows the first ones
    alt: str = ""  # the finding in a sentence; by default the title and the note
    classes: Sequence[str] = ()
    note: str = ""  # small print under the title, such as what a projection leaves out
    in_text: int = 3  # the most panels for the text form, where each makes the others narrower


@dataclass(frozen=True, slots=True, eq=False)
class Animation:
    """Scenes that play for `seconds`, rest and loop."""

    frames: Sequence[Scene]
    seconds: float = 4.0
