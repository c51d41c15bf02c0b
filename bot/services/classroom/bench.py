"""An empty room in which a lesson's commands run, out of the learners' reach."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import ParamSpec, TypeVar

from bot.chat import Message, Person, Reply, RoomId, Via
from bot.errors import UserError
from bot.plots.manner import Manner, drawing
from bot.services.dispatcher import Dispatcher
from bot.services.hub import Hub
from bot.store import scratch
from bot.teaching.cards import command_in
from bot.text import plain
from bot.workers import Workers

GROUPS = ("Basics", "Data", "Models", "Seeing it learn")  # the commands that a lesson may run

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class _Drawing:
    """Workers whose jobs draw in another manner."""

    workers: Workers
    manner: Manner

    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.workers.run(drawing, self.manner, partial(job, *args, **kwargs))


@dataclass(frozen=True, slots=True)
class Bench:
    hub: Hub
    room: RoomId
    person: Person

    async def run(self, line: str, room: RoomId | None = None) -> Reply:
        return await self._run(self.hub.get(Dispatcher), line, room or self.room)

    async def run_untitled(self, line: str) -> Reply:
        """For a question, whose answer the picture's title might give away."""
        return await self._run_in(Manner.UNTITLED, line)

    async def run_undrawn(self, line: str) -> Reply:
        """For its numbers alone."""
        return replace(await self._run_in(Manner.UNDRAWN, line), picture=None)

    async def _run_in(self, manner: Manner, line: str) -> Reply:
        dispatcher = Dispatcher(replace(self.hub, workers=_Drawing(self.hub.workers, manner)))
        dispatcher.commands = self.hub.get(Dispatcher).commands
        return await self._run(dispatcher, line, self.room)

    async def _run(self, dispatcher: Dispatcher, line: str, room: RoomId) -> Reply:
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
