"""An empty room in which a lesson's commands run, out of the learners' reach."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.chat import Message, Person, Reply, RoomId, Via
from bot.errors import UserError
from bot.services.dispatcher import Dispatcher
from bot.services.hub import Hub
from bot.store import scratch
from bot.teaching.cards import command_in
from bot.text import plain

GROUPS = ("Basics", "Data", "Models", "Seeing it learn")  # the commands that a lesson may run


@dataclass(frozen=True, slots=True)
class Bench:
    hub: Hub
    room: RoomId
    person: Person

    async def run(self, line: str, room: RoomId | None = None) -> Reply:
        dispatcher, room = self.hub.get(Dispatcher), room or self.room
        name = command_in(line)
        if name in dispatcher.commands and dispatcher.commands[name].group not in GROUPS:
            raise UserError(f"A lesson cannot run !{name}: only commands on numbers and models.")
        message = Message(room, self.person, line, Via.LESSON, logged=False)
        reply, *_ = await dispatcher.evaluate(message) or [Reply("")]
        if reply.refused:
            raise UserError(f"!{name} was refused: {plain(reply.text)}")
        return reply


@contextmanager
def bench(hub: Hub) -> Iterator[Bench]:
    name = secrets.token_hex(8)
    room, person = RoomId("lesson", name), Person(f"lesson/{name}", "the lesson", mentor=True)
    try:
        yield Bench(hub, room, person)
    finally:
        scratch.erase(hub.db, room, person.id)
