"""From the words after a command to its function's arguments."""

import re
from collections.abc import Collection
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from bot.core.declaration import Command, Parameter, Uses
from bot.core.messages import Call
from bot.core.options import ITEM, QUOTED, unquote
from bot.errors import UserError
from bot.text import code, listing, quote

_KEY = re.compile(r"(?<![^\s;,])(?:--)?([A-Za-zλα]\w{0,20})[ \t]*[=＝][ \t]*")
_ONE = re.compile(rf"{QUOTED},?|[^\s;]*")
_MANY = re.compile(rf"(?:\[[^\]\n]*\]|\([^)\n]*\)|{ITEM}(?:,[ \t]*(?!\w+[ \t]*=){ITEM})*),?|")
_MODEL = re.compile(rf"\bmodel[ \t]*[=＝][ \t]*({_MANY.pattern})")
_MATRIX = re.compile(r"np\.|[\[(]\s*[\[(]")
# What other tools and courses call our options.
KNOWN_AS = {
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
    for parameter in command.parameters:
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
    kept, options, position, known = [], [], 0, _counted(command, text)
    for match in _KEY.finditer(text) if known else ():
        if match.start() < position:
            continue
        key = match[1].lower()
        many = key in known and known[key].option.many
        value = (_MANY if many else _ONE).match(text, match.end())
        assert value is not None  # both patterns match the empty string
        matrix = key == "features" and _MATRIX.match(text, match.end())
        if matrix or (value[0].startswith(("[", "(", "np.", "c(")) and not many):
            continue  # a variable in pasted code
        if key in known:
            raw = value[0].rstrip(",")
            options.append((key, raw if many else unquote(raw)))
            kept.append(text[position : match.start()])
            position = value.end()
        elif meant := _own_name(key, command) or nearest(key, known):
            raise UserError(f"There is no {code(key + '=')}. Did you mean {code(meant + '=')}?")
        elif command.uses is Uses.DATA and (owners := _owners(key, others)):
            raise UserError(
                f"{code('!' + command.name)} has no {code(key + '=')}. "
                f"That is an option of {listing(owners, most=len(owners))}."
            )
    # Leading spaces stay on a line that holds data: they align a pasted table's header.
    rest = "".join([*kept, text[position:]]).rstrip()
    lone = re.fullmatch(r"\s*(?:\w+\s+)?(\w+)=[\d,]+", rest)  # as data, this would have no label
    if lone and lone[1] in command.options.keys() - known.keys():
        models = (code(f"model={it}") for it in command.options[lone[1]].option.models)
        raise UserError(f"{code(lone[1] + '=')} needs {listing(models, 'or')} beside it.")
    return (rest.lstrip() if "\n" not in rest else re.sub(r"\A\s*\n", "", rest)), options


def _counted(command: Command, text: str = "") -> dict[str, Parameter]:
    """A family's own options count only beside its `model=`, since features may share a name."""
    models = set(re.findall(r"\w+", " ".join(_MODEL.findall(text.lower()))))
    return {
        name: each
        for name, each in command.options.items()
        if not each.option.models or models.intersection(each.option.models)
    }


def _owners(key: str, commands: Collection[Command]) -> list[str]:
    """The commands on data that take this option, by our name for it or another tool's."""
    return [
        code(f"!{each.name}")
        for each in commands
        if each.uses is Uses.DATA and _own_name(key, each)
    ]


def _own_name(key: str, command: Command) -> str | None:
    names = _counted(command)
    return next((name for name in names if key in (name, *KNOWN_AS.get(name, ()))), None)
