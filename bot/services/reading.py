"""What a line is, by its words alone: a command, a slip for one, or a question."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.chat import Invocation, Message
from bot.services.arguments import nearest
from bot.services.declaration import Command
from bot.text import clean

_COMMAND = re.compile(r"([^\W\d]+)(?:[:?]?(?:[ \t]|$)|(?=[\n(\[{`=\d.+−-]))(.*)", re.S)
_OFF = re.compile(r"\s*((\S{1,40}?)\s*)??\[off\]\s*", re.I)
_DATA = re.compile(r"(?:[=;\t\n]|\w,\w+,\w)(?!.*\?\Z)", re.S)  # unless it ends as a question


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


def as_command(message: Message, line: str) -> Invocation | None:
    found = _COMMAND.fullmatch(line)
    return Invocation(message, found[1].lower(), found[2]) if found else None


def _is_wordy(text: str) -> bool:
    words = len(re.findall(r"[^\W\d]{2,}", text))
    return words >= 2 and words > len(re.findall(r"\d+", text))


def is_slip(found: Invocation, commands: Mapping[str, Command]) -> bool:
    """Whether an unprefixed line is a mistyped command, as `sigmod 0.3` is."""
    numbers = re.fullmatch(r"[\W\d]*\d[\W\d]*", found.arguments)
    return bool(numbers and nearest(found.name, commands))


def is_question(invocation: Invocation, command: Command) -> bool:
    """Whether a line that merely starts like a command is one: `loss and cost, the same?`"""
    if invocation.prefixed or command.name == "ask":
        return False
    text = invocation.arguments
    if invocation.message.attachments or (command.takes_file and _DATA.search(text)):
        return False
    return text.endswith("?") or _is_wordy(text) or (text.strip().isalpha() and not command.text)
