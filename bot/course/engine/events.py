"""What can happen to a class."""

from dataclasses import dataclass
from typing import Literal

from bot.course.engine.cards import Card
from bot.course.engine.formulas import Scope
from bot.course.engine.state import PauseReason, Secrecy

MessageKind = Literal["talk", "command", "aside"]


@dataclass(frozen=True, slots=True)
class Speaker:
    id: str
    name: str
    mentor: bool = False
    secrecy: Secrecy = Secrecy.OPEN  # of this act


@dataclass(frozen=True, slots=True)
class Goto:
    step: int


@dataclass(frozen=True, slots=True)
class Prepared:
    step: int
    card: Card | None  # none, if the step is to be left out


@dataclass(frozen=True, slots=True)
class Delivered:
    ticket: int


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed."""


@dataclass(frozen=True, slots=True)
class Delayed:
    """Learners have waited this long for tips or hints, and are owed the time."""

    seconds: float


@dataclass(frozen=True, slots=True)
class Pause:
    why: PauseReason


@dataclass(frozen=True, slots=True)
class Resume:
    """Go on after a pause."""


@dataclass(frozen=True, slots=True)
class Skip:
    """Close the open activity, or leave the step."""


@dataclass(frozen=True, slots=True)
class Stop:
    """End the class early."""


@dataclass(frozen=True, slots=True)
class Heard:
    """Any message in the room. `aside` is for the class's own commands, which make no noise."""

    speaker: Speaker
    kind: MessageKind


@dataclass(frozen=True, slots=True)
class Here:
    speaker: Speaker


@dataclass(frozen=True, slots=True)
class Lost:
    speaker: Speaker
    private: bool = False


@dataclass(frozen=True, slots=True)
class Voted:
    speaker: Speaker
    text: str
    bare: bool = False  # sent with no command, so it may have been meant for something else


@dataclass(frozen=True, slots=True)
class WantsHint:
    speaker: Speaker
    private: bool


@dataclass(frozen=True, slots=True)
class Ran:
    speaker: Speaker
    command: str
    values: Scope


ControlEvent = Goto | Prepared | Delivered | Tick | Delayed | Pause | Resume | Skip | Stop
LearnerEvent = Heard | Here | Lost | Voted | WantsHint | Ran
Event = ControlEvent | LearnerEvent
