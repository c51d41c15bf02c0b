"""A table's columns, each read as numbers or as words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from bot import limits
from bot.datasets.tables.arrays import Categorical, NumberColumn, categorical
from bot.datasets.tables.cells import PLAIN_SIGNS, is_date, is_missing
from bot.datasets.tables.numeric import ParsedCells, read_column, table_mark
from bot.datasets.tables.table import SAMPLE, Table
from bot.errors import UserError
from bot.text import exact, listing, one_line, quote

LEVELS = 50  # a text column with more is names or notes
TIMES = "times, not plain numbers"

_WORD = re.compile(r"[^\W_]+")
_ID = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|uuid)|id[ _.-].*|identifier|row ?names?"
    r"|zip|(?:zip|post|postal|pin)[ _]?code|(?:tele)?phone(?:[ _]?(?:number|no))?)|.*[a-z](?:Id|ID)"
)
_COUNTER = re.compile(
    r"|unnamed.*|level 0|v1|(?:.* )?(?:no|nr|num|number|index|idx)|n|i|sn|sno|obs|observation"
    r"|row|line|case|sample|record|entry|item|serial|point|student|subject|patient|person"
    r"|participant"
)


def words_of(name: str) -> str:
    """A name without its case and punctuation."""
    return " ".join(_WORD.findall(name.casefold()))


def label_key(word: str) -> str:
    """What all spellings of a label share. Some keyboards end an emoji with U+FE0F."""
    return word.casefold().rstrip(".").replace("\ufe0f", "")


def spellings(cells: Iterable[str] | Mapping[str, int]) -> dict[str, str]:
    """One word for all the ways of writing it: Spam and SPAM are spam. Missing ones are ""."""
    counts = Counter(cells)
    forms: dict[str, set[str]] = {}
    tidy = {cell: one_line(normalize("NFC", cell).translate(PLAIN_SIGNS)) for cell in counts}
    for cell, word in tidy.items():
        if len(word) > 2 and word[0] == word[-1] == "'":
            word = tidy[cell] = word[1:-1]
        forms.setdefault(label_key(word), set()).add(word)
    chosen = {
        key: min(ways) if len(ways) == 1 else min(ways).lower().rstrip(".")
        for key, ways in forms.items()
    }
    chosen |= {key: key for key in ("true", "false") if key in chosen}
    meant = {"-"} if "+" in chosen else set()
    meant |= {cell for cell in counts if cell.lower() == "none" and counts[cell] > 1}
    return {
        cell: "" if is_missing(word) and word not in meant else chosen[label_key(word)]
        for cell, word in tidy.items()
    }


class Field:
    """Most columns are all numbers or all words, and little is worked out for those."""

    def __init__(self, number: int, name: str, cells: Sequence[str], reading: ParsedCells) -> None:
        self.number = number  # from 1, as users count
        self.name = name  # "" without a header
        self.title = name or f"column {number}"
        self.cells = cells
        values, self.unit, self.ambiguity = reading.values, reading.unit, reading.ambiguity
        finite = np.isfinite(values)
        self._numbers = numbers = int(np.count_nonzero(finite))
        mixed = numbers < len(values)
        # NaN where a cell is no number.
        self.values = np.where(finite, values, np.nan) if mixed else values
        self._texts = self._categorical.counts(~finite) if mixed else {}
        # The cells that are neither numbers nor missing, and how often each stands.
        self.others = {cell: n for cell, n in self._texts.items() if not is_missing(cell)}
        words = sum(self.others.values())
        # Numbers, perhaps with a stray word.
        self.is_numeric = numbers > words and (
            words <= 1 or numbers >= 4 * words or len(self.distinct) > 10
        )
        # The rows in which it has no value.
        self.gaps = np.flatnonzero(~finite) if self.is_numeric else self.wordless

    @cached_property
    def _categorical(self) -> Categorical:
        return categorical(self.cells)

    @cached_property
    def distinct(self) -> NDArray[np.float64]:
        return np.unique(self.values[np.isfinite(self.values)])

    @cached_property
    def words(self) -> Categorical:
        """Each cell as a class or a level, "" if missing. A lone word among numbers is missing."""
        cells, spelled = self._categorical, spellings(self._texts)
        if self.is_numeric:
            spelled.update({cell: "" for cell, n in self.others.items() if n == 1})
        if self._numbers:
            values = np.empty(len(cells.texts))
            values[cells.codes] = self.values
            pairs = zip(cells.texts, values.tolist(), strict=True)
            spelled |= {cell: exact(value) for cell, value in pairs if cell not in spelled}
        return Categorical([spelled[cell] for cell in cells.texts], cells.codes)

    @cached_property
    def levels(self) -> list[str]:
        return sorted(set(self.words.texts) - {""}, key=str.casefold)

    @property
    def wordless(self) -> NDArray[np.intp]:
        """The rows in which it has no class or level."""
        return np.flatnonzero(np.array([not word for word in self.words.texts])[self.words.codes])

    @property
    def counts_rows(self) -> bool:
        first, size = self.values[0], len(self.values)
        return size > 1 and first in (0, 1) and bool((self.values == first + np.arange(size)).all())

    @property
    def _is_row_number(self) -> bool:
        whole = not (self.values % 1).any()
        if self.number == 1 and words_of(self.name) in ("", "unnamed 0"):
            return whole
        if self.number == 1 and self.name == "index":  # as pandas leaves it, perhaps shuffled
            return whole and len(self.distinct) == len(self.cells)
        rising = whole and bool((self.values[1:] > self.values[:-1]).all())
        return self.counts_rows or (rising and self.name.lower() == "obs")

    def why_unfit(self, *, headed: bool) -> str:
        """Why it is neither a feature nor the label unless asked for; "" if it may be."""
        if len(self.gaps) == len(self.values):
            return "empty"
        if _ID.fullmatch(self.name):
            return "an id"
        if self.is_numeric:
            if headed and _COUNTER.fullmatch(words_of(self.name)) and self._is_row_number:
                return "it only numbers the rows"
            return "dates" if "date" in words_of(self.name).split() else ""
        sample = list(self.others)[:SAMPLE]
        if sum(map(is_date, sample)) * 2 <= len(sample):
            return ""
        return TIMES if re.match(r"\d+:", sample[0]) else "dates"

    def why_no_feature(self) -> str:
        present = len(self.values) - len(self.gaps)
        if present * 2 < len(self.values):
            return "mostly empty"
        if self.is_numeric:
            # A slip is rare, and a word for "unknown" is always the same. Codes are neither,
            # and only they begin with a zero.
            codes = [cell for cell in self.others if re.search(r"\d", cell) or len(self.others) > 3]
            if not self.others:
                codes = [cell for cell in self.cells[:SAMPLE] if re.fullmatch(r"0\d{4,}", cell)]
            many = len(codes) >= max(2, min(10, len(self.values) / 20))
            return f"not all amounts, as {quote(codes[0], 20)} shows" if many else ""
        if len(self.levels) == 1:
            return "always the same"
        many = len(self.levels) > min(LEVELS, max(3, 0.8 * present))
        return "too many different texts" if many else ""


def read_fields(table: Table, *, categories: bool = True) -> list[Field]:
    """With `categories`, a few repeated cells such as 4G and 5G are words, not amounts."""
    written = [column[:SAMPLE] for column in table.columns if type(column) is not NumberColumn]
    proven = table_mark(written, table.mark)
    fields: list[Field] = []
    seen: dict[str, int] = {}
    for n, cells in enumerate(table.columns):
        name = table.header[n] if table.header else ""
        seen[name] = seen.get(name, 0) + 1
        if name and seen[name] > 1:
            name = f"{name}_{seen[name]}"
        if name or any(cells) or n == table.label:
            reading = read_column(cells, proven, table.mark)
            few = min(len(cells) / 2, limits.CLASSES if reading.ambiguity else 3)
            if categories and reading.unit and len(set(cells)) <= few:
                reading = ParsedCells(np.full(len(cells), np.nan))
            fields.append(Field(n + 1, name, cells, reading))
    return fields


def check_numbers(fields: Sequence[Field]) -> list[str]:
    """Refuse numbers that have two readings. The remarks name the units that were taken off."""
    for field in fields:
        if field.ambiguity:
            raise UserError(field.ambiguity)
    units = [f"{field.title} in {quote(field.unit)}" for field in fields if field.unit]
    return [f"I read {listing(units, most=4)}."] if units else []


def find(fields: Sequence[Field], wanted: str) -> Field:
    """A column by its name in any spelling, by its number, or by words that only it has."""
    key = words_of(wanted).replace(" ", "")
    for matches in (
        [field for field in fields if field.name in (wanted, f"col_{wanted}")],
        [field for field in fields if key and words_of(field.name).replace(" ", "") == key],
        [field for field in fields if wanted.isdecimal() and str(field.number) == wanted],
        [field for field in fields if not field.name and key == f"x{field.number}"],
        [field for field in fields if words_of(field.name).startswith(words_of(wanted) + " ")],
        {"first": fields[:1], "last": fields[-1:]}.get(key, []),
        [
            field
            for field in fields
            if key and f" {words_of(wanted)} " in f" {words_of(field.name)} "
        ],
    ):
        if len(matches) == 1:
            return matches[0]
    names = listing((field.name or str(field.number) for field in fields), most=12)
    raise UserError(f"There is no column {quote(wanted)}. The columns are {names}.")
