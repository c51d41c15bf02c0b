"""Which class each room is in. A quiz may lie on top of a lesson, which waits for it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import random

from bot.core.environment import Environment
from bot.core.messages import Person, RoomId
from bot.core.runner import Runner
from bot.core.sender import Sender
from bot.course.classroom.builtin_steps import BuiltinSteps
from bot.course.classroom.minutes_writer import MinutesWriter
from bot.course.classroom.session import ClassSession
from bot.course.classroom.step_runner import StepRunner
from bot.course.engine import pace
from bot.course.engine.events import Goto, Pause, Resume, Stop
from bot.course.engine.lesson import Lesson, Step
from bot.course.engine.state import Phase, State
from bot.course.lessons.course import Course, parsed
from bot.course.store import classes
from bot.course.store.classes import Class
from bot.errors import UserError
from bot.text import code
from bot.transcript.store import lines
from bot.transcript.transcript import Transcript

log = logging.getLogger(__name__)


@dataclass
class Classroom:
    env: Environment
    course: Course
    minutes: MinutesWriter
    builtin_steps: BuiltinSteps
    runner: Runner
    sender: Sender
    transcript: Transcript

    async def run(self) -> None:
        self._rooms  # noqa: B018 (takes up the classes that the last run left)
        await self.minutes.catch_up()

    def current(self, room: RoomId) -> ClassSession | None:
        """The room's own lesson or quiz."""
        stack = self._rooms.get(room, [])
        while stack and stack[-1].state.phase is Phase.DONE:  # it has ended, or was erased
            stack.pop()
        return stack[-1] if stack else None

    def class_of(self, room: RoomId, person: Person) -> ClassSession | None:
        """The class that a message is for: from a private room, it may be one in a channel."""
        own = self.current(room)
        if not room.private or (own and self.env.now() - own.state.since < pace.PRESENT):
            return own
        theirs = classes.attending(self.env.db, person.id)
        for channel in (*theirs, *self.sender.platforms.rooms_of(person, room)):
            session = None if channel.private else self.current(channel)
            if session and not (own and (session.state.paused or channel not in theirs)):
                return session
        return own

    def is_solo(self, room: RoomId) -> bool:
        return room.private or self.sender.platforms.is_local(room)

    def own_room(self, room: RoomId, person: Person) -> RoomId:
        """Where someone who was met in `room` can be taught alone."""
        if self.is_solo(room):
            return room
        return self.sender.platforms[room.network].private_room(room, person)

    async def start(self, room: RoomId, name: str, by: Person | None = None) -> None:
        """Begin a lesson. It replaces a quiz, a paused class, or a lone learner's own."""
        lesson = self.course.find(name)
        for session in self._rooms.get(room, ()):
            state = session.state
            running = state.phase is not Phase.DONE and state.paused in (None, "quiz")
            if running and not (session.is_quiz or state.solo):
                stop = code("!lesson stop")
                raise UserError(f"{session.lesson.title} is running here. {stop} ends it.")
        for session in list(self._rooms.get(room, ())):  # from below, so that none resumes
            session.apply(Stop())
        self.transcript.note(room, lines.LineKind.LESSON, lesson.title)
        await self._begin(room, lesson, (), by)

    async def quiz(
        self, room: RoomId, ids: Sequence[str], by: Person | None = None, title: str = "Quiz"
    ) -> None:
        """Ask these questions. A lesson in the room waits, and goes on afterwards."""
        if (session := self.current(room)) and session.is_quiz:
            if not (session.state.solo or (by and by.mentor)):
                raise UserError("A quiz is running here already.")
            session.apply(Stop())
        if session := self.current(room):
            session.apply(Pause("quiz"))
        await self._begin(room, self.course.quiz(title, ids), ids, by)

    async def pick(self, room: RoomId, topic: str) -> list[str]:
        """A quiz's questions: on the topic, else on what the room has been taught."""
        db, wanted = self.env.db, self.env.config.course.quiz_questions
        if topic:
            steps = self.course.about(topic)
        else:
            steps = list(self.course.questions().values())
            taught = {each.lesson for each in classes.lessons_in(db, room)}
            steps = [step for step in steps if step.lesson in taught] or steps
        last = classes.last_asked(db, room)
        picked: list[str] = []
        for step in sorted(steps, key=lambda step: (last.get(step.id, 0), random())):
            if len(picked) < wanted and await self._suits(room, step):
                picked.append(step.id)
        if not picked:
            needs = f" They need a model: try {code('!train flowers')} first." if steps else ""
            raise UserError(f"I have no questions to ask here yet.{needs}")
        return picked

    async def _suits(self, room: RoomId, step: Step) -> bool:
        if step.optional:
            try:
                bare = replace(step, heading="", helps=())
                await StepRunner(self.runner, room).prepare(Lesson("", "", ()), bare)
            except UserError:
                return False
        return True

    async def _begin(
        self, room: RoomId, lesson: Lesson, ids: Sequence[str], by: Person | None
    ) -> None:
        stack = self._rooms.setdefault(room, [])  # first, or the new class would count as left over
        state = State(self.is_solo(room), self.env.config.course.words_per_minute)
        owner = (by.id if by else room.name) if room.private else ""
        new = Class(0, room, self.env.now(), None, lesson.name, lesson.title, (*ids,))
        class_id = classes.add(self.env.db, new, lesson.source, owner, state)
        session = self._open(replace(new, id=class_id), lesson)
        stack.append(session)
        session.apply(Goto(0))
        await session.settle()

    @cached_property
    def _rooms(self) -> dict[RoomId, list[ClassSession]]:
        rooms: dict[RoomId, list[ClassSession]] = {}
        for class_row in classes.unfinished(self.env.db):
            try:
                lesson = (
                    parsed(class_row.lesson, classes.source(self.env.db, class_row.id))
                    if class_row.lesson
                    else self.course.quiz(class_row.title, class_row.questions)
                )
            except UserError as error:
                log.error("The class in %s cannot go on: %s", class_row.room.name, error)
                classes.end(self.env.db, class_row.id, self.env.now())
                continue
            session = self._open(class_row, lesson)
            rooms.setdefault(class_row.room, []).append(session)
            # Someone who has their question in private is not sent it again at every restart.
            state = session.state
            if not (class_row.room.private and state.open_card and not state.unsent):
                session.interrupt()
        return rooms

    def _open(self, class_row: Class, lesson: Lesson) -> ClassSession:
        services = (self.runner, self.builtin_steps, self.sender, self.transcript)
        return ClassSession(class_row, lesson, *services, self._finished)

    def _finished(self, session: ClassSession) -> None:
        self.minutes.write(session.class_row)
        if (below := self.current(session.class_row.room)) and below.state.paused == "quiz":
            below.apply(Resume())
