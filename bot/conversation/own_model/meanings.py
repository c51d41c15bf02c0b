"""The numbers in a reply's `values`, each with what it means there. The words are in the TOML."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bot.models.wording import called
from bot.text import from_markdown, listing, number, percent, probability, vector

Fields = Mapping[str, Any]
MEANINGS: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_PLACES = {  # the parts of a reply that each have numbers of their own
    "best": "in my best fit",
    "start": "at the start",
    "squared_error": "on squared error",
    "log_loss": "on log loss",
    "linear": "for the straight line",
    "logistic": "for logistic regression",
}
_COMPARED = re.compile(r"(?:(linear|logistic)_)?(\w+?)(_without_outliers)?")
OUTCOMES = ("true_negatives", "false_positives", "false_negatives", "true_positives")
_TOP = 200  # entries of one list; a reply prints far fewer


@dataclass(frozen=True, slots=True)
class Value:
    key: str
    amount: float
    fields: Fields  # for its meaning's blanks
    place: str = ""

    @property
    def shown(self) -> str:
        form = MEANINGS[self.key].get("shown")
        if form == "percent" and "if_regression" not in self.fields:
            return percent(self.amount)
        return probability(self.amount) if form == "probability" else number(self.amount)

    @property
    def meaning(self) -> str:
        """The first of its key's texts whose blanks can all be filled."""
        amount = self.amount
        own = {
            "size": number(abs(amount)),
            "percent": percent(amount) if 0 <= amount <= 1 else number(amount),
            "raises": "lowers" if amount < 0 else "raises",
            "more": "less" if amount < 0 else "more",
            "if_negative" if amount < 0 else "if_positive": "",
        }
        for text in MEANINGS[self.key]["is"]:
            with suppress(KeyError):
                what, colon, rest = from_markdown(text).partition(": ")
                placed = what + " {place}" * bool(self.place) + colon + rest
                return placed.format_map({**self.fields, **own, "place": self.place})
        raise ValueError(f"The last meaning of {self.key} must have no blanks.")


def numbers_in(values: Fields, outer: Fields | None = None, place: str = "") -> Iterator[Value]:
    """All of them, also those without a meaning, however deep they lie."""
    scope = {**(outer or {}), **values}
    fields = fields_of(scope)
    for name, held in values.items():
        side, key, without = match.groups("") if (match := _COMPARED.fullmatch(name)) else [""] * 3
        here = _PLACES[side] + " without the outlier" * bool(without) if side else place
        if name == "per_class":
            for each, scores in held.items() if len(held) > 2 else ():
                yield from numbers_in(scores, scope | {"positive": each})
        elif name == "scores":
            yield from (Value(key, p, fields | {"class": called(c)}, here) for c, p in held.items())
        elif isinstance(held, dict):
            yield from numbers_in(held, scope, _PLACES.get(name, ""))
        elif name == "fits":
            for fit in held:
                yield from numbers_in(fit, scope, f"with {values['option']}={fit.get('value')}")
        elif name == "predictions":
            for each in filter(lambda it: it["point"], held[1:_TOP]):
                yield from numbers_in(each, scope, f"for {vector(each['point'], 4)}")
        else:
            for amount, position in _entries(held):
                along = MEANINGS.get(key, {}).get("along", ())
                where = zip(reversed(along), reversed(position), strict=False)
                names = {axis: it for axis, n in where if (it := _label(axis, n, scope))}
                yield Value(key, amount, fields | names, here)


def outcomes(values: Fields) -> dict[str, int]:
    """The four counts of a confusion matrix of two classes, by name."""
    if not (values.get("positive") and len(counts := values.get("confusion", ())) == 2):
        return {}
    flat = [*counts[0], *counts[1]]
    order = flat if values["positive"] == values["classes"][1] else flat[::-1]
    return dict(zip(OUTCOMES, order, strict=True))


def fields_of(scope: Fields) -> dict[str, str]:
    """The blanks that a reply can fill. One that starts with `if_` is empty, and only a test."""
    scope = {**scope, **outcomes(scope)}
    fields = {key: number(it) for key, it in scope.items() if type(it) in (int, float)}
    fields |= {key: called(scope[key]) for key in ("positive", "winner") if scope.get(key)}
    fields["label"] = scope.get("label") or "the prediction"
    if features := scope.get("features") or scope.get("terms"):
        verb = ("is", "are both", "are all")[min(len(features), 3) - 1]
        fields["features_are"] = f"{listing(features, most=4)} {verb}"
    tests = {
        "if_regression": scope.get("model") == "linear" or scope.keys() & {"r2", "prediction"},
        "if_straight": not any(re.search("[·²³]", term) for term in scope.get("terms", ())),
        "if_clusters": scope.get("model") == "kmeans",
        "if_one_vs_all": len(scope.get("log_losses", ())) > 1,
        "if_neuron": scope.get("model") == "neuron",
        "if_moved": scope.get("threshold") not in (None, 0.5),
        "if_held_out": scope.get("on") == "held-out",
    }
    return fields | {name: "" for name, holds in tests.items() if holds}


def _entries(held: Any, position: tuple[int, ...] = ()) -> Iterator[tuple[float, tuple[int, ...]]]:
    if isinstance(held, list | tuple):
        for index, each in enumerate(held[:_TOP]):
            yield from _entries(each, (*position, index))
    elif isinstance(held, int | float) and not isinstance(held, bool) and math.isfinite(held):
        yield held, position


def _label(axis: str, index: int, scope: Fields) -> str:
    """What the entry at an index of a list belongs to, or nothing if the reply does not say."""
    if axis == "nth":
        return str(index + 1)
    classes = [called(name) for name in scope.get("classes") or scope.get("scores") or ()]
    terms = scope.get("terms", ())
    names: Sequence[str] = {
        "term": terms,
        "parameter": ["the bias", *(f"the weight of {term}" for term in terms)],
        "feature": scope.get("features") or terms,
    }.get(axis, classes)
    return names[index] if index < len(names) else ""
