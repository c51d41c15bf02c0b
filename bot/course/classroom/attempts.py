"""Learners' own commands while a `try` or an exercise is open."""

from dataclasses import dataclass, replace

from bot.core.declaration import Uses
from bot.core.dispatcher import Listener
from bot.core.messages import Call, Message, Person, Reply, RoomId, Via
from bot.core.reading import from_lesson
from bot.core.runner import Runner
from bot.course.classroom.answer_reader import speaker_of
from bot.course.classroom.rooms import Classroom
from bot.course.classroom.session import ClassSession
from bot.course.engine import wording
from bot.course.engine.cards import Task
from bot.course.engine.events import Ran
from bot.course.store import saved_models


@dataclass
class AttemptListener(Listener):
    classroom: Classroom
    runner: Runner

    def rewrite(self, message: Message, call: Call) -> Call:
        """Lend the speaker what the task works on, and run what it `means` by their command."""
        command, typed = self.runner.commands.get(call.name), call.typed.strip()
        session, task = self._open_task(message)
        if not (command and session and task):
            return call
        if task.means and typed and command.name == task.command:
            call = replace(from_lesson(task.line_for(typed)), implicit=call.implicit)
        elif not (task.start and command.uses in (Uses.MODEL, Uses.DATA)):
            return call
        self._lend_model(session, task, message.room, message.person)
        return call

    def _lend_model(self, session: ClassSession, task: Task, room: RoomId, person: Person) -> None:
        """Set the person's own model aside, once for each task, and train the task's."""
        db, now, opened = self.runner.env.db, self.runner.env.now(), session.state.opened
        if not saved_models.set_aside(db, session.class_row.id, opened, room, person.id, now):
            return
        for line in task.start:
            started = self.runner.run(Message(room, person, line, Via.LESSON), from_lesson(line))
            started.add_done_callback(lambda _: saved_models.mark_lesson_model(db, room, person.id))

    def revise(self, message: Message, call: Call, reply: Reply) -> Reply:
        """Keep a roomful of tries from burying the task: a text plot takes eight lines."""
        session, task = self._open_task(message)
        if not (session and task and task.runs == call.name):
            return reply
        if task.means and reply.refused:
            typed = call.typed.strip()
            why = f"{reply.text} {wording.ADDED_TO}" if typed else wording.TYPE_MORE
            return replace(reply, text=why)
        if session.state.solo or message.room.private:
            return reply
        picture = reply.picture and replace(reply.picture, text="")
        return replace(reply, text=(task.means and reply.short) or reply.text, picture=picture)

    def answered(self, message: Message, call: Call, replies: list[Reply]) -> None:
        session, task = self._open_task(message)
        if not (session and task and task.runs == call.name):
            return
        if task.means:
            saved_models.mark_lesson_model(self.runner.env.db, message.room, message.person.id)
        if replies and not replies[0].refused:
            ran = Ran(speaker_of(message), call.name, replies[0].values)
            session.respond(message, session.apply(ran))

    def _open_task(self, message: Message) -> tuple[ClassSession | None, Task | None]:
        session = self.classroom.class_of(message.room, message.person)
        if session is None or message.via is Via.BOARD or session.state.paused == "quiz":
            return None, None
        card = session.state.open_card
        return session, card.task if card else None
