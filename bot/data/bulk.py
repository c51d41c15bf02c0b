"""Long, regular text. The usual rules read its two ends, and NumPy then reads all of its rows.

Whatever is irregular between the ends makes NumPy fail, and the usual rules read the whole.
"""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from bot import limits
from bot.data.cells import is_plain
from bot.data.numeric import decimal_mark
from bot.data.packed import Coded, Numbers, numbering
from bot.data.table import Table, check_size
from bot.errors import UserError

LONG = 200  # lines
_HEAD, _TAIL = 16, 4
_PIECE = 2**15  # characters that are cut into lines at a time
# A text without any sign that has a meaning to one of the readers.
_SIMPLE = re.compile(r"(?:[-+]?[\w.]+(?:[-/ ][\w.]+)*)?|\?")


def read_long(text: str, read: Callable[[str], Table | None]) -> Table | None:
    """What `read` would make of the text, or None if that cannot be had quickly."""
    if (size := text.count("\n")) < LONG:
        return None
    head = list(islice(_lines(text), _HEAD))
    filled = text[-_PIECE:].rstrip("\r\n")
    size += 1 - text[-_PIECE:].count("\n", len(filled))
    tail = filled.rsplit("\n", _TAIL)[1:]
    if size < LONG or len(tail) < _TAIL:
        return None
    try:
        ends = read("\n".join(head + tail))
    except UserError:
        return None
    if not (ends and ends.delimiter and ends.lines[0] < _HEAD / 2 and ends.lines[-1] > _HEAD):
        return None
    # Decimal commas and thousands change how the other columns are read.
    if any("," in "".join(column) for column in ends.columns):
        return None
    first, last = ends.lines[0], ends.lines[-1] + size - _HEAD - _TAIL
    if "\r" in head[0][:-1] or any(line.count('"') % 2 for line in head[:first]):
        return None  # rows and lines do not match
    lines = range(first, last + 1)[: limits.ROWS + 1]
    columns = _columns(islice(_lines(text), first - 1, lines[-1]), len(lines), ends)
    if not columns:
        return None
    check_size(len(lines), 0)
    return replace(ends, columns=columns, lines=lines)


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, as all of its lines at once would take twice the memory of the text."""

    def pieces() -> Iterator[list[str]]:
        start = 0
        while (end := text.find("\n", start + _PIECE)) >= 0:
            yield text[start:end].split("\n")
            start = end + 1
        yield text[start:].split("\n")

    return chain.from_iterable(pieces())


def _columns(body: Iterable[str], rows: int, ends: Table) -> list[Sequence[str]] | None:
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
                max_rows=rows,  # so that the array need not grow
            )
    except (ValueError, TypeError):
        return None
    if values.shape != (rows, len(ends.columns)) or len(texts) == len(ends.columns):
        return None
    for n, cells in enumerate(ends.columns):
        unproven = n not in texts and not decimal_mark(cells)
        if unproven and ("." in "".join(cells) or (values[:, n] > np.floor(values[:, n])).any()):
            return None  # its points may mark thousands, which only the cells as written can show
    columns: list[Sequence[str]] = [Numbers(column) for column in values.T]
    for n, index in texts.items():
        words = [text.strip() for text in index]
        new = set(words).difference(ends.columns[n])
        # In typed text, a word with spaces may hide a point or a remark.
        if not all(_SIMPLE.fullmatch(word) and not (ends.typed and " " in word) for word in new):
            return None
        columns[n] = Coded(words, values[:, n].astype(np.intp))
    return columns
