"""Typed labels of several words, which may be a label with chat stuck to it.

Quotation marks or a header settle the matter. Otherwise, what reads like chat is refused.
"""

import re
from collections import Counter
from dataclasses import replace

from bot import limits
from bot.datasets.tables.cells import is_word
from bot.datasets.tables.table import Table
from bot.errors import UserError
from bot.text import quote

NEGATION = re.compile(r"(?:not|non|no) \S+", re.I)
# Words that join a sentence, and are hardly ever part of a name.
_CHAT = re.compile(
    r"\b(?:is|are|was|were|be|should|would|belongs?|means|goes|gives|or|and|as|then|also|but|if|for"
    r"|the|my|this|that|these|it|its|maybe|probably|ok|okay|hi|hey|vs|versus|lol|another|point)\b(?!-)"
    r"|^(?:an?|to|in) |\bi \w",
    re.I,
)
_RUNS_ON = re.compile(r"(?: \S+){3}|\w \W+\Z")  # four words, or a smiley after one
_PLURAL = re.compile(r"[a-z]+[^isu ]s ")  # a unit, as in `3 words spam`
_TITLED = re.compile(r"(?:class|label|colou?r) (.+)|(.+) (?:points|dots|ones)", re.I)


def with_plain_labels(table: Table, text: str) -> Table:
    """The table that was read from the text, with `class blue` as `blue`."""
    if table.header and all(table.header):
        return table
    columns = list(table.columns)
    for n, cells in enumerate(columns):
        spaced = [cell for cell in dict.fromkeys(cells) if " " in cell and is_word(cell)]
        # More than that many are no classes, and are refused or left out as such.
        loose = [cell for cell in spaced[: limits.CLASSES + 1] if not is_quoted(cell, text)]
        plain = {cell: _untitled(cell, text) for cell in loose}
        if plain:
            columns[n] = [plain.get(cell, cell) for cell in cells]
            sizes = Counter(cell.casefold() for cell in columns[n])
            ends = columns[n][0], columns[n][-1]
            for label in plain.values():
                _check(label, sizes, at_end=label in ends and not _fills_cell(label, text))
    return replace(table, columns=columns)


def is_quoted(cell: str, text: str) -> bool:
    return f'"{cell}"' in text or f"'{cell}'" in text


def _fills_cell(label: str, text: str) -> bool:
    return bool(re.search(rf"\d[,\t] ?{re.escape(label)}|{re.escape(label)}[,\t] ?-?\d", text))


def _untitled(label: str, text: str) -> str:
    match = _TITLED.fullmatch(label)
    return match[1] or match[2] if match and not _fills_cell(label, text) else label


def _check(label: str, sizes: Counter[str], *, at_end: bool) -> None:
    key = label.casefold()
    if " " not in key or NEGATION.fullmatch(key):
        return
    others = [other for other in sizes if other != key]
    holds_another = any(f" {other} " in f" {key} " for other in others)
    stands_out = at_end and others and not any(" " in other for other in others)
    odd = holds_another or stands_out or _RUNS_ON.search(key)
    counted = _PLURAL.match(key) and all(" " in other for other in others)
    if _CHAT.search(key) or counted or (sizes[key] == 1 and odd):
        raise UserError(
            f"Is all of {quote(label)} a label? If so, put it in quotation marks; if not, please "
            "send the points alone."
        )
