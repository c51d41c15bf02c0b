"""What a cell of a table holds: a number in some spelling, a date, a word, or nothing."""

import math
import re
from contextlib import suppress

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
_PLAIN = re.compile(r"-?(?!0\d)\d+(?:\.\d+)?(?:[eE][-+]?\d+)?")
_CURRENCY = r"(?:R|US|[ACS])?\$|[€£¥₹₩₽₺₦₱₫₪]|USD|EUR"
_UNIT = rf"{_CURRENCY}|%|°[CF]?|[kmc]m|k?g|lbs?"
_BEFORE = rf"{_CURRENCY}|R[sp]\.?|kr\.?|GBP|INR|CHF|JPY|CNY|BRL"
_NUMBER = re.compile(
    rf"'?(?P<sign>[-+(]?)(?P<before>(?:(?:{_BEFORE}) ?)?)(?P<inner>[-(]?)"
    rf"(?P<digits>[.,]?\d(?:[\d.,]|[ '](?=\d{{3}}(?!\d)))*)(?P<power>(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>(?:{_UNIT})?)(?P<end>[-)]?)"
)
# Any word may be a unit, but 1st and 2nd are names.
_AMOUNT = re.compile(
    r"(.{0,30}?\d) ?(?!(?:st|nd|rd|th)\Z)"
    r"((?:[^\W\d_]|[°/$€])(?:[^\W\d_]|/100|[°/$€. ]|(?<=[mt])[23]){0,15})"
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
    return is_plain(cell) or (not cell.isalpha() and bool(marks_of(cell)))


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell) or is_date(cell))


def _parts(cell: str) -> re.Match[str] | None:
    match = _NUMBER.fullmatch(cell.translate(PLAIN_SIGNS))
    return match if match and _sign(match) in ("", "+", "-", "()") else None


def _sign(match: re.Match[str]) -> str:
    return match["sign"] + match["inner"] + match["end"]


def marks_of(cell: str) -> set[str]:
    """The decimal marks with which the cell is a number: both, for 12 and for 1,234."""
    if not (match := _parts(cell)):
        return set()
    marks = {mark for mark, form in _SPELLING.items() if form.fullmatch(match["digits"])}
    english = "," in cell and match["before"].strip() in ("$", "£", "¥", "₹")
    return {"."} if english and "." in marks else marks


def unit_of(cell: str) -> str:
    """The currency or well-known unit that `is_number` allows it."""
    match = _parts(cell)
    return match["before"].strip(" .") + match["after"].removesuffix("s") if match else ""


def split_unit(cell: str) -> tuple[str, str] | None:
    """The two parts of `22.5 kmpl`. Only its column can show that the word is a unit."""
    match = _AMOUNT.fullmatch(cell.translate(PLAIN_SIGNS))
    return (match[1], match[2]) if match and is_number(match[1]) and not is_date(cell) else None


def number(cell: str) -> float:
    """The value of a cell that stands alone."""
    if "," in cell and len(marks_of(cell)) == 2:
        raise UserError(
            f"{quote(cell)} could be {cell.replace(',', '')} or {cell.replace(',', '.')}. "
            "Please write it in one of those two ways."
        )
    return value_of(cell, ".")


def value_of(cell: str, mark: str) -> float:
    """Its value, with this decimal mark if it can have it; not finite if it is no number."""
    if cell.isalpha():
        return math.nan
    if mark == "." and "_" not in cell:
        with suppress(ValueError):
            return float(cell)
    match, possible = _parts(cell), marks_of(cell)
    if not (match and possible):
        return math.nan
    mark = mark if mark in possible else max(possible)
    value = float(re.sub(rf"[^\d{mark}]", "", match["digits"]).replace(",", ".") + match["power"])
    return -value if _sign(match) in ("-", "()") else value
