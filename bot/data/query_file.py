"""A file of new points, for a model that already knows its columns."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.data.cells import numbers
from bot.data.dataset import Column
from bot.data.given import File, table_of
from bot.data.table import Table
from bot.errors import UserError
from bot.text import count, listing, quote


def read_query_file(columns: Sequence[Column], file: File) -> NDArray[np.float64]:
    """Rows of features. A header picks the columns by name; without one they go by position."""
    table = table_of(file)
    header = [name.casefold() for name in table.header]
    names = [column.name.casefold() for column in columns]
    if set(names) <= set(header):
        cells = [table.columns[header.index(name)] for name in names]
    elif len(table.columns) == len(columns) and not set(names) & set(header):
        cells = list(table.columns)
    else:
        has = listing(table.header, most=8) or count(len(table.columns), "column")
        takes = listing((column.name for column in columns), most=8)
        raise UserError(f"{quote(file.source)} has {has}, and this model takes {takes}.")
    return np.hstack([_encode(table, *pair) for pair in zip(columns, cells, strict=True)])


def _encode(table: Table, column: Column, cells: Sequence[str]) -> NDArray[np.float64]:
    levels = {level.casefold(): index for index, level in enumerate(column.levels)}
    if levels:
        values = np.array([levels.get(cell.casefold(), np.nan) for cell in cells], float)
    else:
        values = numbers(cells, table.mark)
    for row in np.flatnonzero(~np.isfinite(values))[:1].tolist():
        wanted = listing(column.levels, "or", most=8) or "a number"
        raise UserError(
            f"{column.name} is {wanted}, but {table.place(row)} has {quote(cells[row])}."
        )
    if levels:
        return np.asarray(values[:, None] == np.arange(1, len(column.names) + 1), float)
    return values[:, None]
