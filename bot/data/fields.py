"""A table's columns, each read as numbers or as words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bot.data.cells import PLAIN_SIGNS, decimal_mark, is_date, is_missing, numbers
from bot.data.packed import Coded, Numbers, coded
from bot.data.table import SAMPLE, Table
from bot.errors import UserError
from bot.text import exact, listing, one_line, quote

LEVELS = 50  # a text column with more is names or notes

_ID = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|uuid)|id[ _.-].*|identifier|row ?names?)|.*[a-z](?:Id|ID)"
)
_COUNTER = re.compile(
    r"|unnamed.*|v1|(?:.* )?(?:no|nr|num|number|index|idx)|n|i|sn|sno|obs|observation|row|line|case"
    r"|sample|record|entry|item|serial|point|student|subject|patient|person|participant"
)


def words_of(name: str) -> str:
    """A name without its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def label_key(word: str) -> str:
    """What all spellings of a label share. Some keyboards end an emoji with U+FE0F."""
    return word.casefold().rstrip(".").replace("\ufe0f", "")


def spellings(cells: Iterable[str] | Counter[str]) -> dict[str, str]:
    """One word for all the ways of writing it: Spam and SPAM are spam. Missing ones are ""."""
    counts = Counter(cells)
    forms: dict[str, set[str]] = {}
    tidy = {cell: one_line(cell.translate(PLAIN_SIGNS)) for cell in counts}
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


@dataclass(frozen=True, eq=False)
class Field:
    number: int  # from 1, as users count
    name: str  # "" without a header
    cells: Sequence[str]
    values: NDArray[np.float64]  # NaN where a cell is no number

    @property
    def title(self) -> str:
        return self.name or f"column {self.number}"

    @cached_property
    def _coded(self) -> Coded:
        return coded(self.cells)

    @cached_property
    def _texts(self) -> Counter[str]:
        """The cells that are no numbers."""
        counts, rows = Counter[str](), np.isnan(self.values)
        if rows.any():
            sizes = np.bincount(self._coded.codes[rows])
            for n in np.flatnonzero(sizes).tolist():
                counts[self._coded.texts[n]] += int(sizes[n])
        return counts

    @cached_property
    def others(self) -> Counter[str]:
        """The cells that are neither numbers nor missing."""
        return Counter({cell: n for cell, n in self._texts.items() if not is_missing(cell)})

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, perhaps with a stray word."""
        found, words = int(np.isfinite(self.values).sum()), self.others.total()
        return found > words and (words <= 1 or found >= 4 * words or len(self.distinct) > 10)

    @cached_property
    def distinct(self) -> NDArray[np.float64]:
        return np.unique(self.values[np.isfinite(self.values)])

    @cached_property
    def words(self) -> Coded:
        """Each cell as a class or a level, "" if missing. A lone word among numbers is missing."""
        spelled = spellings(self._texts)
        if self.is_numeric:
            spelled.update({cell: "" for cell, n in self.others.items() if n == 1})
        values = np.empty(len(self._coded.texts))
        values[self._coded.codes] = self.values
        pairs = zip(self._coded.texts, values.tolist(), strict=True)
        texts = [spelled[cell] if cell in spelled else exact(value) for cell, value in pairs]
        return Coded(texts, self._coded.codes)

    @cached_property
    def levels(self) -> list[str]:
        return sorted(set(self.words.texts) - {""}, key=str.casefold)

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        if self.is_numeric:
            return np.isfinite(self.values)
        return self.worded

    @property
    def worded(self) -> NDArray[np.bool_]:
        """Where it has a class or a level."""
        return np.array([word != "" for word in self.words.texts])[self.words.codes]

    @property
    def counts_rows(self) -> bool:
        first, size = self.values[0], len(self.values)
        return size > 1 and first in (0, 1) and bool((self.values == first + np.arange(size)).all())

    @property
    def _names_rows(self) -> bool:
        whole = not (self.values % 1).any()
        if self.number == 1 and not self.name:
            return whole and len(self.distinct) == len(self.cells)
        rising = whole and bool((self.values[1:] > self.values[:-1]).all())
        return self.counts_rows or (rising and self.name.lower() == "obs")

    def why_unfit(self, *, headed: bool) -> str:
        """Why it is neither a feature nor the label unless asked for; "" if it may be."""
        if not self.present.any():
            return "empty"
        if _ID.fullmatch(self.name):
            return "an id"
        if self.is_numeric:
            if headed and _COUNTER.fullmatch(words_of(self.name)) and self._names_rows:
                return "it only numbers the rows"
            return "dates" if "date" in words_of(self.name).split() else ""
        sample = list(self.others)[:SAMPLE]
        return "dates" if sum(map(is_date, sample)) * 2 > len(sample) else ""

    def why_no_feature(self) -> str:
        if self.present.sum() * 2 < len(self.cells):
            return "mostly empty"
        if self.is_numeric:
            return ""
        if len(self.levels) == 1:
            return "always the same"
        many = len(self.levels) > min(LEVELS, max(3, 0.8 * self.present.sum()))
        return "too many different texts" if many else ""


def read_fields(table: Table) -> list[Field]:
    written = [column for column in table.columns if not isinstance(column, Numbers)]
    sample = [cell for column in written for cell in column[:SAMPLE]]
    commas = table.mark == "," or any("," in cell for cell in sample)
    mark = (decimal_mark(sample) if commas else "") or table.mark
    if mark == "," and not any("," in cell for cell in sample):
        mark = ""  # semicolons alone do not make 1.234 a thousand
    fields, seen = [], Counter[str]()
    for n, cells in enumerate(table.columns):
        name = table.header[n] if table.header else ""
        seen[name] += 1
        if name and seen[name] > 1:
            name = f"{name}_{seen[name]}"
        if name or any(cells) or n == table.label:
            fields.append(Field(n + 1, name, cells, numbers(cells, mark)))
    return fields


def find(fields: Sequence[Field], wanted: str) -> Field:
    """A column by its name in any spelling, by its number, or by words that only it has."""
    key = words_of(wanted).replace(" ", "")
    for matches in (
        [field for field in fields if field.name == wanted],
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
