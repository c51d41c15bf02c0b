"""What the engine remembers of a class."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from bot.course.engine import pace
from bot.course.engine.cards import Card
from bot.course.engine.effects import Say, Score
from bot.course.engine.lesson import VOTES
from bot.text import WORDS_PER_MINUTE

# A mentor asked; nobody answered; the bot cannot reach the room; a quiz came in between.
PauseReason = Literal["mentor", "silence", "away", "quiz"]


class Phase(StrEnum):
    PREPARING = "preparing"  # the step's commands are running
    READING = "reading"  # it has been said, and the next step follows
    OPEN = "open"  # learners have something to do
    DONE = "done"


class Secrecy(StrEnum):
    OPEN = "open"  # the room saw it
    HIDDEN = "hidden"  # only the bot did
    OFF_RECORD = "off"  # it is answered, but never counted or kept


@dataclass(frozen=True, slots=True)
class Attendee:
    """One person in the class."""

    name: str
    mentor: bool
    seen: float
    vote: str = ""  # on the open card
    round: int = 0  # in which they cast it
    hints: int = 0  # taken in private
    listed: bool = True  # false while all that they have said is off the record
    secrecy: Secrecy = Secrecy.OPEN  # of their vote
    talked_since: bool = False  # the room has, so their next line may be a reply to that


@dataclass(slots=True)
class State:
    """Stored as JSON, apart from `attendees`: nothing else in it is about a person."""

    solo: bool = False  # one learner sets the pace, so no timer runs
    words_per_minute: float = WORDS_PER_MINUTE
    step: int = 0
    phase: Phase = Phase.PREPARING
    card: Card | None = None
    paused: PauseReason | None = None
    attendees: dict[str, Attendee] = field(default_factory=dict)

    ticket: int = 0
    unsent: tuple[Say, ...] = ()  # said again after a restart
    wait: float = 0  # the timer that starts once they are out
    deadline: float | None = None
    due: float = 0  # the deadline, before anything held it up
    mentor_until: float = 0
    busy_until: float = 0
    overran: bool = False  # the room was still busy when the class last stopped waiting for it

    lead_in: str = ""  # goes in front of the next card, where it costs no line

    opened: int = 0  # counts the activities, and so names the open one
    since: float = 0  # when it was put to the room
    round: int = 1
    first_count: Score | None = None  # of all the votes before a discussion, if it may be told
    has_discussed: bool = False  # the class knows by now how a second round goes
    nudged: bool = False
    hints: int = 0
    explained: tuple[str, ...] = ()  # the section's second explanations that are used up
    explained_until: float = 0  # the last of them is still being read

    @property
    def just_closed(self) -> Card | None:
        """The question whose answer the room is reading, and for which votes may still come."""
        asked = self.card and self.card.kind in VOTES and self.phase is Phase.READING
        return self.card if asked and not self.solo else None

    @property
    def max_hold(self) -> float:
        """How long a busy room may hold the class. One that never pauses soon holds it little."""
        return pace.AFTER_COMMAND if self.overran else pace.MOST_BUSY

    @property
    def open_card(self) -> Card | None:
        return self.card if self.phase is Phase.OPEN else None

    def votes(self) -> dict[str, str]:
        """By person, without those that are off the record."""
        attendees = self.attendees.items()
        return {p: s.vote for p, s in attendees if s.vote and s.secrecy is not Secrecy.OFF_RECORD}
