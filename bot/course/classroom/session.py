"""One unfinished class: feeds the engine its events, saves, and then carries out its effects."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.core.messages import Audience, Message, Picture, Reply
from bot.core.runner import Runner
from bot.core.sender import Sender
from bot.course.classroom import buttons
from bot.course.classroom.builtin_steps import KINDS, BuiltinSteps
from bot.course.classroom.pending_help import PendingHelp
from bot.course.classroom.step_runner import StepRunner
from bot.course.engine import effects, pace, wording
from bot.course.engine.advance import advance
from bot.course.engine.cards import Card
from bot.course.engine.events import Delayed, Delivered, Event, Pause, Prepared, Resume, Tick
from bot.course.engine.lesson import Lesson, Step, StepKind
from bot.course.engine.state import Phase, State
from bot.course.store import classes, saved_models
from bot.course.store.classes import Answer, Class, ReachedSection
from bot.errors import UserError
from bot.transcript.store import lines, quotations
from bot.transcript.transcript import Transcript

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0  # how soon a lost or regained connection is noticed
BUSY_BACKLOG = 4.0  # seconds of waiting replies at which the class lets them go first
_AUDIENCES = {"receipt": Audience.RECEIPT, "private": Audience.PRIVATE}


def as_reply(response: effects.Respond) -> Reply:
    audience = _AUDIENCES.get(response.kind, Audience.ROOM)
    return Reply(response.text, audience=audience, refused=response.kind == "refusal")


@dataclass(eq=False)
class ClassSession:
    class_row: Class
    lesson: Lesson
    runner: Runner
    builtin_steps: BuiltinSteps
    sender: Sender
    transcript: Transcript
    on_finished: Callable[["ClassSession"], None]

    def __post_init__(self) -> None:
        self._env = self.sender.env
        self._step_runner = StepRunner(self.runner, self.class_row.room)
        self._preparing: set[asyncio.Task[None]] = set()
        self._sending = 0
        self._asking: list[asyncio.Future[bool]] = []  # the deliveries of the open activity's text
        self._help = self._no_help()
        self._stalled = False  # an event of the class's own could not be saved
        self._changed = asyncio.Event()
        self._env.spawn(self._run_timer())

    @property
    def state(self) -> State:
        """Read from the database at each use, so that an erased person stays erased."""
        return classes.state(self._env.db, self.class_row.id) or State(phase=Phase.DONE)

    @property
    def is_quiz(self) -> bool:
        return not self.lesson.name

    def prompt(self, opened: int) -> str:
        """The name of an activity's buttons."""
        return f"{self.class_row.id}.{opened}"

    def apply(self, event: Event, picture: Picture | None = None) -> list[effects.Respond]:
        """Let something happen. Returns what is to be said to the person whose act it was."""
        db, now = self._env.db, self._env.now()
        if (before := self.state).phase is Phase.DONE:
            return []
        after, emitted = advance(self.lesson, before, event, now)
        excused = self._help.excused(timed_out=isinstance(event, Tick))
        with db.transaction():
            classes.save(db, self.class_row, before, after)
            if picture and isinstance(event, Prepared) and after.card is event.card:
                classes.keep_picture(db, self.class_row.id, picture)
            for effect in emitted:
                self._save_effect(effect, now, excused)
        self._changed.set()
        if before.open_card and not (after.open_card and after.opened == before.opened):
            self._withdraw()
        deliveries = [each for effect in emitted if (each := self._carry_out(effect, after))]
        for ticket, delivery in deliveries:
            if delivery.done():
                self._delivered(ticket, arrived=delivery.result())
            else:
                self._sending += 1
                self._env.spawn(self._await_delivery(ticket, delivery))
        return [effect for effect in emitted if isinstance(effect, effects.Respond)]

    def respond(self, message: Message, responses: list[effects.Respond]) -> None:
        """Answer someone's act. The activity waits for its tips and hints to reach them."""
        for each in responses:
            delivery = self.sender.send(message.room, as_reply(each), message.person, message)
            if each.helps and not self.state.solo:
                self._help.add(message.person.id, delivery, tip=each.helps == "tip")

    def interrupt(self) -> None:
        """Wait until the room can be reached, and then say where the class was."""
        self._proceed(Pause("away"))

    async def settle(self) -> None:
        """Wait until no step's commands are running."""
        while running := [task for task in self._preparing if not task.done()]:
            await asyncio.wait(running)

    def _no_help(self) -> PendingHelp:
        return PendingHelp(self._env.now, lambda seconds: self._proceed(Delayed(seconds)))

    def _withdraw(self) -> None:
        """Take back what has not been sent yet of an activity that is over."""
        self._help.withdraw()
        for delivery in self._asking:
            delivery.cancel()
        self._help, self._asking = self._no_help(), []

    def _save_effect(self, effect: effects.Effect, now: float, excused: set[str]) -> None:
        """Save what an effect adds to the record, in the same transaction as the state."""
        db, class_row = self._env.db, self.class_row
        match effect:
            case effects.Entered(section, points):
                title = self.lesson.sections[section].title
                classes.add_section(db, class_row.id, ReachedSection(now, title, points))
                saved_models.restore_all(db, class_row.id)
            case effects.Finished():
                classes.end(db, class_row.id, now)
                saved_models.restore_all(db, class_row.id)
            case effects.BrokenOff(section):
                classes.drop_points(db, class_row.id, self.lesson.sections[section].title)
            case effects.Marked(card, grades, count):
                asked = None
                if count is not None:
                    text, solution = card.text, wording.solution(card, lettered=False)
                    asked = classes.add_question(db, class_row.id, card.id, text, solution, count)
                answers = [
                    Answer(grade.person, now, card.id, card.topic, grade.right, grade.slip)
                    for grade in grades
                    if grade.right or grade.person not in excused
                ]
                classes.add_answers(db, class_row, answers, asked)

    def _carry_out(
        self, effect: effects.Effect, state: State
    ) -> tuple[int, asyncio.Future[bool]] | None:
        room = self.class_row.room
        match effect:
            case effects.Say():
                delivery = self.sender.send(room, self._reply(effect, state))
                if effect.asks:
                    self._asking.append(delivery)
                return (effect.ticket, delivery) if effect.ticket else None
            case effects.Prepare(step):
                task = self._env.spawn(self._prepare(step, solo=state.solo))
                self._preparing.add(task)
                task.add_done_callback(self._preparing.discard)
            case effects.Tally(opened, status, closed):
                if platform := self.sender.platforms.get(room.network):
                    platform.update_prompt(room, self.prompt(opened), status, closed=closed)
            case effects.Entered(section):
                title = self.lesson.sections[section].title
                self.transcript.note(room, lines.LineKind.SECTION, title)
            case effects.Finished():
                self.on_finished(self)
        return None

    def _reply(self, say: effects.Say, state: State) -> Reply:
        picture = classes.picture(self._env.db, self.class_row.id) if say.picture else None
        quoted = quotations.in_class(self._env.db, self.class_row.id)
        reply = Reply(say.text, picture=picture, quotations=quoted)
        if say.asks and (card := state.open_card):
            card_buttons = buttons.under(card, solo=state.solo)
            return replace(reply, buttons=card_buttons, prompt=self.prompt(state.opened))
        return reply

    async def _prepare(self, index: int, *, solo: bool) -> None:
        """Whatever goes wrong with a step, the class goes on."""
        step, card, picture = self.lesson.steps[index], None, None
        try:
            card, picture = await self._make_card(step, solo=solo)
        except UserError as error:
            card = _apology(step, error)
        except sqlite3.Error as error:
            return self._stall(error)
        except Exception:
            log.exception("%s:%d failed", step.file, step.line)
        return self._proceed(Prepared(index, card), picture)

    async def _make_card(self, step: Step, *, solo: bool) -> tuple[Card | None, Picture | None]:
        if step.kind in KINDS:
            return self.builtin_steps.card(self.class_row, self.lesson, step.kind, solo=solo), None
        if not (step.text or step.settings):  # a quiz's question that has left the course
            return None, None
        try:
            return await self._step_runner.prepare(self.lesson, step)
        except UserError:  # a worker may have died, or a draw been unlucky
            return await self._step_runner.prepare(self.lesson, step)

    async def _await_delivery(self, ticket: int, delivery: asyncio.Future[bool]) -> None:
        await asyncio.wait([delivery])
        self._sending -= 1
        if not delivery.cancelled():
            self._delivered(ticket, arrived=delivery.result())

    def _delivered(self, ticket: int, *, arrived: bool) -> None:
        if arrived:
            self._proceed(Delivered(ticket))
        else:  # where the bot is connected and still not heard, it waits for a sign of life
            connected = self.sender.platforms.reaches(self.class_row.room)
            self._proceed(Pause("silence" if connected else "away"))

    def _proceed(self, event: Event, picture: Picture | None = None) -> None:
        """Apply an event that nobody would send again if it were lost."""
        try:
            self.apply(event, picture)
        except sqlite3.Error as error:
            self._stall(error)

    def _stall(self, error: sqlite3.Error) -> None:
        if not self._stalled:
            log.error(
                "The class in %s waits, as it cannot be saved: %s", self.class_row.room.name, error
            )
        self._stalled = True
        self._changed.set()

    async def _run_timer(self) -> None:
        while (state := self.state).phase is not Phase.DONE:
            self._changed.clear()
            if event := self._next_event(state):
                self._proceed(event)
                if self._stalled:
                    await asyncio.sleep(POLL_SECONDS)
            else:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._timeout(state)):
                        await self._changed.wait()

    def _next_event(self, state: State) -> Event | None:
        """What the clock and the connection call for now."""
        room, now = self.class_row.room, self._env.now()
        platform = self.sender.platforms.get(room.network)
        if self._stalled and state.paused:
            self._stalled = False
        if self._stalled:
            return Pause("away")
        if platform is None or not platform.reaches(room):
            return None if state.paused or state.solo else Pause("away")
        if state.paused == "away":
            return None if self._sending else Resume()
        if state.deadline is None:
            return None
        if now < state.deadline:
            clock_went_back = state.deadline - now > state.wait + pace.MOST_BUSY
            return Pause("away") if clock_went_back and not state.paused else None
        busy = platform.backlog(room) > BUSY_BACKLOG and now < state.due + state.max_hold
        return None if busy or self._help.holds_class else Tick()

    def _timeout(self, state: State) -> float | None:
        if state.paused == "silence":
            return pace.PRESENT
        if state.paused != "away" and (state.paused or state.solo):
            return None
        left = (state.deadline or 0) - self._env.now()
        return max(left, 0.01) if 0 < left < POLL_SECONDS else POLL_SECONDS


def _apology(step: Step, error: UserError) -> Card | None:
    if step.optional:
        return None
    log.warning("%s", error)
    return Card(StepKind.SAY, f"I have to leave out a step here. For the lesson's author: {error}")
