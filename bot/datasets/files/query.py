"""A file of new points, for a model that already knows its columns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bot import limits
from bot.datasets.dataset import Column
from bot.datasets.fields import Field, check_numbers, find, label_key, read_fields, words_of
from bot.datasets.given import File, table_of
from bot.datasets.tables.cells import is_missing
from bot.datasets.tables.table import Table
from bot.errors import UserError
from bot.text import count, listing, quote


@dataclass(frozen=True, slots=True)
class Query:
    """New points. With the rows in `unanswered` put back among them, they are the file's rows."""

    points: NDArray[np.float64]
    unanswered: Mapping[int, str] = field(default_factory=dict)  # why, by row from 0
    remarks: tuple[str, ...] = ()


def read_query_file(columns: Sequence[Column], file: File) -> Query:
    table = table_of(file)
    pairs = list(zip(columns, _match(columns, table, file.source), strict=True))
    units = check_numbers([given for column, given in pairs if not column.levels])
    values = [_values(*pair) for pair in pairs]
    rows, unanswered = _rows(table)
    for (column, given), numbers in zip(pairs, values, strict=True):
        for row in np.flatnonzero(np.isnan(numbers)).tolist():
            fault = _fault(column, given.cells[row])
            unanswered.setdefault(rows[row], f"{table.place(row)} has {fault}")
    complete = ~np.isnan(values).any(axis=0)
    if not complete.any():
        raise UserError(f"No row is complete: {listing(unanswered.values(), most=3)}.")
    renamed = [
        f"{given.name} for {column.name}"
        for column, given in pairs
        if given.name and words_of(given.name) != words_of(column.name)
    ]
    remarks = (f"I took {listing(renamed, most=4)}.",) if renamed else ()
    x = np.hstack([*map(Column.encode, columns, values)], dtype=float)
    return Query(x[complete], dict(sorted(unanswered.items())), (*table.remarks, *remarks, *units))


def _match(columns: Sequence[Column], table: Table, source: str) -> list[Field]:
    """The file's column for each of the model's: by name, or by position if no name matches."""
    fields = read_fields(table, categories=False)
    named = []
    for column in columns if table.header else ():
        with suppress(UserError):
            named.append(find(fields, column.name))
    if len(set(named)) == len(columns):
        return named
    if table.header and len(fields) > len(columns):
        fields = [each for each in fields if not each.why_unfit(headed=True)]
    if not named and len(fields) == len(columns):
        return fields
    has = listing(filter(None, table.header), most=8) or count(len(table.columns), "column")
    takes = listing((column.name for column in columns), most=8)
    raise UserError(f"{quote(source)} has {has}, and this model takes {takes}.")


def _rows(table: Table) -> tuple[list[int], dict[int, str]]:
    """Each point's row, and the empty rows among them. A double-spaced file has no empty rows."""
    lines = table.lines
    if not lines or (len(lines) > 2 and np.diff(lines).min() > 1):
        return list(range(len(table))), {}
    empty = set(range(lines[0], lines[-1])).difference(lines)
    rows = [line - lines[0] for line in lines]
    return rows, {line - lines[0]: f"line {line} has no values" for line in empty}


def _values(column: Column, given: Field) -> NDArray[np.float64]:
    """Each row's number or the index of its level; NaN if it has none that the model takes."""
    if not column.levels:
        return np.where(np.abs(given.values) <= limits.LARGEST_NUMBER, given.values, np.nan)
    levels = {label_key(level): float(index) for index, level in enumerate(column.levels)}
    pairs = zip(map(label_key, given.cells), map(label_key, given.words), strict=True)
    return np.array([levels.get(cell, levels.get(word, np.nan)) for cell, word in pairs])


def _fault(column: Column, cell: str) -> str:
    if is_missing(cell):
        return f"no {column.name}"
    wanted = listing(column.levels, "or", most=8) or f"a number up to {limits.LARGEST_NUMBER:g}"
    return f"{quote(cell, 25)} for {column.name}, which takes {wanted}"
