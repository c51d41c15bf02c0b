"""A lesson run with no class, for its author: every fault, and the script with its length."""

from dataclasses import dataclass, field, replace
from random import Random

from bot.core.environment import Environment
from bot.core.messages import Picture, RoomId
from bot.core.runner import Runner
from bot.course.classroom.builtin_steps import KINDS, BuiltinSteps
from bot.course.classroom.sandbox import open_sandbox
from bot.course.classroom.step_runner import StepRunner
from bot.course.engine import marking, pace, wording
from bot.course.engine.cards import Card, Task, located
from bot.course.engine.formulas import prose
from bot.course.engine.lesson import (
    ACTIVITIES,
    MARKED,
    QUESTIONS,
    Lesson,
    LessonError,
    Step,
    StepKind,
)
from bot.course.lessons import lint
from bot.course.store.classes import Class
from bot.errors import UserError
from bot.text import number, plain

DRAWS = 8  # of each question with fresh values


@dataclass(frozen=True, slots=True)
class StepPreview:
    step: Step
    card: Card
    picture: Picture | None
    seconds: float


@dataclass(slots=True)
class DryRun:
    previews: list[StepPreview] = field(default_factory=list)
    extras: list[StepPreview] = field(default_factory=list)
    faults: list[LessonError] = field(default_factory=list)

    @property
    def minutes(self) -> int:
        """How long the class takes in a room where people take part."""
        return max(1, round(sum(preview.seconds for preview in self.previews) / 60))


async def dry_run(runner: Runner, builtin_steps: BuiltinSteps, lesson: Lesson) -> DryRun:
    outcome = DryRun(faults=list(lint.faults(lesson)))
    env, step_runner = runner.env, StepRunner(runner, None, Random(0))
    class_row = Class(0, RoomId("lesson", "preview"), env.now(), None, lesson.name, "", ())
    for steps, previews in ((lesson.steps, outcome.previews), (lesson.extras, outcome.extras)):
        for step in steps:
            try:
                if step.kind in KINDS:
                    card, picture = (
                        builtin_steps.card(class_row, lesson, step.kind, solo=False),
                        None,
                    )
                else:
                    card, picture = await _check_step(runner, step_runner, lesson, step)
            except LessonError as error:
                outcome.faults.append(error)
                continue
            if card:
                previews.append(StepPreview(step, card, picture, _seconds(env, card)))
    for run in lesson.runs:
        try:
            await _check_run(runner, step_runner, run)
        except LessonError as error:
            outcome.faults.append(error)
    outcome.faults = sorted(
        {str(f): f for f in outcome.faults}.values(), key=lambda fault: fault.line
    )
    return outcome


async def _check_step(
    runner: Runner, step_runner: StepRunner, lesson: Lesson, step: Step
) -> tuple[Card, Picture | None]:
    drawn, faults = [], []
    for _ in range(DRAWS if step.all("let") else 1):
        try:
            drawn.append(await step_runner.prepare(lesson, step))
        except LessonError as error:
            faults.append(error)
    if faults and not (drawn and step.all("if")):
        raise faults[0]
    card = drawn[0][0]
    if card.task:
        await _check_task(runner, step, card.task)
    if step.kind in QUESTIONS:
        _check_question(step, [card for card, _ in drawn])
    return drawn[0]


async def _check_run(runner: Runner, step_runner: StepRunner, run: Step) -> None:
    """A named block may run again after a restart, and must then give the numbers it gave."""
    first = await step_runner.result(run)
    if run.name and first.values != (await StepRunner(runner, None).result(run)).values:
        raise run.error('This gives other numbers each time. Give the command a "seed=".')


async def _check_task(runner: Runner, step: Step, task: Task) -> None:
    with open_sandbox(runner) as sandbox:
        for setting, line in zip(step.all("start"), task.start, strict=True):
            with located(step, setting):
                await sandbox.run(line)
        with located(step, step.all("example", "solution")[0]):
            typed = task.example.partition(" ")[2]
            try:
                reply = await sandbox.run(task.line_for(typed) if task.means else task.example)
            except UserError as error:
                if task.start or task.means:
                    raise
                raise UserError(f'{error} If it needs a model, add "start: !train …".') from None
            values = reply.values
    for setting, goal in zip(step.all("goal"), task.goals, strict=True):
        with located(step, setting):
            if replace(task, goals=(goal,)).shortfall(values) is not None:
                raise UserError("The solution does not meet this goal.")
            prose(setting.note, {**task.scope, "you": dict(values)})


def _check_question(step: Step, drawn: list[Card]) -> None:
    for card in drawn:
        if card.kind is StepKind.NUMBER and not marking.mark(card, number(card.answer)).right:
            raise step.error(f'The answer as shown, {number(card.answer)}, is not "within:".')
    if step.kind is StepKind.NUMBER:
        for index, slip in enumerate(step.all("slip")):
            if all(marking.mark(card, repr(card.options[index].value)).right for card in drawn):
                raise step.error("This slip gives the right answer.", slip)
        return
    for card in drawn:
        for option in card.options:
            if any(o.text == option.text and o.right != option.right for o in card.options):
                raise step.error(f'"{plain(option.text)}" is both right and wrong.')


def _seconds(env: Environment, card: Card) -> float:
    texts = [card.text]
    if card.kind in ACTIVITIES:
        marked = card.kind in MARKED
        texts = [wording.card_message(card, solo=False), wording.solution(card) if marked else ""]
    speed = env.config.course.words_per_minute
    reading = pace.reading(" ".join(texts), speed, picture=card.picture)
    return reading + pace.USUAL.get(card.kind, 0)
