"""What the engine can ask for."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from bot.course.engine.cards import Card

ResponseKind = Literal["reply", "private", "receipt", "refusal"]


class Score(NamedTuple):
    right: int = 0
    answered: int = 0


@dataclass(frozen=True, slots=True)
class Say:
    """Tell the room. When one with a ticket is out, the engine expects `Delivered`."""

    text: str
    ticket: int = 0
    picture: bool = False  # with the card's picture
    asks: bool = False  # with the card's buttons


@dataclass(frozen=True, slots=True)
class Prepare:
    """Run a step's commands, and come back with `Prepared`."""

    step: int


@dataclass(frozen=True, slots=True)
class Respond:
    """Answer the person whose act this was."""

    text: str
    kind: ResponseKind = "reply"
    helps: Literal["tip", "hint"] | None = None  # if it is true only while the activity is open


@dataclass(frozen=True, slots=True)
class Tally:
    """Show a count under an activity, where that costs no line."""

    opened: int
    status: str
    closed: bool = False


@dataclass(frozen=True, slots=True)
class Entered:
    section: int
    points: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grade:
    person: str
    right: bool
    slip: str = ""


@dataclass(frozen=True, slots=True)
class Marked:
    """Keep the results of a question or an exercise."""

    card: Card
    grades: tuple[Grade, ...]
    count: Score | None = None  # for a question, what anyone may be told


@dataclass(frozen=True, slots=True)
class BrokenOff:
    """The class ends in the middle of a section, whose key points were therefore not taught."""

    section: int


@dataclass(frozen=True, slots=True)
class Finished:
    pass


Effect = Say | Prepare | Respond | Tally | Entered | Marked | BrokenOff | Finished
