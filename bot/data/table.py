"""Rows and columns of text, which every reader gives, and how a sheet's rows become them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice

from bot import limits
from bot.data.cells import is_missing, is_number, is_word
from bot.errors import UserError
from bot.text import clean, count, lossless, quote

Rows = Sequence[Sequence[str]]

FORMATS = "I read CSV, TSV, columns of text, xlsx and JSON rows."
SAMPLE = 60  # rows that are enough to see a table's shape
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average|avg):?", re.I)
_UNITS = re.compile(r"[(\[].*[)\]]|[-%]?|°[CF]|[kmc]?m|k?g|s|h|years|units?")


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


def usual_width(rows: Rows) -> int:
    """The commonest length among the rows that hold a number; of equals, the later."""
    body = [row for row in rows if any(map(is_number, row[: limits.COLUMNS]))] or rows
    return Counter(map(len, reversed(body))).most_common(1)[0][0]


def from_sheet(sheet: Rows, *, mark: str = "", typed: bool = False) -> Table:
    """Find the table among a sheet's titles, header, empty rows and closing notes."""
    lines = [
        n
        for n, row in enumerate(sheet, 1)
        if any(row) and not (row[0][:1] in "#-:=+" and _is_comment(row))
    ]
    rows = [sheet[n - 1] for n in lines]
    if not rows:
        raise UserError("I found no rows in that.")
    check_size(len(rows) - SAMPLE, len(rows[len(rows) // 2]))
    shape = _Shape(rows[:SAMPLE])
    start = next((n for n, row in enumerate(rows[:SAMPLE]) if shape.is_data(row)), 0)
    header, titles, start = shape.top(rows, start)
    end = len(rows)
    while end - 1 > start and shape.is_note(rows[end - 1], rows[start : min(end - 1, SAMPLE)]):
        end -= 1
    remarks = [f"I skipped {_told(titles)} above the table."] if titles else []
    remarks += [f"I skipped {_told(rows[end:])} below the table."] if rows[end:] else []
    width = max(shape.width, len(header))
    check_size(end - start, width)
    body = [
        row if len(row) == width else _fitted(row, width, line, pad=bool(header) and not typed)
        for row, line in zip(rows[start:end], lines[start:end], strict=True)
    ]
    names = tuple(header) + ("",) * (width - len(header)) if header else ()
    cells = list(chain.from_iterable(body))
    columns = [cells[n::width] for n in range(width)]
    return Table(columns, names, None, mark, typed, lines[start:end], tuple(remarks))


def _is_comment(row: Sequence[str]) -> bool:
    """A line such as `# made by hand`, or the rule under a header."""
    if row[0].startswith("#") and not any(row[1:]):
        return True
    return row[0][:2] in ("--", ":-", "==", "+-") and not "".join(row).strip("-:=+ ")


def _told(rows: Rows) -> str:
    first = quote(" ".join(rows[0]), 30)
    return first if len(rows) == 1 else f"{first} and {count(len(rows) - 1, 'more line')}"


def _fitted(row: Sequence[str], width: int, line: int, *, pad: bool) -> Sequence[str]:
    if any(row[width:]) or (len(row) < width and not pad and any(map(is_number, row))):
        raise UserError(
            f"Line {line} ({quote(', '.join(row))}) has {count(len(row), 'value')} and the others "
            f"have {width}."
        )
    return [*row, *[""] * width][:width]


class _Shape:
    """What a table's first rows show: how wide it is, and which columns hold numbers."""

    def __init__(self, sample: Rows) -> None:
        self.width = usual_width(sample)
        full = [row for row in sample if len(row) == self.width]
        self.used = [n for n in range(self.width) if any(row[n] for row in full)]
        body = [row for row in full if any(map(is_number, row))][:20]
        self.numeric = [
            n
            for n in self.used
            if sum(is_number(row[n]) for row in body) > sum(is_word(row[n]) for row in body)
        ]

    def _counts(self, row: Sequence[str]) -> tuple[int, int]:
        """How many numbers and words it has where numbers belong."""
        cells = [row[n] for n in self.numeric if n < len(row)]
        return sum(map(is_number, cells)), sum(map(is_word, cells))

    def _is_full(self, row: Sequence[str]) -> bool:
        return sum(map(bool, row)) * 2 > len(self.used)

    def is_data(self, row: Sequence[str]) -> bool:
        found, words = self._counts(row)
        if words and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in filter(is_number, row)):
            return False  # years as the names of columns
        return self._is_full(row) and (found > words or not self.numeric)

    def is_note(self, row: Sequence[str], above: Rows) -> bool:
        opening, first = next(filter(None, row)), above[0]
        if _TOTAL.fullmatch(opening) and opening != next(filter(None, first)):
            return not is_word(first[0]) or opening.lower().startswith(("total", "grand"))
        at = row.index(opening)
        if any(opening in other[at : at + 1] for other in above):
            return False  # a value of its column, in a row that lacks the others
        alone = sum(map(bool, row)) == 1 < len(self.used)
        return is_word(opening) and (alone or (len(row) != self.width and not self.is_data(row)))

    def top(self, rows: Rows, start: int) -> tuple[list[str], Rows, int]:
        """The header, the titles above it, and the first row of data."""
        if start + 1 < len(rows) and self._only_seems_data(rows[start], rows[start + 1 : SAMPLE]):
            start += 1
        at = start - 1
        # Rows that lack all their numbers may stand between the header and the first full one.
        while at >= 0 and self.numeric and self._lacks_numbers(rows[at]):
            at, start = at - 1, start - 1
        if at > 0 and all(map(_UNITS.fullmatch, rows[at])) and self._is_header(rows[at - 1]):
            at -= 1
        if at < 0 or not self._is_header(rows[at]):
            return [], rows[:start], start
        header = [" ".join(clean(cell).lstrip("#").split())[:60] for cell in rows[at]]
        if len(header) > self.width and not header[0]:
            header = header[1:]  # "# x y label", as NumPy writes it
        if len(header) == self.width - 1 and rows[start][-1]:
            side = {row[0] for row in rows[start:] if row[0].isdigit() or not is_number(row[0])}
            if len(side) < len(rows) - start:
                return [], rows[:start], start
            header = ["", *header]  # R and pandas give the rows' names no heading
        return header, rows[:at], start

    def _lacks_numbers(self, row: Sequence[str]) -> bool:
        return len(row) == self.width and (
            not self._counts(row)[1] and sum(map(bool, row)) > is_word(next(filter(None, row)))
        )

    def _is_header(self, row: Sequence[str]) -> bool:
        named = sum(map(bool, row))
        extra = len(row) - self.width - row[0].startswith("#")
        fits = extra in (-1, 0) or (extra > 0 and not any(row[self.width :]))
        return (
            fits
            and named >= len(self.used) - max(1, len(self.used) // 3)
            and (named > 1 or self.width == 1 or not row[0])
        )

    def _only_seems_data(self, row: Sequence[str], below: Rows) -> bool:
        """A header of words above words, or pandas' 0, 1, 2 above fractions."""
        if not self.numeric:
            others = (other for other in below if len(other) == len(row))
            return not any(a == b for other in others for a, b in zip(row, other, strict=True))
        given = [cell for cell in row if not is_missing(cell) and is_number(cell)]
        if len(given) < 2 or given != [str(n) for n in range(len(given))]:
            return False
        first = row.index("0")
        fractions = all("." in "".join(other[first : first + 1]) for other in islice(below, 5))
        return not row[0] or (fractions and len(below) >= 10)
