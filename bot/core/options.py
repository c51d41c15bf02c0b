"""An option of a command or of a model, and the parsers of options' values."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, Generic, TypeVar, get_type_hints

from bot.arithmetic import evaluate
from bot.errors import UserError
from bot.text import exact, listing

T = TypeVar("T")

QUOTED = r"""(?:"[^"\n]*"|“[^”\n]*”|'[^'\n]*'|‘[^’\n]*’)"""
ITEM = rf"(?:{QUOTED}|[^\s,;]+)"


@dataclass(frozen=True, slots=True, eq=False)
class Parser(Generic[T]):
    """Reads a value from text, and says in a JSON schema what it takes."""

    read: Callable[[str], T]
    schema: dict[str, Any]

    def __call__(self, text: str) -> T:
        return self.read(text)


def schema_of(parse: Callable[[str], Any]) -> dict[str, Any]:
    return parse.schema if isinstance(parse, Parser) else {"type": "string"}


@dataclass(frozen=True, slots=True)
class Option:
    help: str
    parse: Callable[[str], Any] = str  # raises ValueError with what it wanted: "a whole number"
    many: bool = False  # takes a list, so its value runs on after a comma and a space
    suggest: Callable[..., Iterable[str]] | None = None  # for completion; called as commands are
    models: tuple[str, ...] = ()  # if any, it counts only beside one of these values of `model=`

    def listed(self) -> "Option":
        """The same option, taking several values."""
        return replace(self, parse=several(self.parse), many=True)


def options_of(declared: Any) -> dict[str, Option]:
    """The options of a dataclass whose fields are each annotated with one."""
    hints = get_type_hints(declared, include_extras=True)
    return {field.name: hints[field.name].__metadata__[0] for field in fields(declared)}


def unquote(text: str) -> str:
    return text[1:-1] if re.fullmatch(QUOTED, text) else text


def number(low: float = -math.inf, high: float = math.inf) -> Parser[float]:
    """A parser for an option that takes a number, bounds included."""
    bounds = {key: at for key, at in (("minimum", low), ("maximum", high)) if math.isfinite(at)}
    return Parser(lambda text: _within(text, low, high, "a number"), {"type": "number", **bounds})


def whole(low: int, high: int) -> Parser[int]:
    """A parser for an option that takes a whole number, where `5,000` can only be thousands."""

    def parse(text: str) -> int:
        if re.fullmatch(r"\d{1,3}([,_]\d{3})+", text):
            text = re.sub("[,_]", "", text)
        return int(_within(text, low, high, "a whole number", whole=True))

    return Parser(parse, {"type": "integer", "minimum": low, "maximum": high})


def _within(text: str, low: float, high: float, kind: str, *, whole: bool = False) -> float:
    try:
        value = evaluate(text)
    except UserError:
        value = math.nan
    if low <= value <= high and (value.is_integer() or not whole):
        return value
    start = f" from {exact(low)}" if low > -math.inf else ""
    end = f" to {exact(high)}" if high < math.inf else " up" if start else ""
    raise ValueError(kind + start + end)


def one_of(*words: str) -> Parser[str]:
    """A parser for an option that takes one of a few words."""

    def parse(text: str) -> str:
        if text.lower() not in words:
            raise ValueError(listing(words, "or"))
        return text.lower()

    return Parser(parse, {"enum": list(words)})


@partial(Parser, schema={"type": "boolean"})
def yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "no", "true", "false", "on", "off"):
        raise ValueError("yes or no")
    return text.lower() in ("yes", "true", "on")


def several(parse: Callable[[str], T]) -> Parser[tuple[T, ...]]:
    """A parser for a list split by commas; in brackets, spaces split it too."""

    def parse_all(text: str) -> tuple[T, ...]:
        if re.fullmatch(r"\[.*\]|\(.*\)", text):
            items = re.findall(ITEM, text[1:-1])
        else:
            items = re.findall(rf"\s*({QUOTED}|[^,]+)", text)
        return tuple(parse(unquote(item.strip())) for item in items or [""])

    return Parser(parse_all, {"type": "array", "items": schema_of(parse)})
