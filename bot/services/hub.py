"""What every service, command and adapter is handed."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar, cast

from bot.config import Config, Home
from bot.store.database import Database, is_full
from bot.workers import Workers

log = logging.getLogger(__name__)
S = TypeVar("S", bound="Service")
T = TypeVar("T")


@dataclass
class Hub:
    config: Config
    home: Home
    db: Database
    workers: Workers
    now: Callable[[], float]  # Unix time
    _services: dict[type["Service"], "Service"] = field(default_factory=dict)
    _tasks: set[asyncio.Task[Any]] = field(default_factory=set)

    def get(self, kind: type[S]) -> S:
        """The one service of this kind, made when it is first asked for."""
        if kind not in self._services:
            self._services[kind] = kind(self)
        return cast(S, self._services[kind])

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run something in the background. If it fails, that is logged and the bot goes on."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if is_full(error):
                log.error("A background task could not save, as the disk is full.")
            else:
                log.error("A background task failed", exc_info=error)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)


class Service:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub

    async def run(self) -> None:
        """Background work, for as long as the bot is up. The app starts it."""
