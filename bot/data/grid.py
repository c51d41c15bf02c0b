"""Text with one row on each line: CSV in its dialects, Markdown, and aligned columns."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot import limits
from bot.data.cells import is_date, is_number, is_word
from bot.data.table import SAMPLE, Rows, Table, check_size, from_sheet, usual_width
from bot.errors import UserError

_ALIGNED, _SPACES = "  ", " "
# Each delimiter, the likeliest first, and the decimal mark that usually goes with it.
_DELIMITERS = {"\t": "", ";": ",", "|": "", ",": ".", _SPACES: "", _ALIGNED: ""}
_HOLDS_NUMBER = re.compile(r"(?:^|[\s,;|:=>(\[/])[-+−]?\.?\d[\d.]*(?:$|[\s,;|:=)\]/])")
_SYNTAX = re.compile(r"[(\[{][^)\]}]*$|^[^(\[{]*[)\]}]|->|=>|→|^[:=]$|^[-*•]\s|\w:$")
_CLASS = re.compile(r"[^\W\d]+ \d+")


def read_grid(text: str, *, typed: bool = False) -> Table | None:
    """The table, or None if the text is not one value to a cell and one row to a line."""
    if hint := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's
        text = "\n" + text[hint.end() :]
    scores = {each: _score(text, each, typed) for each in _DELIMITERS}
    delimiter = max(scores, key=scores.__getitem__)
    if not scores[delimiter][0]:
        return None
    sheet = []
    filled = 0
    try:
        for row in _split(text, delimiter):
            sheet.append(row if any(row) else [])
            filled += any(row)
            if filled > limits.ROWS + SAMPLE:
                check_size(filled, 0)
    except csv.Error:
        raise UserError(f"A quotation mark on line {len(sheet) + 1} is never closed.") from None
    return from_sheet(sheet, mark=_DELIMITERS[delimiter], typed=typed)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if delimiter == _ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if delimiter == _SPACES:
        lines = (line.strip().replace("\t", " ") for line in lines)
    if delimiter == "|":
        lines = (re.sub(r"\A\s*\|(.*)\|\s*\Z", r"\1", line).replace("**", "") for line in lines)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return (_stripped(row) for row in rows)


def _stripped(row: list[str]) -> list[str]:
    cells = list(map(str.strip, row))
    if any(cell.count("\n") > 20 or _swallowed(cell, len(row)) for cell in cells if "\n" in cell):
        raise csv.Error
    return cells


def _swallowed(cell: str, width: int) -> bool:
    """Whether a cell of several lines is really rows, behind a stray quotation mark."""
    return bool(re.search(r"\n.*\d[,;\t]|\n.*[,;\t]\d", cell))


def _score(text: str, delimiter: str, typed: bool) -> tuple[float, bool]:
    """The share of the first rows that the delimiter cuts cleanly, and whether the top one too."""
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the rows so far will do; reading the whole names the line
        rows.extend(islice(filter(any, _split(text[:200_000], delimiter)), SAMPLE))
    if len(rows) < 2:
        return 0, False
    width = usual_width([row[: limits.COLUMNS + 1] for row in rows])
    check_size(0, len(rows[1]) if width > limits.COLUMNS and _is_grid(rows[1:2], False) else 0)
    full = [row for row in rows if len(row) == width]
    headed = len(full) > 1 and not any(map(is_number, full[0])) and _is_grid(full[:1], False)
    if width == 1 and (typed or not all(map(is_number, full[-1]))):
        return 0, False
    headed = headed and not typed
    if not _is_grid(full[headed:] if typed is False else _body(full), headed):
        return 0, False
    if typed and any(len(row) != width and _HOLDS_NUMBER.search(" ".join(row)) for row in rows):
        return 0, False
    # One column of 1,5 and 2,5 is less likely than two columns.
    return (len(_body(full)) / len(rows) if width > 1 else 0.01), len(rows[0]) == width


def _body(rows: Rows) -> Rows:
    return [row for row in rows if any(map(is_number, row))] or rows


def _is_grid(rows: Rows, headed: bool) -> bool:
    """Whether each cell is one value. Under a header, a column may hold any text."""
    if headed:
        return any(is_number(cell) for row in rows for cell in row) or _is_grid(rows, False)
    for row in rows:
        for place, cell in enumerate(row):
            if not is_word(cell) or is_date(cell) or (place and _CLASS.fullmatch(cell)):
                continue
            if _SYNTAX.search(cell) or _HOLDS_NUMBER.search(cell) or cell[-1] in ",;":
                return False
    return True
