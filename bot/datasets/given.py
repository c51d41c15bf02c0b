"""The things that can hold data, as plain values that a worker can be handed."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from bot.datasets import sets
from bot.datasets.board import Board, Point, to_points
from bot.datasets.classes import Continuous
from bot.datasets.columns import Choice, to_dataset
from bot.datasets.dataset import Dataset, Origin, Task
from bot.datasets.files import check_bytes, read_file
from bot.datasets.tables.table import Table
from bot.datasets.tables.transposed import transpose_if_needed
from bot.datasets.typed.points import read_points
from bot.errors import UserError
from bot.text import quote

_QUICK_CHARACTERS = 1_000


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    source: str = "your points"


@dataclass(frozen=True, slots=True)
class File:
    source: str
    content: bytes | Path = field(repr=False)  # a path only for a file that a mentor put in place


Given = Text | File | sets.BuiltIn | Board


def is_quick(given: Given) -> bool:
    """Whether reading it takes less time than handing it to a worker."""
    if isinstance(given, Text):
        return len(given.text) <= _QUICK_CHARACTERS
    return not isinstance(given, File)


def table_of(given: Text | File | sets.BuiltIn, task: Task = Task.CLASSIFY) -> Table:
    if isinstance(given, Text):
        return read_points(given.text, task)
    if isinstance(given, sets.BuiltIn):
        return given.table()
    return transpose_if_needed(read_file(given.source, _content(given), task), task)


def _content(file: File) -> bytes:
    if isinstance(file.content, bytes):
        return file.content
    try:
        check_bytes(file.source, file.content.stat().st_size)
        return file.content.read_bytes()
    except OSError as error:
        raise UserError(f"I cannot open the set {quote(file.source)}: {error.strerror}.") from None


def dataset_of(given: Given, choice: Choice) -> Dataset:
    if isinstance(given, Board):
        return given.dataset(choice)
    if isinstance(given, sets.BuiltIn):
        return sets.load(given, choice)
    origin = Origin.TYPED if isinstance(given, Text) else Origin.FILE
    return to_dataset(table_of(given, choice.task), choice, origin, given.source)


def classes_or_amounts(given: Given, choice: Choice) -> Dataset:
    """For classification, unless the label turns out to be an amount."""
    try:
        return dataset_of(given, choice)
    except Continuous:
        return dataset_of(given, replace(choice, task=Task.REGRESS))


def points_of(
    given: Text | File | sets.BuiltIn, choice: Choice
) -> tuple[list[Point], tuple[str, ...]]:
    if isinstance(given, sets.BuiltIn):
        choice = given.complete(choice)
    return to_points(table_of(given), choice)
