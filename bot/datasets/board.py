"""A room's shared points."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from bot import limits
from bot.datasets.classes import are_amounts
from bot.datasets.columns import Choice, select, to_dataset
from bot.datasets.dataset import Dataset, Origin
from bot.datasets.fields import Field
from bot.datasets.label import option
from bot.datasets.tables.arrays import NumberColumn
from bot.datasets.tables.table import Table
from bot.datasets.tuning import Tuning
from bot.errors import UserError
from bot.text import code, count, listing, vector


@dataclass(frozen=True, slots=True)
class Point:
    x: tuple[float, ...]
    label: str
    names: tuple[str, ...] = ()  # of the features and then the label, if it came with any
    id: int = 0  # as users see it: #3
    person: str = ""
    at: float = 0.0

    def __str__(self) -> str:
        return f"{vector(self.x)} {self.label}"


@dataclass(frozen=True, slots=True)
class Board:
    points: tuple[Point, ...] = ()
    locked: bool = False
    tuning: Tuning = field(default_factory=Tuning)

    @property
    def header(self) -> tuple[str, ...]:
        return next((point.names for point in self.points if point.names), ())

    @property
    def names(self) -> tuple[str, ...]:
        """The features' names."""
        width = len(self.points[0].x) if self.points else 0
        return self.header[:-1] or (("x",) if width == 1 else _numbered(width))

    @property
    def label(self) -> str:
        return self.header[-1] if self.header else ""

    def dataset(self, choice: Choice) -> Dataset:
        if not self.points:
            raise UserError(
                f"The board is empty. Put points on it with {code('!add 2 1 blue')}, or name a "
                f"set, as in {code('!train flowers')}."
            )
        x = np.array([point.x for point in self.points])
        columns = [*map(NumberColumn, x.T), [point.label for point in self.points]]
        header = (*self.names, self.label)
        ids = [point.id for point in self.points]
        table = Table(columns, header, len(header) - 1, ".", lines=ids, line_word="point #")
        return to_dataset(table, choice, Origin.BOARD, "the board")

    def check_fit(self, new: Sequence[Point]) -> None:
        """Refuse points that cannot stand beside those already here."""
        _check_size(len(self.points) + len(new), len(new[0].x))
        if not self.points:
            return
        names = listing(self.names, most=5)
        if len(new[0].x) != len(self.names):
            raise UserError(
                f"The board's points have {count(len(self.names), 'number')} ({names}) and a "
                f"label, but {new[0]} has {len(new[0].x)}. Nothing was changed."
            )
        given = new[0].names[:-1]
        if given and self.header and [n.lower() for n in given] != [n.lower() for n in self.names]:
            raise UserError(
                f"The board holds {names}, not {listing(given, most=5)}. {code('!clear')} it "
                "first. Nothing was changed."
            )


def _numbered(width: int) -> tuple[str, ...]:
    return tuple(f"x{n + 1}" for n in range(width))


def _check_size(points: int, features: int) -> None:
    if points > limits.BOARD_POINTS or features > limits.BOARD_FEATURES:
        raise UserError(
            f"A board holds up to {limits.BOARD_POINTS:,} points of {limits.BOARD_FEATURES} "
            f"features. Give bigger data straight to {code('!train')}."
        )


def _check_labelled(target: Field) -> None:
    """`(1, 2) (3, 4) (5, 6) (7, 8)` may be points whose labels were forgotten."""
    if len(target.cells) > 3 and are_amounts(target.levels, len(target.cells)):
        raise UserError(
            f"Do those points lack their labels? They end in {listing(target.levels, most=3)}, "
            f"which look like amounts. If those are for {code('!regress')}, send that again with "
            f"{option('label', target)}. Nothing was changed."
        )


def to_points(table: Table, choice: Choice) -> tuple[list[Point], tuple[str, ...]]:
    """A table as points for a board, and the remarks on how it was read."""
    chosen = select(table, choice, numbers_only=True)
    target = chosen.target
    assert target  # only clustering has none
    _check_size(*chosen.x.shape)
    if table.typed and not (table.header or choice.label) and table.label is None:
        _check_labelled(target)
    names = (*(column.name for column in chosen.columns), target.name)
    if not table.header or names[:-1] in (("x",), _numbered(len(names) - 1)):
        names = ()
    pairs = zip(chosen.x.tolist(), target.words.only(chosen.rows), strict=True)
    return [Point(tuple(x), label, names) for x, label in pairs], chosen.remarks
