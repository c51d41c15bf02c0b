"""From the words after a command to its function's arguments."""

import math
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.arithmetic import evaluate
from bot.chat import Call
from bot.errors import UserError
from bot.services.declaration import Command, Uses
from bot.text import code, exact, listing, quote

T = TypeVar("T")

_QUOTED = r"""(?:"[^"\n]*"|“[^”\n]*”|'[^'\n]*'|‘[^’\n]*’)"""
_ITEM = rf"(?:{_QUOTED}|[^\s,;]+)"
_KEY = re.compile(r"(?<![^\s;,])(?:--)?([A-Za-zλα]\w{0,20})[ \t]*[=＝][ \t]*")
_ONE = re.compile(rf"{_QUOTED},?|[^\s;]*")
_MANY = re.compile(rf"(?:\[[^\]\n]*\]|\([^)\n]*\)|{_ITEM}(?:,[ \t]*(?!\w+[ \t]*=){_ITEM})*),?|")
_MATRIX = re.compile(r"np\.|[\[(]\s*[\[(]")
# What other tools and courses call our options.
_KNOWN_AS = {
    "l2": ("lambda", "λ", "reg", "penalty"),
    "lr": ("alpha", "α", "rate", "learning_rate"),
    "steps": ("epochs", "iterations", "iters", "max_iter"),
    "k": ("clusters", "n_clusters"),
    "test": ("test_size",),
    "seed": ("random_state",),
    "degree": ("deg", "poly"),
    "scale": ("standardise", "standardize"),
}


def nearest(word: str, known: Collection[str]) -> str | None:
    """The known word that this is a slip of the fingers for. Short words are too easily others'."""
    slips = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
    found = process.extractOne(word, list(known), scorer=OSA.distance, score_cutoff=slips)
    return found[0] if found else None


def bind(command: Command, call: Call, others: Collection[Command] = ()) -> dict[str, Any]:
    """The keyword arguments for the command's function. An option of the `others` is refused."""
    text, typed = split_options(command, call.typed, others)
    text = text or call.text
    arguments: dict[str, Any] = {}
    for key, given in [*typed, *call.options.items()]:
        if key in arguments:
            raise UserError(f"{code(key + '=')} is given twice. Which one do you mean?")
        if key not in command.options:
            raise _misused(command, f"has no {code(key + '=')}")
        value = _as_text(given)
        try:
            arguments[key] = command.options[key].option.parse(value)
        except ValueError as wanted:
            got = f"not {quote(value)}" if value else "and has no value"
            raise UserError(f"{code(key + '=')} takes {wanted}, {got}.") from None
    if text and not command.text:
        raise _misused(command, f"has no use for {quote(text)}")
    if text and command.text:
        arguments[command.text.name] = text
    for parameter in filter(None, (command.text, *command.options.values())):
        if parameter.required and parameter.name not in arguments:
            raise _misused(command, f"needs its {parameter.name}")
    return arguments


def _as_text(value: object) -> str:
    """A value that code gave, so that its option's parser can check it like a typed one."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(f'“{each}”' for each in value)}]"
    return str(value)


def _misused(command: Command, how: str) -> UserError:
    example = f" Try {code(command.examples[0].line)}." if command.examples else ""
    return UserError(f"{code('!' + command.name)} {how}.{example}")


def split_options(
    command: Command, text: str, others: Collection[Command]
) -> tuple[str, list[tuple[str, str]]]:
    """Take the options out of the text. Other `name=…` stays, as in `X=[…] y=[…]`."""
    kept, options, position = [], [], 0
    for match in _KEY.finditer(text) if command.options else ():
        if match.start() < position:
            continue
        key = match[1].lower()
        many = key in command.options and command.options[key].option.many
        value = (_MANY if many else _ONE).match(text, match.end())
        assert value is not None  # both patterns match the empty string
        matrix = key == "features" and _MATRIX.match(text, match.end())
        if matrix or (value[0].startswith(("[", "(", "np.", "c(")) and not many):
            continue  # a variable in pasted code
        if key in command.options:
            raw = value[0].rstrip(",")
            options.append((key, raw if many else _unquote(raw)))
            kept.append(text[position : match.start()])
            position = value.end()
        elif meant := _own_name(key, command) or nearest(key, command.options):
            raise UserError(f"There is no {code(key + '=')}. Did you mean {code(meant + '=')}?")
        elif command.uses is Uses.DATA and (owners := _owners(key, others)):
            raise UserError(
                f"{code('!' + command.name)} has no {code(key + '=')}. "
                f"That is an option of {listing(owners, most=len(owners))}."
            )
    # Leading spaces stay on a line that holds data: they align a pasted table's header.
    rest = "".join([*kept, text[position:]]).rstrip()
    return (rest.lstrip() if "\n" not in rest else re.sub(r"\A\s*\n", "", rest)), options


def _owners(key: str, commands: Collection[Command]) -> list[str]:
    """The commands on data that take this option, by our name for it or another tool's."""
    return [
        code(f"!{each.name}")
        for each in commands
        if each.uses is Uses.DATA and _own_name(key, each)
    ]


def _own_name(key: str, command: Command) -> str | None:
    return next((name for name in command.options if key in (name, *_KNOWN_AS.get(name, ()))), None)


def _unquote(text: str) -> str:
    return text[1:-1] if re.fullmatch(_QUOTED, text) else text


def number(low: float = -math.inf, high: float = math.inf) -> Callable[[str], float]:
    """A parser for an option that takes a number, bounds included."""
    return lambda text: _within(text, low, high, "a number")


def whole(low: int, high: int) -> Callable[[str], int]:
    """A parser for an option that takes a whole number, where `5,000` can only be thousands."""

    def parse(text: str) -> int:
        if re.fullmatch(r"\d{1,3}([,_]\d{3})+", text):
            text = re.sub("[,_]", "", text)
        return int(_within(text, low, high, "a whole number", whole=True))

    return parse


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


def one_of(*words: str) -> Callable[[str], str]:
    """A parser for an option that takes one of a few words."""

    def parse(text: str) -> str:
        if text.lower() not in words:
            raise ValueError(listing(words, "or"))
        return text.lower()

    return parse


def yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "no", "true", "false", "on", "off"):
        raise ValueError("yes or no")
    return text.lower() in ("yes", "true", "on")


def several(parse: Callable[[str], T]) -> Callable[[str], tuple[T, ...]]:
    """A parser for a list split by commas; in brackets, spaces split it too."""

    def parse_all(text: str) -> tuple[T, ...]:
        if re.fullmatch(r"\[.*\]|\(.*\)", text):
            items = re.findall(_ITEM, text[1:-1])
        else:
            items = re.findall(rf"\s*({_QUOTED}|[^,]+)", text)
        return tuple(parse(_unquote(item.strip())) for item in items or [""])

    return parse_all
