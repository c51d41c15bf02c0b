"""Order among tasks, for each room."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from bot.adapters import Host
from bot.chat import RoomId

T = TypeVar("T")


class Queues:
    def __init__(self, hub: Host) -> None:
        self.waiting: Counter[RoomId] = Counter()  # work that has not started
        self._hub = hub
        self._ends: dict[RoomId, set[asyncio.Future[Any]]] = {}  # what the next work waits for

    def add(self, room: RoomId, work: Callable[[], Awaitable[T]]) -> asyncio.Task[T]:
        """Do the work once all earlier work for the room has ended, however it ended."""
        ahead = self._ends.pop(room, None)
        self.waiting[room] += 1

        async def take_turn() -> T:
            if ahead:
                await asyncio.wait(ahead)
            self.waiting[room] -= 1
            return await work()

        task = self._hub.spawn(take_turn())
        self.hold(room, task)
        return task

    def hold(self, room: RoomId, until: asyncio.Future[Any]) -> None:
        """Make later work wait for something that is already under way."""
        self._ends.setdefault(room, set()).add(until)
        until.add_done_callback(lambda _: self._release(room, until))

    def _release(self, room: RoomId, done: asyncio.Future[Any]) -> None:
        ends = self._ends.get(room, set())
        ends.discard(done)
        if not ends:
            self._ends.pop(room, None)
