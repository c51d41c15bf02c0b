"""What commands return and adapters deliver."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

from bot.core.messages.incoming import Attachment, Call, Message, Person, RoomId
from bot.plots import Animation, Picture, Scene


@dataclass(frozen=True, slots=True)
class Button:
    """A command to tap. Platforms without buttons leave it out, so the text must do without."""

    label: str
    call: Call
    asks: str = ""  # if set, the label of a one-field form

    def filled(self, value: str) -> Call:
        """The call with the form's value: in the option that was left empty, else as if typed."""
        if empty := [key for key, given in self.call.options.items() if given == ""]:
            return replace(self.call, options={**self.call.options, empty[0]: value})
        return replace(self.call, typed=f"{self.call.typed} {value}".strip())


@dataclass(frozen=True, slots=True)
class Quotation:
    """Someone's words or data, repeated in a reply. It is erased when they are."""

    person: str
    at: float  # when they gave it
    text: str = ""  # as it stands in the reply; empty if the whole reply rests on it
    ref: str = ""  # the message that it came in
    is_question: bool = False  # as against points or a model


class Audience(Enum):
    ROOM = auto()
    PRIVATE = auto()  # the speaker alone, and in no transcript
    RECEIPT = auto()  # private too, but only where it costs no line and sends no DM
    PROGRESS = auto()  # "still working": a platform may show it its own way; in no transcript


@dataclass(frozen=True, slots=True)
class Result:
    """What a command returns. `text` and `short` may hold line breaks and `bot.text.code` spans."""

    text: str
    short: str = ""  # the bare result, which stands by itself, for when lines are scarce
    scene: Scene | Animation | None = None
    file: Attachment | None = None
    buttons: tuple[Button, ...] = ()
    audience: Audience = Audience.ROOM
    refused: bool = False
    logged_as: str | None = None  # what the transcript keeps in place of the text
    quotations: tuple[Quotation, ...] = ()
    values: Mapping[str, Any] = field(default_factory=dict)  # the result in full, as JSON types
    then: Call | None = None  # to run in its place, as if the speaker had typed it after `text`


@dataclass(frozen=True, slots=True)
class Reply(Result):
    """A result that is ready to send: its scene has become a picture."""

    picture: Picture | None = None
    prompt: str = ""  # names the question that the buttons answer, so that they can be closed


@dataclass(frozen=True, slots=True)
class Outgoing:
    """A reply on its way to a platform."""

    room: RoomId
    reply: Reply
    to: Person | None = None  # nobody, when the bot speaks to the whole room
    answers: Message | None = None
    picture_url: str = ""  # links that work from anywhere, where the group has a public address
    file_url: str = ""
    line: int = 0  # its line in the transcript, if it has one
    picture_path: str = ""  # where the transcript keeps them, inside the room's folder
    file_path: str = ""

    @property
    def private(self) -> bool:
        """Whether only one person may see it."""
        return self.room.private or self.reply.audience in (Audience.PRIVATE, Audience.RECEIPT)
