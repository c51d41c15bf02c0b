"""A lesson run with no class, for its author: every fault, and the script with its length."""

from dataclasses import dataclass, field, replace
from random import Random

from bot.chat import Picture, RoomId
from bot.errors import UserError
from bot.services.classroom.bench import bench
from bot.services.classroom.frame import KINDS, Frame
from bot.services.classroom.stage import Stage
from bot.services.hub import Hub
from bot.services.runner import Runner
from bot.store.classes import Class
from bot.teaching import marking, pace, rules, wording
from bot.teaching.cards import Card, Task, located
from bot.teaching.formulas import prose
from bot.teaching.lesson import ACTIVITIES, MARKED, QUESTIONS, Kind, Lesson, LessonError, Step
from bot.text import number, plain

DRAWS = 8  # of each question with fresh values


@dataclass(frozen=True, slots=True)
class Scene:
    step: Step
    card: Card
    picture: Picture | None
    seconds: float


@dataclass(slots=True)
class Rehearsal:
    scenes: list[Scene] = field(default_factory=list)
    extras: list[Scene] = field(default_factory=list)
    faults: list[LessonError] = field(default_factory=list)

    @property
    def minutes(self) -> int:
        """How long the class takes in a room where people take part."""
        return max(1, round(sum(scene.seconds for scene in self.scenes) / 60))


async def rehearse(runner: Runner, frame: Frame, lesson: Lesson) -> Rehearsal:
    done = Rehearsal(faults=list(rules.faults(lesson)))
    hub, stage = runner.hub, Stage(runner, None, Random(0))
    held = Class(0, RoomId("lesson", "preview"), hub.now(), None, lesson.name, "", ())
    for steps, scenes in ((lesson.steps, done.scenes), (lesson.extras, done.extras)):
        for step in steps:
            try:
                if step.kind in KINDS:
                    card, picture = frame.card(held, lesson, step.kind, solo=False), None
                else:
                    card, picture = await _prove(runner, stage, lesson, step)
            except LessonError as error:
                done.faults.append(error)
                continue
            if card:
                scenes.append(Scene(step, card, picture, _seconds(hub, card)))
    for run in lesson.runs:
        try:
            await _prove_run(runner, stage, run)
        except LessonError as error:
            done.faults.append(error)
    done.faults = sorted({str(f): f for f in done.faults}.values(), key=lambda fault: fault.line)
    return done


async def _prove(
    runner: Runner, stage: Stage, lesson: Lesson, step: Step
) -> tuple[Card, Picture | None]:
    dealt, faults = [], []
    for _ in range(DRAWS if step.all("let") else 1):
        try:
            dealt.append(await stage.prepare(lesson, step))
        except LessonError as error:
            faults.append(error)
    if faults and not (dealt and step.all("if")):
        raise faults[0]
    card = dealt[0][0]
    if card.task:
        await _prove_task(runner, step, card.task)
    if step.kind in QUESTIONS:
        _prove_question(step, [card for card, _ in dealt])
    return dealt[0]


async def _prove_run(runner: Runner, stage: Stage, run: Step) -> None:
    """A named block may run again after a restart, and must then give the numbers it gave."""
    first = await stage.result(run)
    if run.name and first.values != (await Stage(runner, None).result(run)).values:
        raise run.error('This gives other numbers each time. Give the command a "seed=".')


async def _prove_task(runner: Runner, step: Step, task: Task) -> None:
    with bench(runner) as place:
        for setting, line in zip(step.all("start"), task.start, strict=True):
            with located(step, setting):
                await place.run(line)
        with located(step, step.all("example", "solution")[0]):
            typed = task.example.partition(" ")[2]
            try:
                reply = await place.run(task.line_for(typed) if task.means else task.example)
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


def _prove_question(step: Step, dealt: list[Card]) -> None:
    for card in dealt:
        if card.kind is Kind.NUMBER and not marking.mark(card, number(card.answer)).right:
            raise step.error(f'The answer as shown, {number(card.answer)}, is not "within:".')
    if step.kind is Kind.NUMBER:
        for index, slip in enumerate(step.all("slip")):
            if all(marking.mark(card, repr(card.options[index].value)).right for card in dealt):
                raise step.error("This slip gives the right answer.", slip)
        return
    for card in dealt:
        for option in card.options:
            if any(o.text == option.text and o.right != option.right for o in card.options):
                raise step.error(f'"{plain(option.text)}" is both right and wrong.')


def _seconds(hub: Hub, card: Card) -> float:
    texts = [card.text]
    if card.kind in ACTIVITIES:
        marked = card.kind in MARKED
        texts = [wording.asking(card, solo=False), wording.solution(card) if marked else ""]
    speed = hub.config.course.words_per_minute
    reading = pace.reading(" ".join(texts), speed, picture=card.picture)
    return reading + pace.USUAL.get(card.kind, 0)
