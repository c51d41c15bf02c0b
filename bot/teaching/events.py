"""What can happen to a class."""

from dataclasses import dataclass
from typing import Literal

from bot.teaching.cards import Card
from bot.teaching.formulas import Scope
from bot.teaching.state import Secrecy, Why

Noise = Literal["talk", "command", "aside"]


@dataclass(frozen=True, slots=True)
class Who:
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
    why: Why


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

    who: Who
    kind: Noise


@dataclass(frozen=True, slots=True)
class Here:
    who: Who


@dataclass(frozen=True, slots=True)
class Lost:
    who: Who
    private: bool = False


@dataclass(frozen=True, slots=True)
class Voted:
    who: Who
    text: str
    bare: bool = False  # sent with no command, so it may have been meant for something else


@dataclass(frozen=True, slots=True)
class WantsHint:
    who: Who
    private: bool


@dataclass(frozen=True, slots=True)
class Ran:
    who: Who
    command: str
    values: Scope


Control = Goto | Prepared | Delivered | Tick | Delayed | Pause | Resume | Skip | Stop
Act = Heard | Here | Lost | Voted | WantsHint | Ran
Event = Control | Act
