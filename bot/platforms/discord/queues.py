"""Order among tasks, for each room."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.core.messages import RoomId
from bot.platforms import Host

T = TypeVar("T")


class RoomQueues:
    def __init__(self, env: Host) -> None:
        self.waiting: Counter[RoomId] = Counter()  # work that has not started
        self._env = env
        self._locks: WeakValueDictionary[RoomId, asyncio.Lock] = WeakValueDictionary()

    def add(self, room: RoomId, work: Callable[[], Awaitable[T]]) -> asyncio.Task[T]:
        """Do the work once all earlier work for the room has ended, however it ended."""
        self.waiting[room] += 1

        async def take_turn() -> T:
            # Tasks start in the order in which they were made, and a lock is fair.
            async with self._locks.setdefault(room, asyncio.Lock()):
                self.waiting[room] -= 1
                return await work()

        return self._env.spawn(take_turn())
