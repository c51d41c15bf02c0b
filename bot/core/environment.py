"""What all of the bot runs on: its settings, database, workers, clock and background tasks."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.config import Config, Home
from bot.core.workers import Workers
from bot.storage.database import Database, is_full

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass(eq=False)
class Environment:
    config: Config
    home: Home
    db: Database
    workers: Workers
    now: Callable[[], float]  # Unix time
    tasks: set[asyncio.Task[Any]] = field(default_factory=set, kw_only=True)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run something in the background. If it fails, that is logged and the bot goes on."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if is_full(error):
                log.error("A background task could not save, as the disk is full.")
            else:
                log.error("A background task failed", exc_info=error)

    async def cancel_tasks(self) -> None:
        while self.tasks:
            for task in self.tasks:
                task.cancel()
            await asyncio.wait(self.tasks)
