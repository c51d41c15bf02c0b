"""An empty room in which a lesson's commands run, out of the learners' reach."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ParamSpec, TypeVar

from bot.chat import Message, Person, Reply, RoomId, Via
from bot.errors import UserError
from bot.plots.undrawn import undrawn
from bot.plots.untitled import untitled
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
    """Workers that run each job through `manner`, which changes what it draws."""

    workers: Workers
    manner: Callable[[Callable[[], Any]], Any]

    async def run(self, job: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await self.workers.run(self.manner, partial(job, *args, **kwargs))
        return result


@dataclass(frozen=True, slots=True)
class Bench:
    hub: Hub
    room: RoomId
    person: Person

    async def run(self, line: str, room: RoomId | None = None) -> Reply:
        return await self._run(self.hub.get(Dispatcher), line, room or self.room)

    async def run_untitled(self, line: str) -> Reply:
        """For a question, whose answer the picture's title might give away."""
        return await self._run(
            self._dispatcher(_Drawing(self.hub.workers, untitled)), line, self.room
        )

    async def run_undrawn(self, line: str) -> Reply:
        """For its numbers alone."""
        dispatcher = self._dispatcher(_Drawing(self.hub.workers, undrawn))
        return replace(await self._run(dispatcher, line, self.room), picture=None)

    def _dispatcher(self, workers: Workers) -> Dispatcher:
        dispatcher = Dispatcher(replace(self.hub, workers=workers))
        dispatcher.commands = self.hub.get(Dispatcher).commands
        return dispatcher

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
