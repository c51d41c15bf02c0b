"""A lesson as it was written: steps whose text still holds its `{{formulas}}`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from bot.errors import UserError


class StepKind(StrEnum):
    SAY = "say"
    RUN = "run"
    AGAIN = "again"
    CHECK = "check"
    TRY = "try"
    GUESS = "guess"
    EXERCISE = "exercise"
    CHOICE = "choice"
    NUMBER = "number"
    WORD = "word"
    # The bot's own steps, around the author's.
    WELCOME = "welcome"
    ROLL = "roll"
    RECALL = "recall"
    SUMMARY = "summary"
    FAREWELL = "farewell"
    RESULT = "result"


QUESTIONS = frozenset({StepKind.CHOICE, StepKind.NUMBER, StepKind.WORD})
VOTES = QUESTIONS | {StepKind.GUESS}
MARKED = QUESTIONS | {StepKind.EXERCISE}
TASKS = frozenset({StepKind.TRY, StepKind.EXERCISE})
CHECKS = frozenset({StepKind.ROLL, StepKind.RECALL, StepKind.CHECK})
ACTIVITIES = VOTES | TASKS | CHECKS


class LessonError(UserError):
    """A fault in a lesson's file."""

    def __init__(self, file: str, line: int, fault: str) -> None:
        super().__init__(f"{file}:{line}: {fault}")
        self.line = line


@dataclass(frozen=True, slots=True)
class Setting:
    """`key name: value` in a block, and the indented note under it. An option is one too."""

    key: str
    name: str
    value: str
    note: str
    line: int


@dataclass(frozen=True, slots=True)
class Step:
    """A paragraph or a block. It carries all that it needs, so it can be asked anywhere."""

    kind: StepKind
    text: str = ""
    settings: tuple[Setting, ...] = ()
    name: str = ""
    lesson: str = ""
    file: str = ""
    line: int = 0
    section: int = -1  # an index into `Lesson.sections`; none for the bot's own steps
    heading: str = ""  # said before the text, as a section or a quiz question begins
    text_table: Mapping[str, Any] = field(default_factory=dict, compare=False)  # the `[text]` table
    needs: tuple["Step", ...] = ()  # the `run` blocks whose values it uses
    helps: tuple["Step", ...] = ()  # the blocks with a second explanation for it, nearest first

    @property
    def id(self) -> str:
        return f"{self.lesson}/{self.name}"

    @property
    def topic(self) -> str:
        return " ".join(self.value("topic").lower().split()) or self.lesson

    @property
    def optional(self) -> bool:
        """Whether it is a question that does not suit every room or every draw."""
        return bool(self.all("room", "if"))

    def all(self, *keys: str) -> list[Setting]:
        return [setting for setting in self.settings if setting.key in keys]

    def value(self, key: str) -> str:
        return next((setting.value for setting in self.all(key)), "")

    def error(self, fault: str, at: Setting | None = None) -> LessonError:
        return LessonError(self.file, at.line if at else self.line, fault)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    line: int
    points: tuple[Step, ...] = ()


@dataclass(frozen=True, slots=True)
class Lesson:
    """A lesson, or with no name a quiz."""

    name: str
    title: str
    steps: tuple[Step, ...]
    sections: tuple[Section, ...] = ()
    extras: tuple[Step, ...] = ()
    order: float = 0
    next: str = ""
    reading: tuple[str, ...] = ()
    file: str = ""
    source: str = ""
    runs: tuple[Step, ...] = ()  # every `run` block, shown or not

    @property
    def questions(self) -> list[Step]:
        """Those that can be asked outside the lesson."""
        steps = (*self.steps, *self.extras)
        return [s for s in steps if s.kind in QUESTIONS and s.value("quiz") != "no"]

    def start_of(self, section: int) -> int:
        return next(index for index, step in enumerate(self.steps) if step.section == section)
