"""How to find the table among a sheet's titles, header, empty rows and closing notes."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

from bot import limits
from bot.datasets.tables.cells import is_missing, is_number, is_word, value_of
from bot.datasets.tables.table import SAMPLE, NotATable, Rows, Table, check_size
from bot.errors import UserError
from bot.text import clean, count, quote

_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum|mean|average|avg):?", re.I)
# What stands in a row of units or types.
_NO_NAME = re.compile(
    r"[(\[<].*[)\]>]|\W*|in .*|.*[$€£°/].{0,4}|[kmcµ]?(?:m[23²³]?|g|s|l|w|wh|pa|hz|cal)|h|cc|b?hp"
    r"|mp[gh]|[br]pm|(?:sq\.? ?)?(?:ft|feet|m)|usd|eur|gbp|inr|percent|count|inches|(?:unit|year|yr"
    r"|month|week|day|hour|hr|min|minute|sec|second|lb|pound|met[er]+|mile|degree|dollar|euro)s?"
    r"|[iuf](?:8|16|32|64)|(?:u?int|float)\d*|str|string|text|object|bool|boolean|integer|double"
    r"|real|num|number|numeric|continuous|discrete",
    re.I,
)


def usual_width(rows: Rows) -> int:
    """The commonest length among the rows that hold a number; of equals, the later."""
    body = [row for row in rows if any(map(is_number, row[: limits.COLUMNS]))] or rows
    return Counter(map(len, reversed(body))).most_common(1)[0][0]


def from_sheet(sheet: Rows, *, mark: str = "", typed: bool = False) -> Table:
    lines = [
        n
        for n, row in enumerate(sheet, 1)
        if any(row) and not (row[0][:1] in "#-:=+" and _is_comment(row))
    ]
    rows = [sheet[n - 1] for n in lines]
    if not rows:
        raise NotATable("I found no rows in that.")
    check_size(len(rows) - SAMPLE, len(rows[len(rows) // 2]))
    shape = _TableShape(rows[:SAMPLE])
    start = next((n for n, row in enumerate(rows[:SAMPLE]) if shape.is_data(row)), 0)
    header, titles, start = shape.top(rows, lines, start, typed)
    end = len(rows)
    while end - 1 > start and shape.is_note(rows[end - 1], rows[start : min(end - 1, SAMPLE)]):
        end -= 1
    remarks = [f"I skipped {_describe(titles)} above the table."] if titles else []
    remarks += [f"I skipped {_describe(rows[end:])} below the table."] if rows[end:] else []
    width = max(shape.width, len(header))
    check_size(end - start, width)
    body = [
        row if len(row) == width else _to_width(row, width, line, pad=bool(header) and not typed)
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


def _describe(rows: Rows) -> str:
    first = quote(" ".join(rows[0]), 30)
    return first if len(rows) == 1 else f"{first} and {count(len(rows) - 1, 'more line')}"


def _to_width(row: Sequence[str], width: int, line: int, *, pad: bool) -> Sequence[str]:
    if any(row[width:]) or (len(row) < width and not pad and any(map(is_number, row))):
        raise NotATable(
            f"Line {line} ({quote(', '.join(row))}) has {count(len(row), 'value')} and the others "
            f"have {width}."
        )
    return [*row, *[""] * width][:width]


class _TableShape:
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
        numbers, words = self._counts(row)
        if words and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in filter(is_number, row)):
            return False  # years as the names of columns
        return self._is_full(row) and (numbers > words or not self.numeric)

    def is_note(self, row: Sequence[str], above: Rows) -> bool:
        opening, first = next(filter(None, row)), above[0]
        if _TOTAL.fullmatch(opening) and opening != next(filter(None, first)):
            return not is_word(first[0]) or opening.lower().startswith(("total", "grand"))
        at = row.index(opening)
        if sum(map(bool, row)) == 1 and not any(any(other[at : at + 1]) for other in above):
            return len(above) > 2  # a stray cell, in a column that the table does not use
        if any(opening in other[at : at + 1] for other in above):
            return False  # a value of its column, in a row that lacks the others
        alone = sum(map(bool, row)) == 1 < len(self.used)
        return is_word(opening) and (alone or (len(row) != self.width and not self.is_data(row)))

    def top(
        self, rows: Rows, lines: Sequence[int], start: int, typed: bool
    ) -> tuple[list[str], Rows, int]:
        """The header, the other lines above the data, and the first row of data."""
        if self._only_seems_data(rows[start], rows[start + 1 : SAMPLE], rows[:start], typed):
            start += 1
        else:
            # Rows that lack all their numbers may stand between the header and the first full one.
            while start and self.numeric and self._lacks_numbers(rows[start - 1]):
                start -= 1
        at = self._header_row(rows, lines, start)
        if at is None:
            return [], rows[:start], start
        header = [" ".join(clean(cell).lstrip("#").split())[:60] for cell in rows[at]]
        if len(header) > self.width and not header[0]:
            header = header[1:]  # "# x y label", as NumPy writes it
        if len(header) == self.width - 1 and rows[start][-1]:
            side = {row[0] for row in rows[start:] if row[0].isdigit() or not is_number(row[0])}
            if len(side) < len(rows) - start:
                return [], rows[:start], start
            header = ["", *header]  # R and pandas give the rows' names no heading
        if "0" in header and "1" in header:  # a formula cannot have a number for a name
            header = [f"col_{name}" if name.isdecimal() else name for name in header]
        return header, [*rows[:at], *rows[at + 1 : start]], start

    def _header_row(self, rows: Rows, lines: Sequence[int], start: int) -> int | None:
        """Of the last rows above the data, the one with the names, not their units or types."""
        above = [n for n in range(start - 1, max(start - 4, -1), -1) if self._is_header(rows[n])]
        if start and _names(last := rows[start - 1]) * 2 >= sum(map(bool, last)):
            # It may be the header itself, under a title that commas have cut into cells.
            title = "[ :#]" if self.width < 3 else "[:#]"
            above = [
                n
                for n in above
                if above[0] == start - 1
                and lines[start - 1] - lines[n] == start - 1 - n
                and (n == start - 1 or not re.search(title, "".join(rows[n])))
            ]
        # No list holds every unit, so of two rows that look alike the upper has the names.
        return max(reversed(above), key=lambda n: _names(rows[n]), default=None)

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

    def _only_seems_data(self, row: Sequence[str], below: Rows, above: Rows, typed: bool) -> bool:
        """Whether it is a header of words above words, or of numbers such as pandas' 0, 1, 2."""
        if len(row) == self.width - 1 and list(row[:2]) == ["0", "1"] and not typed:
            row = ["", *row]  # above a printed data frame's row numbers
        below = [other for other in below if len(other) == len(row)]
        columns = list(zip(*below, strict=True))
        if not (self.numeric and below):
            return bool(below) and not any(map(tuple.__contains__, columns, row))
        pairs = list(zip(row, columns, strict=True))
        numbers = [value_of(cell, ".") for cell in row if is_number(cell)]
        counts = len(numbers) > 1 and all(b - a == 1 for a, b in pairwise(numbers))
        counts = counts and (numbers[0] == 0 or numbers[0] > 1900 or numbers[:3] == [1, 2, 3])
        counts = counts and all(cell.isdecimal() for cell in row if is_number(cell))
        if any(map(self._is_header, above[-1:])) or any(is_word(c) and c in cs for c, cs in pairs):
            return False
        unlike = any(
            is_word(cell) != is_word(cells[0]) and len(set(map(is_word, cells))) == 1
            for cell, cells in pairs
            if not is_missing(cell)
        )
        years = counts and numbers[0] > 1900 and any(map(is_word, row)) and not typed
        if years or (counts and (unlike or not row[0])):
            return True
        gaps = [_gap(cell, cells) for cell, cells in pairs if is_number(cell)]
        if len(below) < 3 or not gaps or (typed and not all(map(is_number, row))):
            return False
        fractions = any(all("." in cell for cell in cells) for _, cells in pairs)
        if counts and numbers[0] == 0 and fractions and len(below) >= 10:
            return True
        apart = max(gaps) > 3 or sum(gap > 1 for gap in gaps) > 1
        far = len(gaps) > 1 and min(gaps) > 10 * len(below) > 40 and not typed
        if far or (counts and (apart or (fractions and not typed))):
            raise UserError(
                f"Is the first line, {quote(', '.join(row))}, a point or the columns' names? If "
                "names, please delete it. If a point, put a line of names above it."
            )
        return False


def _names(row: Sequence[str]) -> int:
    return len({cell for cell in row if is_word(cell) and not _NO_NAME.fullmatch(cell)})


def _gap(cell: str, column: Sequence[str]) -> float:
    """How far the cell lies outside the column, in mean steps between the column's values."""
    values = sorted({value_of(each, ".") for each in column if is_number(each)})
    if not values:
        return 0
    step = (values[-1] - values[0]) / (len(values) - 1) if len(values) > 1 else 1
    return max(values[0] - value_of(cell, "."), value_of(cell, ".") - values[-1]) / step
