"""First in, first out, for the commands of one room that share a model or the board."""

import asyncio
from dataclasses import dataclass
from typing import Any

from bot import limits
from bot.core.messages import Person
from bot.errors import UserError

SLOW_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class _Job:
    person: Person
    board: bool
    arrived: float
    task: asyncio.Task[Any]
    done: asyncio.Future[None]


class CommandQueue:
    def __init__(self) -> None:
        self._jobs: list[_Job] = []  # unfinished, in order of arrival

    def unfinished(self, person: Person | None = None) -> tuple[asyncio.Future[None], ...]:
        """Everyone's, or one person's. A command that hands over to another is done by then."""
        jobs = (job for job in self._jobs if person in (None, job.person))
        return tuple(job.done for job in jobs if job.task is not asyncio.current_task())

    def ahead_of(self, person: Person, *, board: bool) -> list[asyncio.Future[None]]:
        """What a new command must wait for. Refuses it if its speaker has too much waiting."""
        own = [job for job in self._jobs if job.person == person]
        slow = own and asyncio.get_running_loop().time() - own[0].arrived > SLOW_SECONDS
        if len(own) > (limits.WAITING_JOBS if slow else limits.WAITING_COMMANDS):
            raise UserError(
                f"I am still working on your last {len(own)} commands, which is my limit. "
                "Send this one again when they are answered."
            )
        return [job.done for job in self._jobs if job.person == person or (board and job.board)]

    def enter(self, person: Person, task: asyncio.Task[Any], *, board: bool) -> None:
        loop = asyncio.get_running_loop()
        self._jobs.append(_Job(person, board, loop.time(), task, loop.create_future()))
        task.add_done_callback(self.leave)

    def leave(self, task: asyncio.Task[Any] | None) -> None:
        if job := next((job for job in self._jobs if job.task is task), None):
            self._jobs.remove(job)
            job.done.set_result(None)
