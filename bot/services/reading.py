"""What a line is, by its words alone: a command, a slip for one, or a question."""

import re
from collections.abc import Mapping
from dataclasses import replace

from bot.chat import OFF_RECORD, Invocation, Message
from bot.services.arguments import nearest
from bot.services.declaration import Command
from bot.text import clean

_COMMAND = re.compile(r"([^\W\d]+)(?:[:?]?(?:[ \t]|$)|(?=[\n(\[{`=\d.+−-]))(.*)", re.S)


def tidy(message: Message) -> Message:
    """The message without control characters or `[off]`, and knowing whether it is logged."""
    text, quoted = clean(message.text), clean(message.quoted)
    addressed = message.addressed and clean(message.addressed)
    off = OFF_RECORD.match(text) or OFF_RECORD.match(addressed or "")
    was_clean = (text, addressed, quoted) == (message.text, message.addressed, message.quoted)
    if was_clean and not (off or message.room.private):
        return message
    return replace(
        message,
        text=OFF_RECORD.sub("", text),
        addressed=addressed and OFF_RECORD.sub("", addressed),
        quoted=quoted,
        logged=message.logged and not (off or message.room.private),
    )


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
    return text.endswith("?") or _is_wordy(text) or (text.strip().isalpha() and not command.text)
