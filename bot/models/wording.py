"""How classes, points and changes are written in a sentence."""

import re
from collections.abc import Iterable

from bot.ml.functions import Array
from bot.text import number


def called(name: str) -> str:
    """A class in a sentence, where a bare 1 would pass for a probability."""
    return f"class {name}" if re.fullmatch(r"[-+.\d]+", name) else name


def capitalised(words: str) -> str:
    """For the start of a sentence. A symbol keeps its case, as in k-means."""
    return words if words[1] == "-" else words[0].upper() + words[1:]


def point(values: Iterable[float], digits: int = 4) -> str:
    """(4.5, 1), or 4.5 by itself."""
    parts = [number(value, digits) for value in values]
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def coordinates(values: Array, most: int = 4) -> str:
    """(2.094, 54.75), cut short after a few. A single number has no brackets."""
    text = point(values[:most])
    return f"{text[:-1]}, …)" if len(values) > most else text


def change(before: float, after: float) -> str:
    """0.6931 → 0.6102, with more digits where four would hide the difference."""
    digits = next((n for n in range(4, 9) if number(before, n) != number(after, n)), 4)
    return f"{number(before, digits)} → {number(after, digits)}"


def bracketed(value: str) -> str:
    """A negative number in brackets, so that it can follow a sign."""
    return f"({value})" if value.startswith("-") else value
