"""What a line is, by its words alone: a command, a slip for one, or a question."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.core.arguments import nearest
from bot.core.declaration import Command
from bot.core.messages import Call, Message
from bot.text import clean

_COMMAND = re.compile(r"([^\W\d]+)(?:[:?]?(?:[ \t]|$)|(?=[\n(\[{`=\d.+−-]))(.*)", re.S)
_OFF = re.compile(r"\s*((\S{1,40}?)\s*)??\[off\]\s*", re.I)
_ASSIGNMENT = re.compile(r"(?:\([a-z]\w*\) ?)?=")  # code, such as `loss = …` or `sigmoid(z) = …`
_DATA = re.compile(r"(?:[=;\t\n]|\w,\w+,\w)(?!.*\?\Z)", re.S)  # unless it ends as a question
_TWO_SCORES = re.compile(r"[a-z _:]*(?:r2|f1)?[ :=]*[\d.]+[%, a-z]*\b(?:test|val)[^;\n]*", re.I)
# A word that is no part of a sum, as in "sigmoid of 1" and "loss stuck at 0.693".
_NOT_A_SUM = re.compile(r"\b(?!(?:ln|log|exp|sqrt|abs|pi)\b)[a-z]{2,}\b(?! *=)", re.I)
# Words that no command takes, as in "quiz me" and "train again".
_SPOKEN = re.compile(r"me|us|it|again|longer|more", re.I)
_SMALL = r"(?:on|for|with|using|to|into|about|the|my|me|it|this|that|these|an?(?= [a-z]{2})|please)"
_SENTENCE = re.compile(rf"\s*(?:{_SMALL}|[a-z]+ for)(?:[\s?.!]|\Z)", re.I)
# Words before a first number, as in "train moons degree 3", which would be read as a point.
_NO_POINT = re.compile(rf"[a-z ]+ {_SMALL} |[a-z-]+ [a-z][a-z ]* [\d.]+[a-z ]*\Z", re.I)
# A number that English joins to more, as in "add 3 and 4": no point is written so.
_JOINED = re.compile(r"[a-z ]*[-\d., ]*\d,? (?:and|to|plus|with|or|vs) \S", re.I)


def tidy(message: Message) -> Message:
    """The message without control characters or `[off]`, and knowing whether it is logged."""
    text, marked = without_off(clean(message.text), to_us=message.room.private)
    rest, rest_marked = without_off(clean(message.addressed or ""), to_us=True)
    off = message.off_record or marked or rest_marked
    return replace(
        message,
        text=text,
        addressed=message.addressed and rest,
        quoted=clean(message.quoted),
        logged=message.logged and not (off or message.room.private),
        off_record=off,
    )


def without_off(text: str, *, to_us: bool = False) -> tuple[str, bool]:
    """The text without an `[off]` at its start or after a command or name, and whether it had one.

    In a line that is meant for the bot, any first word may be a command.
    """
    found = _OFF.match(text)
    if not found or (found[2] and found[2].isalnum() and not to_us):
        return text, False
    return (found[1] or "") + text[found.end() :], True


def tidy_call(call: Call) -> Call:
    """A platform's own call, without control characters."""
    options = {key: clean(v) if isinstance(v, str) else v for key, v in call.options.items()}
    return replace(call, options=options, typed=clean(call.typed))


def as_call(line: str) -> Call | None:
    """A line that a person or a lesson file wrote, from the command's name on."""
    found = _COMMAND.fullmatch(line)
    return Call(found[1].lower(), typed=found[2]) if found else None


def from_lesson(line: str) -> Call:
    return as_call(clean(line).strip().removeprefix("!")) or Call(line)


def _is_wordy(text: str) -> bool:
    words = len(re.findall(r"[^\W\d]{2,}", text))
    return words >= 2 and words > len(re.findall(r"\d+", text))


def is_slip(call: Call, commands: Mapping[str, Command]) -> bool:
    """Whether an unprefixed line is a mistyped command, as `sigmod 0.3` is."""
    numbers = re.fullmatch(r"[\W\d]*\d[\W\d]*", call.typed)
    return bool(numbers and nearest(call.name, commands))


def is_sentence(message: Message, call: Call, commands: Mapping[str, Command]) -> bool:
    """Whether a command's name only opens a sentence, as in `search the log for sigmoid`."""
    command = commands.get(call.name)
    if command is None or command.name == "ask":
        return False
    if command.name == "train" and _TWO_SCORES.fullmatch(call.typed):
        return True  # "train 0.9, test 0.6" would pass for a point
    is_no_point = _NO_POINT.match(call.typed) or _JOINED.match(call.typed)
    return bool(_SENTENCE.match(call.typed) or (command.takes_file and is_no_point))


def is_question(message: Message, call: Call, command: Command) -> bool:
    """Whether a line that merely starts like a command is one: `loss and cost, the same?`"""
    if not call.implicit or command.name == "ask":
        return False
    text = call.typed
    if _ASSIGNMENT.match(text):
        return True
    if command.name == "try" and text and not re.search(r"\b(?:w|θ|theta)[_\d]* *=", text):
        return True  # with no weights it is the English word, as in "try degree 3"
    if command.name == "explain" and re.match(r"(?:the|this|that|my)\b", text, re.I):
        return True  # no point starts so, as in "explain the 6.365"
    if command.name in ("sigmoid", "logit", "loss") and _NOT_A_SUM.search(text):
        return True
    if command.name == "log" and re.search(r"\d", text):
        return True  # the logarithm, as in "log odds of 0.2"
    if _SPOKEN.fullmatch(text.strip(" .!")):
        return True
    if command.name == "plot" and text not in ("", "each"):
        return True  # it draws only the model, so "plot iris" asks for something else
    if message.attachments or (command.takes_file and _DATA.search(text)):
        return False
    return text.endswith("?") or _is_wordy(text) or (text.strip().isalpha() and not command.text)
