"""A command's options, as a sentence gives them: "degree three", "500 epochs", "no scaling".

All goes by the command's declaration. `english.toml` adds the other ways to say an option.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from bot.conversation.english import NUMBER, compiled
from bot.core.arguments import KNOWN_AS
from bot.core.declaration import Command
from bot.core.options import Option, schema_of

ENGLISH = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_COUNTS = {word: n for n, word in enumerate(_UNITS.split())}
_COUNTS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_COUNTS |= {word: n for n, word in enumerate(_ORDINALS.split(), 1)}
_FACTORS = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6}
_COUNT = rf"\b(?:{'|'.join(_COUNTS)})\b"
_SPELLED = re.compile(
    rf"(?:(?:\ba |({_COUNT}|(?<![\w.])\d+) ?)?(hundred|thousand|million|(?<=\d)k)\b)"
    rf"|({_COUNT}(?:(?<=ty)[ -]{_COUNT})?)"
)
VALUE = rf"(?<![\w.])(?:[1-9]\d{{0,2}}(?:,000)+\b|{NUMBER})(?!\.?\d)"
_AND = r"\s*(?:,(?: and| or)?|and|or|vs\.?|versus|against|\s)\s*"
LINK = r"(?:\s*(?:[=:]|\b(?:of|to|at|is|as|be|set|equals?|about|like|say|just|only|value)\b))*\s*"
_WITHOUT = r"(?:no|not|without(?: any)?|don'?t|turn off) "


def reworded(words: str, rewordings: dict[str, str]) -> str:
    """With each phrase that a pattern matches put in the words that stand for it."""
    for phrase, meant in rewordings.items():
        words = compiled(rf"(?<![\w'])(?:{phrase})(?![\w'])".replace("\n", "")).sub(meant, words)
    return " ".join(words.split())


def in_digits(words: str) -> str:
    """With "two hundred", "5k" and "30 percent" written as 200, 5000 and 30%."""

    def digits(found: re.Match[str]) -> str:
        parts = re.findall(r"\w+", found[1] or found[3] or "1")
        return str(sum(int(_COUNTS.get(each, each)) for each in parts) * _FACTORS.get(found[2], 1))

    words = re.sub(r"\b(?:minus|negative) (?=\.?\d)", "-", _SPELLED.sub(digits, words))
    return re.sub(r"(?<=\d) ?(?:%|per ?cent\b)", "%", words)


def take_options(words: str, command: Command) -> tuple[dict[str, str], str]:
    """The options, as typed after `=`, and the rest of the sentence with its numbers in digits.

    A number in the rest is one that could not be placed. The command itself checks the values.
    """
    options = {name: each.option for name, each in command.options.items()}
    found, rest = _take_numbers(in_digits(words), options)
    for name, option in options.items():
        values: dict[str, int] = {}
        for pattern, value in _phrases(name, option):
            if name in found or (values and not option.many):
                break
            if phrase := compiled(rf"(?<!\w)(?:{pattern})(?!\w)").search(rest):
                values[phrase.expand(value)] = phrase.start()
                rest = f"{rest[: phrase.start()]}{' ' * len(phrase[0])}{rest[phrase.end() :]}"
        if values:
            found[name] = ",".join(sorted(values, key=values.__getitem__))
    # A family's own option, such as a tree's depth, says which model is meant.
    for name in list(found):
        if options[name].models:
            found.setdefault("model", options[name].models[0])
    return {name: found[name] for name in options if name in found}, " ".join(rest.split())


def names_of(name: str) -> str:
    """A pattern for all that an option is called."""
    known = (each.replace("_", "[_ ]") for each in (name, *KNOWN_AS.get(name, ())))
    return rf"(?:{'|'.join(filter(None, [ENGLISH['names'].get(name), *known]))})(?![^\W\d])"


def _take_numbers(words: str, options: dict[str, Option]) -> tuple[dict[str, str], str]:
    """From left to right, so that "degree 3 steps 100" and "100 steps 0.1 rate" both pair up."""
    patterns = {}
    for name, option in options.items():
        if _takes_numbers(option):
            called = names_of(name)
            more = rf"(?:{_AND}(?:{called}{LINK})?{VALUE}(?! ?(?!{called})(?:{_all(options)})))*"
            value = VALUE + more * option.many
            patterns[name] = compiled(
                rf"(?<!\w){called}{LINK}({value})|({value})(?:st|nd|rd|th)?[ -]?{called}"
            )
    found: dict[str, str] = {}
    while matches := [(m, name) for name, each in patterns.items() if (m := each.search(words))]:
        match, name = min(matches, key=lambda pair: (pair[0].start(), -pair[0].end()))
        numbers = [each.replace(",", "") for each in re.findall(VALUE, match[1] or match[2])]
        found[name] = ",".join(filter(None, [found.get(name), *numbers]))
        words = f"{words[: match.start()]} ; {words[match.end() :]}"
        if not options[name].many:
            del patterns[name]
    return found, words


def _all(options: dict[str, Option]) -> str:
    """A number that such a name follows is that option's, unless the name has its own after it."""
    return "|".join(rf"{names_of(name)}(?!{LINK}{VALUE})" for name in options)


def _takes_numbers(option: Option) -> bool:
    schema = schema_of(option.parse)
    schema = schema.get("items", schema)
    if schema.get("type") != "string":
        return schema.get("type") in ("number", "integer")
    # A parser with no schema takes either any name, or numbers of its own kind.
    try:
        option.parse("word")
    except ValueError:
        return True
    return False


def _phrases(name: str, option: Option) -> Iterator[tuple[str, str]]:
    """Patterns, each with the value that it stands for."""
    schema = schema_of(option.parse)
    schema = schema.get("items", schema)
    yield rf"{name} ?= ?(?!gradient)([\w.,-]*\w)", r"\1"
    yield from ENGLISH["phrases"].get(name, {}).items()
    yield from ((re.escape(word), word) for word in schema.get("enum", ()))
    if schema.get("type") == "boolean":
        if option.many:
            yield rf"with (?:and|or|vs) without {names_of(name)}", "yes,no"
        yield rf"{_WITHOUT}{names_of(name)}|un{names_of(name)}|{names_of(name)} (?:off|no)", "no"
        yield names_of(name), "yes"
