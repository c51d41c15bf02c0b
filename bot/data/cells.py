"""What a cell of a table holds: a number in some spelling, a date, a word, or nothing."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from bot.data.packed import Coded, Numbers, coded
from bot.errors import UserError
from bot.text import quote

# What phones and word processors put in place of plain signs. NFKC would turn 10² into 102.
PLAIN_SIGNS = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **str.maketrans("−–—‐‑“”„«»「」‘’、。【】", "-" * 5 + '"' * 7 + "'',.[]"),
    **str.maketrans("٫،؛", ".,;"),
    **dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff")),
}

_MISSING = re.compile(r"|n/?a|n\.a\.|nan|nat|null|none|missing|<na>|\\n|[-–—?.…]+|#[a-z/0]+[!?]")
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_UNIT = r"[$€£¥₹%]|°[CF]?|[kmc]m|k?g|lbs?|USD|EUR"
_NUMBER = re.compile(
    rf"'?(?P<sign>[-+(]?)(?P<before>(?:[$€£¥₹] ?)?)(?P<inner>[-(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{{3}}(?!\d)))*)(?P<power>(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>(?:{_UNIT})?)(?P<end>[-)]?)"
)
# By decimal mark: the digits, perhaps in groups of thousands (or lakhs), then the fraction.
_SPELLING = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?"),
}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d\d))?"
_DATE = re.compile(
    r"(?:[a-z]{3,9},? )??(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d\d(?:\d\d)?"
    rf"|\d{{4}}[-/][01]\d|[01]?\d/\d{{4}}|{_DAY}[- /]?{_MONTH}(?:,?[- /]?\d{{2,4}})?"
    rf"|{_MONTH}[- ](?:{_DAY},? )?\d{{1,4}})(?:,?[ t]{_TIME})?|{_TIME}",
    re.I,
)


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell.lower()) is not None or cell == "#N/A"


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_plain(cell: str) -> bool:
    """Whether it is a number as a program writes it."""
    return _PLAIN.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return is_plain(cell) or (not cell.isalpha() and bool(_marks(cell)))


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell) or is_date(cell))


def _parts(cell: str) -> re.Match[str] | None:
    found = _NUMBER.fullmatch(cell.translate(PLAIN_SIGNS))
    return found if found and _sign(found) in ("", "+", "-", "()") else None


def _sign(found: re.Match[str]) -> str:
    return found["sign"] + found["inner"] + found["end"]


def _marks(cell: str) -> set[str]:
    """The decimal marks with which the cell is a number: both, for 12 and for 1,234."""
    found = _parts(cell)
    return {mark for mark, form in _SPELLING.items() if found and form.fullmatch(found["digits"])}


def decimal_mark(cells: Sequence[str]) -> str:
    """The decimal mark that these cells prove to be in use; "" for neither, or for both."""
    marked = (cell for cell in cells if "," in cell or "." in cell)
    proofs = [marks for cell in marked if len(marks := _marks(cell)) == 1]
    proven = set().union(*proofs)
    return proven.pop() if len(proven) == 1 else ""


def numbers(cells: Sequence[str], mark: str) -> NDArray[np.float64]:
    """A column as numbers; all else is not finite. `mark` is the table's, if it is known."""
    if isinstance(cells, Numbers):
        return cells.values
    if isinstance(cells, Coded):
        return numbers(cells.texts, mark)[cells.codes]
    joined = "".join(cells)
    if "_" not in joined and not (mark == "," and "." in joined):
        plain = [cell.replace(",", ".") for cell in cells] if mark == "," else cells
        with suppress(ValueError):
            values = np.fromiter(map(float, plain), float, len(cells))
            if "," not in joined or decimal_mark(cells[:200]) != ".":
                return values
    column = coded(cells)
    if "," in joined or mark == ",":
        mark = decimal_mark(column.texts) or mark
    units: set[str] = set()
    values = np.array([_value(cell, mark, units) for cell in column.texts])[column.codes]
    if len(units) > 1:
        first, second, *_ = sorted(units)
        raise UserError(f"One column mixes {first} and {second}. Please use one unit in it.")
    return values


def number(cell: str) -> float:
    """The same for a cell that stands alone."""
    return _value(cell, decimal_mark([cell]) if "," in cell else "", set())


def _value(cell: str, mark: str, units: set[str]) -> float:
    if cell.isalpha():
        return math.nan
    if mark != "," and "_" not in cell:
        with suppress(ValueError):
            return float(cell)
    found, possible = _parts(cell), _marks(cell)
    if not (found and possible):
        return math.nan
    digits = found["digits"]
    if len(possible) == 2 and "," in digits and not mark:
        raise UserError(
            f"{quote(cell)} could be {digits.replace(',', '')} or {digits.replace(',', '.')}. "
            "Please write it in one of those two ways."
        )
    if unit := found["before"].strip() + found["after"]:
        units.add(unit)
    mark = mark if mark in possible else max(possible)
    value = float(re.sub(rf"[^\d{mark}]", "", digits).replace(",", ".") + found["power"])
    return -value if _sign(found) in ("-", "()") else value
