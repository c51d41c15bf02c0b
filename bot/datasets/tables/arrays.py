"""Columns of cells that are kept as arrays, so that long ones take little time and memory."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.text import lossless


@dataclass(frozen=True, eq=False)
class NumberColumn(Sequence[str]):
    """Cells that are all plain numbers."""

    values: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, at: Any) -> Any:
        values = self.values[at]
        return NumberColumn(values) if values.ndim else lossless(float(values))


@dataclass(frozen=True, eq=False)
class Categorical(Sequence[str]):
    """Cell n is `texts[codes[n]]`, so work on a text is done once, however often it stands."""

    texts: Sequence[str]
    codes: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, at: Any) -> Any:
        codes = self.codes[at]
        return Categorical(self.texts, codes) if codes.ndim else self.texts[codes]

    def __iter__(self) -> Iterator[str]:
        return map(self.texts.__getitem__, self.codes.tolist())

    def counts(self, rows: NDArray[np.bool_]) -> Counter[str]:
        """How often each text stands in these rows."""
        sizes, counts = np.bincount(self.codes[rows]), Counter[str]()
        for code in np.flatnonzero(sizes).tolist():
            counts[self.texts[code]] += int(sizes[code])
        return counts

    def only(self, rows: NDArray[np.bool_]) -> "Categorical":
        """These rows, without the texts that none of them has."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = [self.texts[n] for n in np.flatnonzero(used).tolist()]
        return Categorical(texts, (np.cumsum(used) - 1)[codes])


def numbering(first: float = 0) -> defaultdict[str, float]:
    """A mapping that gives each new key the next number."""
    return defaultdict(count(first).__next__)


def categorical(cells: Sequence[str]) -> Categorical:
    if isinstance(cells, Categorical):
        return cells
    if isinstance(cells, NumberColumn):
        distinct = np.unique(cells.values)
        return Categorical(list(NumberColumn(distinct)), np.searchsorted(distinct, cells.values))
    index = numbering()
    codes = np.fromiter(map(index.__getitem__, cells), np.intp, len(cells))
    return Categorical(list(index), codes)
