"""Numbers ready for a model, with all that a reply needs to say about them."""

import io
import json
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from bot.text import count, listing


class Task(StrEnum):
    CLASSIFY = "classify"
    REGRESS = "regress"
    CLUSTER = "cluster"


class Origin(StrEnum):
    TYPED = "typed"
    FILE = "file"
    SET = "set"
    BOARD = "board"


@dataclass(frozen=True, slots=True)
class Column:
    """A feature as the user knows it. A text column has `levels`; the first is the baseline."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """What it is in `Dataset.x`: itself, or a 0-or-1 indicator for each further level."""
        return tuple(f"{self.name}={level}" for level in self.levels[1:]) or (self.name,)

    def encode(self, values: NDArray[Any]) -> NDArray[Any]:
        """A column for each of `names`, from the points' numbers or the indices of their levels."""
        values = values[:, None]
        return values == np.arange(1, len(self.names) + 1) if self.levels else values


@dataclass(frozen=True, slots=True, eq=False)
class Dataset:
    x: NDArray[np.float64] = field(repr=False)  # (points, len(names)), all finite
    y: NDArray[np.float64] = field(repr=False)  # (points,): a class's index, a target, or zeros
    columns: tuple[Column, ...]
    task: Task = Task.CLASSIFY
    classes: tuple[str, ...] = ()  # of two, the second is the positive one
    label: str = ""  # the name of the predicted column, where it has one
    origin: Origin = Origin.TYPED
    source: str = "your points"  # to follow "from": "the board", "spam (made up)", "iris.csv"
    remarks: tuple[str, ...] = ()  # sentences that the reply must carry, such as what was left out

    def __len__(self) -> int:
        return len(self.x)

    @property
    def names(self) -> tuple[str, ...]:
        """One for each column of `x`."""
        return tuple(name for column in self.columns for name in column.names)

    @property
    def labels(self) -> NDArray[np.intp]:
        """Each point's index into `classes`."""
        return self.y.astype(np.intp)

    @property
    def sizes(self) -> list[int]:
        """The number of points in each class."""
        return [int(n) for n in np.bincount(self.labels, minlength=len(self.classes))]

    def summary(self) -> str:
        """8 points from flowers, 2 features (length and width), 2 classes (blue: 4, red: 4)."""
        names = listing((column.name for column in self.columns), most=5)
        points = count(len(self), "point")
        parts = [
            f"your {points}" if self.source == "your points" else f"{points} from {self.source}",
            f"{count(len(self.columns), 'feature')} ({names})",
        ]
        if self.classes:
            sizes = (f"{name}: {n:,}" for name, n in zip(self.classes, self.sizes, strict=True))
            shown = ", ".join(sizes) if len(self.classes) <= 5 else listing(self.classes, most=5)
            of = f" of {self.label}" if self.label else ""
            parts.append(f"{count(len(self.classes), 'class')}{of} ({shown})")
        elif self.label:
            parts.append(f"predicting {self.label}")
        return ", ".join(parts)

    def to_bytes(self) -> bytes:
        """The stored form: a line of JSON, then `x` and `y` in NumPy's `.npy` format."""
        x, unit = _compact(self.x)
        about = {
            "unit": unit,
            "columns": [[column.name, column.levels] for column in self.columns],
            "task": self.task,
            "classes": self.classes,
            "label": self.label,
            "origin": self.origin,
            "source": self.source,
            "remarks": self.remarks,
        }
        stored = io.BytesIO()
        stored.write(json.dumps(about).encode() + b"\n")
        np.save(stored, x, allow_pickle=False)
        np.save(stored, self.y, allow_pickle=False)
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        stored = io.BytesIO(data)
        about = json.loads(stored.readline())
        return cls(
            x=np.load(stored) / float(about.get("unit", 1)),
            y=np.load(stored),
            columns=tuple(Column(name, tuple(levels)) for name, levels in about["columns"]),
            task=Task(about["task"]),
            classes=tuple(about["classes"]),
            label=about["label"],
            origin=Origin(about["origin"]),
            source=about["source"],
            remarks=tuple(about["remarks"]),
        )


def _compact(x: NDArray[np.float64]) -> tuple[NDArray[Any], int]:
    """Much data as small whole numbers and their divisor, where that loses nothing.

    Everyone waits while the database is written, and a file with many cells has few digits in each.
    """
    for unit in (10**digits for digits in range(7 if x.size > 100_000 else 0)):
        if (np.rint(x[:100] * unit) / unit == x[:100]).all():
            whole = np.rint(x * unit)
            largest = max(whole.max(), -whole.min())
            if largest < 2**31 and (whole / unit == x).all():
                return whole.astype(np.min_scalar_type(-int(largest) - 1)), unit
    return x, 1
