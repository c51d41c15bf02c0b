"""Long, regular text. The usual rules read its two ends, and NumPy then reads all of its rows.

Whatever is irregular between the ends makes NumPy fail, and the usual rules read the whole.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bot import limits
from bot.datasets.tables.arrays import Categorical, NumberColumn, numbering
from bot.datasets.tables.cells import is_plain
from bot.datasets.tables.numeric import decimal_mark
from bot.datasets.tables.table import Table, check_size
from bot.errors import UserError

_LONG = 200  # lines
_HEAD, _TAIL = 16, 4
# A text without any sign that has a meaning to one of the readers.
_SIMPLE = re.compile(r"(?:[-+]?[\w.]+(?:[-/ ][\w.]+)*)?|\?")


def read_long(text: str, read: Callable[[str], Table | None]) -> Table | None:
    """What `read` would make of the text, or None if that cannot be had quickly."""
    lines = text.rstrip("\r\n").split("\n")
    if len(lines) < _LONG:
        return None
    try:
        ends = read("\n".join(lines[:_HEAD] + lines[-_TAIL:]))
    except UserError:
        return None
    if not (ends and ends.delimiter and ends.lines[0] < _HEAD / 2 and ends.lines[-1] > _HEAD):
        return None
    # Decimal commas and thousands change how the other columns are read.
    if any("," in "".join(column) for column in ends.columns):
        return None
    first, last = ends.lines[0], ends.lines[-1] + len(lines) - _HEAD - _TAIL
    if "\r" in lines[0][:-1] or any(line.count('"') % 2 for line in lines[:first]):
        return None  # rows and lines do not match
    rows = range(first, last + 1)[: limits.ROWS + 1]
    columns = _columns(lines[first - 1 : rows[-1]], ends)
    if not columns:
        return None
    check_size(len(rows), 0)
    return replace(ends, columns=columns, lines=rows)


def _columns(body: list[str], ends: Table) -> list[Sequence[str]] | None:
    worded = [n for n, cells in enumerate(ends.columns) if not all(map(is_plain, cells))]
    texts = {n: numbering(0.0) for n in worded}
    try:
        with warnings.catch_warnings(action="ignore"):  # of empty lines, which the shape shows
            values = np.loadtxt(
                body,
                delimiter=None if ends.delimiter == " " else ends.delimiter,
                converters={n: index.__getitem__ for n, index in texts.items()},
                comments=None,
                quotechar='"',
                ndmin=2,
            )
    except (ValueError, TypeError):
        return None
    if values.shape != (len(body), len(ends.columns)) or len(texts) == len(ends.columns):
        return None
    for n, cells in enumerate(ends.columns):
        unproven = n not in texts and not decimal_mark(cells)
        if unproven and ("." in "".join(cells) or (values[:, n] > np.floor(values[:, n])).any()):
            return None  # its points may mark thousands, which only the cells as written can show
    columns: list[Sequence[str]] = [NumberColumn(column) for column in values.T]
    for n, index in texts.items():
        words = [text.strip() for text in index]
        new = set(words).difference(ends.columns[n])
        # In typed text, a word with spaces may hide a point or a remark.
        if not all(_SIMPLE.fullmatch(word) and not (ends.typed and " " in word) for word in new):
            return None
        columns[n] = Categorical(words, values[:, n].astype(np.intp))
    return columns
