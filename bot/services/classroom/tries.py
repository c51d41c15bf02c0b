"""Learners' own commands while a `try` or an exercise is open."""

from collections.abc import Callable
from dataclasses import replace

from bot.chat import Invocation, Message, Person, Reply, RoomId, Via
from bot.services.classroom.ears import Found, who
from bot.services.classroom.sitting import Sitting
from bot.services.declaration import Uses
from bot.services.dispatcher import Dispatcher, Listener
from bot.services.hub import Hub
from bot.store import loans
from bot.teaching import wording
from bot.teaching.cards import Task
from bot.teaching.state import Ran, State


class Tries(Listener):
    def __init__(self, hub: Hub, class_of: Callable[[RoomId, Person], Found | None]) -> None:
        self._hub = hub
        self._dispatcher = hub.get(Dispatcher)
        self._class_of = class_of

    def rewrite(self, invocation: Invocation) -> Invocation:
        """Lend the speaker what the task works on, and run what it `means` by their command."""
        message, typed = invocation.message, invocation.arguments.strip()
        command = self._dispatcher.commands.get(invocation.name)
        if not (command and (found := self._task(message))):
            return invocation
        sitting, state, task = found
        if task.means and typed and command.name == task.command:
            arguments = task.line_for(typed).split(maxsplit=1)[1]
            invocation = replace(invocation, name=task.runs, arguments=arguments, options={})
        elif not (task.start and command.uses in (Uses.MODEL, Uses.DATA)):
            return invocation
        db, room, person = self._hub.db, message.room, message.person
        if loans.lend(db, sitting.held.id, state.opened, room, person.id, self._hub.now()):
            for line in task.start:
                started = self._dispatcher.evaluate(Message(room, person, line, Via.LESSON))
                started.add_done_callback(lambda _: loans.note(db, room, person.id))
        return invocation

    def revise(self, invocation: Invocation, reply: Reply) -> Reply:
        """Keep a roomful of tries from burying the task: a text plot takes eight lines."""
        found = self._task(invocation.message)
        if not found or found[2].runs != invocation.name:
            return reply
        _, state, task = found
        if task.means and reply.refused:
            typed = invocation.arguments.strip()
            why = f"{reply.text} {wording.ADDED_TO}" if typed else wording.TYPE_MORE
            return replace(reply, text=why)
        if state.solo or invocation.message.room.private:
            return reply
        picture = reply.picture and replace(reply.picture, text="")
        return replace(reply, text=(task.means and reply.short) or reply.text, picture=picture)

    def answered(self, invocation: Invocation, replies: list[Reply]) -> None:
        message = invocation.message
        found = self._task(message)
        if not found or found[2].runs != invocation.name:
            return
        sitting, _, task = found
        if task.means:
            loans.note(self._hub.db, message.room, message.person.id)
        if replies and not replies[0].refused:
            ran = Ran(who(message), invocation.name, replies[0].values)
            sitting.respond(message, sitting.apply(ran))

    def _task(self, message: Message) -> tuple[Sitting, State, Task] | None:
        found = None if message.via is Via.BOARD else self._class_of(message.room, message.person)
        card = found[1].open_card if found and found[1].paused != "quiz" else None
        return (*found, card.task) if found and card and card.task else None
