"""Labels as classes: their order, and what is odd about them."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from bot import limits
from bot.datasets.fields import label_key
from bot.errors import UserError
from bot.text import code, count, exact, listing, quote, vector

_NUMBER = re.compile(r"[-+]?\d+\.?\d*(e[-+]?\d+)?")
_NOT = re.compile(r"(?:not|non|no)[ _-]?")
_TWO_WAYS = ((("no", "n", "0"), ("yes", "y", "1")), (("false", "f", "0"), ("true", "t", "1")))


class OneClass(UserError):
    """The points are fine, but they all have the same label."""


class Continuous(UserError):
    """The label is an amount, which calls for regression."""


def _value(label: str) -> float | None:
    return float(label) if _NUMBER.fullmatch(label) else None


def _rank(label: str) -> tuple[bool, float, str]:
    value = _value(label)
    return value is None, value or 0.0, label.casefold()


def in_order(labels: Sequence[str]) -> list[str]:
    """The classes, sorted. Of two, the positive one is second."""
    classes = sorted(set(labels), key=_rank)
    if len(classes) == 2:
        first, second = (name.casefold() for name in classes)
        if _negates(second, first) or (
            first in ("yes", "true", "+") and second not in ("yes", "true")
        ):
            classes.reverse()
    return classes


def _negates(no: str, yes: str) -> bool:
    opposite = (no, yes) in (("no", "yes"), ("false", "true"))
    return opposite or (no.endswith(yes) and bool(_NOT.fullmatch(no.removesuffix(yes))))


def short_forms(words: Sequence[str]) -> dict[str, str]:
    """What 0 and 1, or Y and N, stand for where they turn up beside the words in full."""
    spelled = {word.casefold(): word for word in words}
    for sides in _TWO_WAYS:
        in_full = any(side[0] in spelled for side in sides)
        if in_full and spelled.keys() <= {form for side in sides for form in side}:
            used = ([spelled[form] for form in side if form in spelled] for side in sides)
            return {short: forms[0] for forms in used for short in forms[1:]}
    pair = in_order([word for word in words if word not in ("0", "1")])
    if len(pair) != 2 or not _negates(pair[0].casefold(), pair[1].casefold()):
        return {}
    return {digit: word for digit, word in zip("01", pair, strict=True) if digit in words}


def check(labels: Sequence[str], points: int, title: str, advice: Callable[[], str]) -> None:
    """Refuse labels that are no classes. `advice` says how to choose another column."""
    classes = in_order(labels)
    if len(classes) == 1:
        raise OneClass(f"Every point is {quote(classes[0])}, and I need two classes to tell apart.")
    shown = listing(map(quote, classes), most=3)
    if are_amounts(classes, points):
        raise Continuous(
            f"{title} has {count(len(classes), 'different number')} ({shown}), so it looks like "
            f"an amount, not a class. {code('!regress')} predicts amounts.{advice()}"
        )
    if len(classes) > limits.CLASSES:
        raise UserError(
            f"{title} has {count(len(classes), 'class')} ({shown}), and my limit is "
            f"{limits.CLASSES}.{advice()}"
        )
    if len(classes) == points > 4:
        raise UserError(f"{title} is different for every point ({shown}).{advice()}")


def are_amounts(classes: Sequence[str], points: int) -> bool:
    """Whether the different labels of that many points are measured, and name no classes."""
    values = sorted(value for name in classes if (value := _value(name)) is not None)
    if len(values) < max(2, len(classes)):
        return False
    whole = all(value.is_integer() for value in values)
    if whole and values[0] in (-1, 0, 1) and values[-1] - values[0] == len(values) - 1:
        return len(values) == points > 3 or len(values) > max(limits.CLASSES, points / 2)
    if len(values) == 2:
        return points == 2 and not whole
    fractions = sum(not value.is_integer() for value in values)
    return len(values) > min(limits.CLASSES, points * (0.2 if fractions > 1 else 0.6))


def index_of(classes: Sequence[str], wanted: str) -> int:
    """The class that a user names, in any case, and as 1.0 for 1."""
    value = _value(wanted)
    key = label_key(wanted) if value is None else exact(value)
    for index, name in enumerate(classes):
        if label_key(name) == key:
            return index
    raise UserError(f"There is no class {quote(wanted)}. The classes are {listing(classes)}.")


def with_positive(labels: Sequence[str], wanted: str) -> tuple[Sequence[str], list[str]]:
    """The labels and classes under `positive=`. Among three or more, it stands against the rest."""
    classes = in_order(labels)
    if not wanted:
        return labels, classes
    chosen = classes.pop(index_of(classes, wanted))
    rest = classes[0] if len(classes) == 1 else f"not {chosen}"
    return [label if label == chosen else rest for label in labels], [rest, chosen]


def oddities(x: NDArray[np.float64], y: NDArray[np.float64], classes: Sequence[str]) -> list[str]:
    """Remarks on classes of one point, and on points that have two labels."""
    remarks = []
    sizes = np.bincount(y.astype(int)).tolist()
    lone = [quote(classes[index]) for index, size in enumerate(sizes) if size == 1]
    if lone and len(lone) < len(classes) and (len(classes) > 2 or len(y) > 3):
        has = "has" if len(lone) == 1 else "each have"
        remarks.append(f"{listing(lone, most=3)} {has} only one point: is that a typo?")
    # Among many rows, equal points with different labels are normal.
    if len(y) <= 200:
        seen: dict[tuple[float, ...], float] = {}
        for point, index in zip(map(tuple, x.tolist()), y.tolist(), strict=True):
            if (other := seen.setdefault(point, index)) != index:
                both = listing(classes[int(each)] for each in sorted((other, index)))
                place = vector(point, most=6)
                remarks.append(f"{place} is both {both}, so no model can get all points right.")
                break
    return remarks
