"""Text with one row on each line: CSV in its dialects, Markdown, and aligned columns."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise

from bot import limits
from bot.datasets.tables.cells import is_number, is_word, split_unit
from bot.datasets.tables.sheet import from_sheet, usual_width
from bot.datasets.tables.table import FORMATS, SAMPLE, NotATable, Rows, Table, check_size
from bot.errors import UserError

_HEAD_CHARACTERS = 100_000
_ALIGNED, _SPACES = "  ", " "
# Each delimiter, the likeliest first, and the decimal mark that usually goes with it.
_DELIMITERS = {"\t": "", ";": ",", "|": "", ",": ".", _SPACES: "", _ALIGNED: ""}
_HOLDS_NUMBER = re.compile(
    r"(?:^|[\s,;|:=>(\[/])[-+−]?\.?\d[\d.]*(?:e[-+]?\d+)?(?:$|[\s,;|:=)\]/])"
)
_SYNTAX = re.compile(
    r"[(\[{][^)\]}]*$|^[^(\[{]*[)\]}]|->|=>|→|^[:=|]$|^[-*•]\s|[\w)\]]:$|\A\[.*\]\Z"
)
# A line that opens a bracket of numbers, other than an accountant's negative number.
_BRACKETED = re.compile(r"^[ \t]*(?!\([\d.]+\))[(\[{][ \t]*(?:[-\d(\[{\"'.]|$)", re.M)
_VARIABLES = re.compile(r"^\w+ *(?:=|<-) *[\w.]*[(\[]", re.M)  # one alone may be a file's title
_PAIR = re.compile(r"\([\d.]+,(?!\d{3}\b)[\d.,]+\)")  # a point, though it reads as such a number
_SWALLOWED = re.compile(r"\d[,;\t]\S*\n\S*[,;\t]-?\d")  # rows behind a stray quotation mark
_NAME = re.compile(r"[^\W\d][\w ./'-]*")
_WITH_UNIT = re.compile(
    r"(?<!\S)[^\W\d]\w* \((?:[^\W\d]|[$€£%°])[^(),]{0,20}\)(?!\S)"
)  # Age (years)
_CLASS = re.compile(r"[^\W\d]+ \d+")
# Without a space, the sign may belong to a value such as #N/A, or to a heading.
_COMMENT = re.compile(r"^[ \t]*(?:#+|%+|//)(?: (?![ ,;|\t]*[,;|])[^\r\n]*)?(?=[\r\n]|\Z)", re.M)
_ARFF = re.compile(r"^@attribute\s", re.M | re.I)


def read_grid(text: str, *, typed: bool = False) -> Table | None:
    """The table, or None if the text is not one value to a cell and one row to a line."""
    if hint := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's
        text = "\n" + text[hint.end() :]
    text = _COMMENT.sub(_unless_header, text)
    head = text[:_HEAD_CHARACTERS]
    if _ARFF.search(head):
        raise UserError(f"I do not read ARFF. Please save it as CSV. {FORMATS}")
    is_code = _BRACKETED.search(head) or len(_VARIABLES.findall(head)) > 1
    if is_code or (typed and re.search(r"[:(\[][ \t]*$", head, re.M)):
        return None
    present = [each for each in _DELIMITERS if each in head or each == ","]
    # Whatever stands in quotation marks is one value.
    masked = re.sub(r'"([^"\n]*)"', lambda match: "text" if is_word(match[1]) else match[0], head)
    scores = {each: _score(masked, each, typed) for each in present}
    delimiter = max(scores, key=scores.__getitem__)
    if not scores[delimiter][0] or ((typed or delimiter.isspace()) and _PAIR.search(head)):
        return None
    sheet: list[Sequence[str]] = []
    filled = 0
    try:
        for row in _split(text, delimiter):
            # The garbage collector passes over tuples of text, but would walk lists many times.
            sheet.append(tuple(row) if (used := any(row)) else ())
            filled += used
            if filled > limits.ROWS + SAMPLE or len(row) > limits.COLUMNS + SAMPLE:
                check_size(filled, len(row))
    except csv.Error:
        raise NotATable(f"A quotation mark on line {len(sheet) + 1} is never closed.") from None
    table = from_sheet(sheet, mark=_DELIMITERS[delimiter], typed=typed)
    aligned = any(sign in head for sign in (_ALIGNED, '"', "\t"))
    if delimiter == _SPACES and not aligned and table.header[:1] == ("",):
        counted = all(cell == str(n) for n, cell in enumerate(table.columns[0], 1))
        if not (counted or table.columns[0][0] == "0"):  # a title, not a data frame's header
            table = replace(
                table, header=(), remarks=(*table.remarks, "I skipped the title above the table.")
            )
    short = len(next(filter(any, sheet))) < len(table.columns)
    if typed and short and table.header[:1] == ("",) and delimiter not in (_SPACES, _ALIGNED):
        _check_row_names(table)
    return replace(table, delimiter=delimiter * (delimiter != _ALIGNED))


def _unless_header(comment: re.Match[str]) -> str:
    """A line such as `# x y label` or `% fat,weight` may head the numbers under it."""
    below = _COMMENT.sub("", comment.string[comment.end() : comment.end() + 200]).strip()
    heads = _HOLDS_NUMBER.search(below.partition("\n")[0])
    in_quotes = comment[0].count('"') % 2
    return comment[0] if in_quotes or (heads and not _HOLDS_NUMBER.search(comment[0])) else ""


def _check_row_names(table: Table) -> None:
    """Under `x,y`, it may be the label of `2,1,blue` that has no name, and not the 2."""
    side = table.columns[0]
    if all(map(str.isdecimal, side)) and any(int(b) - int(a) != 1 for a, b in pairwise(side)):
        raise NotATable(f"There are {len(table.header) - 1} names for {len(table.header)} columns.")


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if delimiter == _ALIGNED:
        return (re.split(r"\s{2,}|\t", line.strip()) for line in lines)
    if delimiter == _SPACES:
        lines = (line.strip().replace("\t", " ") for line in lines)
        if "(" in text and '"' not in text:
            lines = (_WITH_UNIT.sub(r'"\g<0>"', line) for line in lines)
    if delimiter == "|":
        lines = (re.sub(r"\A\s*\|(.*)\|\s*\Z", r"\1", line).replace("**", "") for line in lines)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    tidy = text.isascii() and not any(sign in text for sign in '" \t'.replace(delimiter, ""))
    return rows if tidy else map(_stripped, rows)


def _stripped(row: list[str]) -> list[str]:
    joined = "".join(row)
    if "\n" in joined and _SWALLOWED.search(joined):
        raise csv.Error
    return list(map(str.strip, row))


def _score(text: str, delimiter: str, typed: bool) -> tuple[float, bool]:
    """The share of the first rows that the delimiter cuts cleanly, and whether the top one too."""
    rows: list[list[str]] = []
    with suppress(csv.Error):  # the rows so far will do; reading the whole names the line
        rows.extend(islice(filter(any, _split(text, delimiter)), SAMPLE))
    if len(rows) < 2:
        return 0, False
    if not delimiter.isspace() or delimiter == "\t":
        rows = _without_text(rows, typed)
    width = usual_width(rows)
    full = [row for row in rows if len(row) == width]
    if width > limits.COLUMNS:
        return float(any(map(is_number, full[-1][:SAMPLE]))), False
    if width == 1:  # less likely than any other reading: 1,5 above 2,5 is two columns
        return 0.01 * (not typed and is_number(full[-1][0])), False
    start = next((n for n, row in enumerate(full) if any(map(is_number, row))), None)
    if start is None:
        return (0 if typed else 0.5 * len(full) / len(rows) * _are_values(full[1:])), False
    # Under a file's header, a column may hold any text.
    headed = start > 0 and not typed and _are_values(full[start - 1 : start])
    body = full[min(start, 1) :] if typed else full[start:]
    if not (headed or _are_values(body)) or (delimiter in (_SPACES, "|") and _are_pairs(body)):
        return 0, False
    if typed and any(len(row) != width and _HOLDS_NUMBER.search(" ".join(row)) for row in rows):
        return 0, False
    numbered = delimiter == _SPACES and all(row[0] == str(n) for n, row in enumerate(body, 1))
    return len(body) / len(rows), len(rows[0]) in (width, width - numbered)


def _without_text(rows: list[list[str]], typed: bool) -> list[list[str]]:
    """The rows without the units and names that would pass for pieces of points."""
    if typed and any(map(_HOLDS_NUMBER.search, rows[0])):
        return rows
    for row in rows:
        named = sum(not is_word(cell) for cell in row[:SAMPLE]) > 1
        for n, cell in enumerate(row[:SAMPLE]):
            if (amount := split_unit(cell)) and (named or not _HOLDS_NUMBER.search(rows[0][0])):
                row[n] = amount[0]
            elif named and _NAME.fullmatch(cell[:200]):
                row[n] = "text"
    return rows


def _are_values(rows: Rows) -> bool:
    """Whether each cell is one value, and not a piece of a point in another notation."""
    cells = {row[0] for row in rows}
    cells |= {cell for cell in {c for row in rows for c in row[1:]} if not _CLASS.fullmatch(cell)}
    return not any(
        _SYNTAX.search(cell[:200]) or _HOLDS_NUMBER.search(cell[:200]) or cell[-1] in ",;"
        for cell in filter(is_word, cells)
    )


def _are_pairs(rows: Rows) -> bool:
    """Whether every row is like `2,1 blue`, where the comma is no decimal comma."""
    return {tuple("," in cell for cell in row) for row in rows} in (
        {(True, False)},
        {(False, True)},
    )
