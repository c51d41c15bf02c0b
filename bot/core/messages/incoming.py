"""What adapters hand to the dispatcher."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Self

OFF_RECORD = re.compile(r"\A\s*\[off\]\s*", re.I)  # begins a line that is not to be logged
WHY_UNPROVEN = (
    "A nick does not prove who used it before a break, such as when I restart or lose my "
    "connection, or when you are not in the class channel."
)


class RoomId(NamedTuple):
    """A channel, a thread, or one person's private conversation with the bot."""

    network: str  # an IRC network's name, "discord-<server id>", "discord" for DMs, or "console"
    name: str  # the case-folded channel, a Discord channel's id, or the person's id if private
    private: bool = False

    @property
    def key(self) -> str:
        """The form in which the database names the room."""
        return f"{self.network} {'@' if self.private else '='}{self.name}"

    @classmethod
    def from_key(cls, key: str) -> Self:
        network, _, rest = key.partition(" ")
        return cls(network, rest[1:], private=rest[0] == "@")


@dataclass(frozen=True, slots=True)
class Person:
    """One human. Two values are equal when they are the same human."""

    id: str  # unique over all networks, and kept across renames
    name: str = field(compare=False)
    mentor: bool = field(default=False, compare=False)
    # What was stored under `id` from this time on is provably theirs: 0 for an account, else the
    # start of their unbroken connection.
    proven_since: float = field(default=0.0, compare=False)


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file, in either direction."""

    name: str
    data: bytes = field(repr=False)


class Via(StrEnum):
    TEXT = "text"
    SLASH = "slash"
    BUTTON = "button"
    BOARD = "board"  # the whiteboard in a browser
    LESSON = "lesson"  # a lesson, a question or a note runs it


@dataclass(frozen=True, slots=True)
class Message:
    """Something a person said or pressed."""

    room: RoomId
    person: Person
    text: str
    via: Via = Via.TEXT
    addressed: str | None = None  # if it began with the bot's name, the text after that
    attachments: tuple[Attachment, ...] = ()
    quoted: str = ""  # the text of the message that it replies to
    truncated: bool = False  # the platform may have cut off its end
    logged: bool = True  # false outside the class channels, and off the record
    off_record: bool = False  # it was marked `[off]`, so nothing of it may reach anyone else
    ref: str = ""  # the platform's id for it; an edit comes with the same one
    edited: bool = False
    prompt: str = ""  # for a button, the `Reply.prompt` that it stood under
    origin: object = field(default=None, compare=False, repr=False)  # the adapter's own handle

    @property
    def words(self) -> str:
        """The text, without the bot's name at its start."""
        return (self.text if self.addressed is None else self.addressed).strip()


@dataclass(frozen=True, slots=True)
class Call:
    """A command's name and its arguments. Whoever made it, they are checked before it runs."""

    name: str
    text: str = ""  # for the parameter that takes free text
    options: Mapping[str, object] = field(default_factory=dict)
    # What a person or a lesson file wrote after the name. Only this is searched for `key=value`.
    typed: str = ""
    implicit: bool = False  # read without a prefix, as `sigmoid 0.3` is, so it may be a sentence

    def __str__(self) -> str:
        """As someone would type it, without the prefix."""
        options = (f"{key}={value}" for key, value in self.options.items())
        return " ".join(filter(None, [self.name, self.text, self.typed, *options]))
