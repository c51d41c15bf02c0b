"""A step as the class meets it: every value drawn and every formula worked out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from bot.course.engine import attention
from bot.course.engine.formulas import Scope, as_number, command_line, prose, work_out
from bot.course.engine.lesson import TASKS, LessonError, Setting, Step, StepKind
from bot.errors import UserError


@dataclass(frozen=True, slots=True)
class AnswerOption:
    """An option of a choice, a known word, or a known slip in a sum."""

    text: str
    why: str = ""
    right: bool = False
    value: float = 0


@dataclass(frozen=True, slots=True)
class Task:
    """What learners are to do with a command. Its formulas wait for what they type."""

    example: str  # for an exercise, the solution
    start: tuple[str, ...] = ()
    means: str = ""
    goals: tuple[tuple[str, str], ...] = ()  # a formula, and what to say when it fails
    scope: dict[str, Any] = field(default_factory=dict)

    @property
    def command(self) -> str:
        """The one that learners type."""
        return command_in(self.example)

    @property
    def runs(self) -> str:
        """The one whose values count."""
        return command_in(self.means or self.example)

    def line_for(self, typed: str) -> str:
        return command_line(self.means, {**self.scope, "typed": typed})

    def shortfall(self, values: Scope) -> str | None:
        """None if a command's values meet every goal, else what to tell the learner, if any."""
        scope = {**self.scope, "you": dict(values)}
        for goal, note in self.goals:
            if not work_out(goal, scope):
                return prose(note, scope)
        return None


@dataclass(frozen=True, slots=True)
class Card:
    kind: StepKind
    text: str
    id: str = ""
    topic: str = ""
    heading: str = ""
    picture: bool = False
    options: tuple[AnswerOption, ...] = ()
    answer: float = 0
    within: float = 0
    explain: str = ""
    hints: tuple[str, ...] = ()
    again: tuple[str, ...] = ()  # second explanations, nearest first
    points: tuple[str, ...] = ()  # the key points of the section that it begins
    go_on: attention.GoOn = "yes"
    task: Task | None = None

    @property
    def in_percent(self) -> bool:
        """Whether it asks for a share as a percentage, so that 92 may stand for 0.92."""
        return 0 <= self.answer <= 1 and ("%" in self.text or "percent" in self.text)


@contextmanager
def located(step: Step, setting: Setting | None = None) -> Iterator[None]:
    """Give a fault the file and line that it comes from."""
    try:
        yield
    except LessonError:
        raise
    except UserError as error:
        raise step.error(str(error), setting) from None


def texts(step: Step, key: str, scope: Scope) -> tuple[str, ...]:
    """Each of a step's settings of one kind, as the class sees it."""
    return tuple(_prose(step, each.value, scope, each) for each in step.all(key))


def make_card(step: Step, scope: Scope) -> Card:
    """The card for a step, given the values of its commands and draws."""
    card = Card(
        step.kind,
        _prose(step, step.text, scope) or "".join(texts(step, "say", scope)),
        step.id,
        step.topic,
        step.heading,
        options=tuple(_options(step, scope)),
        explain="".join(texts(step, "explain", scope)),
        hints=texts(step, "hint", scope),
    )
    if step.kind is StepKind.CHECK:
        given = step.value("go on")
        go_on = attention.go_on(card.text) if not given else "yes" if given == "yes" else "no"
        return replace(card, go_on=go_on)
    if step.kind is StepKind.NUMBER:
        answer, within = (_number(step, step.all(key)[0], scope) for key in ("answer", "within"))
        share = step.value("within").endswith("%")
        return replace(card, answer=answer, within=abs(within * answer / 100 if share else within))
    return replace(card, task=_task(step, scope)) if step.kind in TASKS else card


def _options(step: Step, scope: Scope) -> Iterator[AnswerOption]:
    for each in step.all("option", "slip", *(("answer", "wrong") * (step.kind is StepKind.WORD))):
        why = _prose(step, each.note, scope, each)
        if each.key == "slip":
            yield AnswerOption(each.name, why, value=_number(step, each, scope))
        elif each.key == "option":
            yield AnswerOption(_prose(step, each.value, scope, each), why, right=bool(each.name))
        else:
            for word in filter(str.strip, _prose(step, each.value, scope, each).split(",")):
                yield AnswerOption(word.strip(), why, right=each.key == "answer")


def _task(step: Step, scope: Scope) -> Task:
    def lines(*keys: str) -> Iterator[str]:
        for each in step.all(*keys):
            with located(step, each):
                yield command_line(each.value, scope)

    goals = tuple((goal.value, goal.note) for goal in step.all("goal"))
    (example,) = lines("example", "solution")
    return Task(example, tuple(lines("start")), step.value("means"), goals, dict(scope))


def _prose(step: Step, template: str, scope: Scope, setting: Setting | None = None) -> str:
    with located(step, setting):
        return prose(template, scope)


def _number(step: Step, setting: Setting, scope: Scope) -> float:
    with located(step, setting):
        return as_number(setting.value.removesuffix("%"), scope)


def command_in(line: str) -> str:
    return line.split()[0].removeprefix("!").lower()
