"""Which of a sentence's numbers is which input of a formula, by the words beside each."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.arithmetic import evaluate
from bot.conversation.english import NUMBER, compiled

Array = NDArray[np.float64]

_ONE = rf"(?<![\w.]){NUMBER}(?:/[1-9]\d*)?"
_BRACKETED = rf"[(\[] ?{_ONE}(?:[, ]+{_ONE})+ ?[)\]]"
# "2 and 3" may be one list or two inputs, so the longest lists are tried first.
_SPLITTINGS = (
    rf"{_BRACKETED}(?:(?:[,; ]|and|or|\b(?:[a-d]|c\d) ?=?)+{_BRACKETED})*"
    rf"|{_ONE}(?:[, ]+{_ONE})*(?:,? (?:and|&) {_ONE})?",
    rf"{_BRACKETED}|{_ONE}(?:[, ]+{_ONE})*",
    rf"{_BRACKETED}|{_ONE}",
)
_LINK = r"(?:[\s=:(\[]|\b(?:is|are|was|were|of|at|a|an|be|to|equals?|values?|vector|it'?s)\b)*"
_MOST = 6  # inputs of one formula


@dataclass(frozen=True, slots=True)
class Input:
    symbol: str
    name: str
    before: str  # a pattern for the words that come before its value
    after: str
    depth: int  # 0 for a number, 1 for a number or a list, 2 for a list of points
    optional: bool
    bare: bool  # it may come without any words


@dataclass(frozen=True, slots=True)
class Given:
    value: Array
    before: str  # the text back to the previous value
    after: str


def splittings(text: str) -> Iterator[list[Given]]:
    """Each way to read the sentence's numbers as values."""
    for pattern in _SPLITTINGS:
        pieces = re.split(f"({pattern})", text)
        values = [_array(typed) for typed in pieces[1::2]]
        if len(values) <= _MOST:
            yield list(map(Given, values, pieces[::2], pieces[2::2]))


def place(given: Sequence[Given], inputs: Sequence[Input]) -> dict[str, Array]:
    """The best way to give every value an input of its own, or nothing if there is none."""
    fits = [
        [(fit, each.symbol) for each in inputs if (fit := _fit(value, each, len(given) > 1))]
        for value in given
    ]
    ways = [way for way in itertools.product(*fits) if len({s for _, s in way}) == len(way)]
    needed = {each.symbol for each in inputs if not each.optional}
    best = max(
        ways, key=lambda way: (needed <= {s for _, s in way}, sum(f for f, _ in way)), default=()
    )
    return {symbol: value.value for (_, symbol), value in zip(best, given, strict=False)}


def _fit(given: Given, wanted: Input, among_several: bool) -> int:
    """How sure it is that the value is this input, from 0 for not at all."""
    if given.value.ndim > wanted.depth or given.value.ndim < wanted.depth == 2:
        return 0
    label = rf"(?<![\w'])(?:{wanted.before})s?(?!\w)"
    if compiled(rf"{label}{_LINK}$").search(given.before):
        return 5
    if compiled(rf" ?(?:(?:is|as|for|in|on) (?:the |my )?)?(?:{wanted.after})s?\b").match(
        given.after
    ):
        return 4
    if among_several and compiled(rf"{label}(?: [a-z']+){{1,3}}{_LINK}$").search(given.before):
        return 2
    # Two lone numbers near the word MSE are more likely two MSEs than two lists.
    return int(wanted.bare and given.value.ndim == wanted.depth)


def _array(typed: str) -> Array:
    rows = [
        [evaluate(each) for each in re.findall(_ONE, row)]
        for row in re.findall(_BRACKETED, typed) or [typed]
    ]
    # Points of different lengths become a shape that no input takes.
    return np.squeeze(rows) if len(set(map(len, rows))) == 1 else np.zeros((2, 2, 2))
