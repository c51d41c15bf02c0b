"""Rows and columns of text, which every reader gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot import limits
from bot.errors import UserError
from bot.text import lossless

Rows = Sequence[Sequence[str]]

FORMATS = "I read CSV, TSV, columns of text, xlsx and JSON rows."
SAMPLE = 60  # rows that are enough to see a table's shape


class NotATable(UserError):
    """The lines are no table, though they may be points in another notation."""


@dataclass(frozen=True, slots=True)
class Table:
    columns: Rows
    header: tuple[str, ...] = ()
    label: int | None = None  # the column that an arrow, `y=` or the like marked as the label
    mark: str = ""  # the decimal mark to assume where the cells prove none
    typed: bool = False  # a slip in typed points is refused; a file's bad rows are left out
    lines: Sequence[int] = ()  # each row's line in its file
    remarks: tuple[str, ...] = ()
    line_word: str = "line "
    delimiter: str = ""  # where one sign parts the cells of each line

    def __len__(self) -> int:
        return len(self.columns[0])

    def place(self, row: int) -> str:
        """How its author would find a row."""
        if self.lines and not self.typed:
            return f"{self.line_word}{self.lines[row]}"
        return f"{'point' if self.typed else 'row'} {row + 1}"


def check_size(rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise UserError(f"That is more than my limit of {limits.ROWS:,} rows.")
    if columns > limits.COLUMNS:
        raise UserError(f"That has {columns:,} columns, and my limit is {limits.COLUMNS}.")


def as_cell(value: object) -> str:
    """A workbook's or a JSON file's value, as it would stand in a CSV file."""
    if isinstance(value, float):
        return lossless(value)
    return "" if value is None else str(value).strip()
