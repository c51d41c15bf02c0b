"""Checks each call against its command's declaration, and runs it in its turn."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bot.core.arguments import bind, nearest
from bot.core.command_queue import CommandQueue
from bot.core.context import Context
from bot.core.declaration import Command, Uses, services_of
from bot.core.environment import Environment
from bot.core.messages import Call, Message, Result, RoomId, Via
from bot.core.options import Option
from bot.core.workers import for_whom
from bot.errors import UserError
from bot.storage.database import is_full
from bot.text import code

log = logging.getLogger(__name__)
T = TypeVar("T")
Finish = Callable[[Context, list[Result]], Coroutine[Any, Any, T]]


class Runner:
    def __init__(self, env: Environment, is_member: Callable[[Message], bool]) -> None:
        self.env = env
        self.commands: dict[str, Command] = {}  # those that people can type
        self._internal: dict[str, Command] = {}
        self._is_member = is_member
        self._services: dict[type, object] = {}
        self._queues: defaultdict[RoomId, CommandQueue] = defaultdict(CommandQueue)

    def install(self, commands: Iterable[Command], services: Iterable[object] = ()) -> None:
        """Add commands, and the services that their parameters ask for."""
        self._services |= {type(each): each for each in services}
        for each in commands:
            if missing := set(services_of(each.function).values()) - self._services.keys():
                raise TypeError(f"!{each.name} needs {missing}, which app.py does not give it.")
            (self._internal if each.internal else self.commands)[each.name] = each

    def start(self, message: Message, call: Call, finish: Finish[T]) -> asyncio.Task[T]:
        """Queue a call. Its turn lasts until `finish` has dealt with its results or its refusal."""
        ctx, queue = self._context(message, call), self._queues[message.room]
        try:
            command, arguments = self._check(ctx)
            board = command.uses_board(message, arguments)
            queued = command.uses is not Uses.NOTHING
            ahead = queue.ahead_of(message.person, board=board) if queued else []
        except UserError as error:
            return self.env.spawn(finish(ctx, [Result(str(error), refused=True)]))
        ctx.earlier, ctx.earlier_own = queue.unfinished(), queue.unfinished(message.person)

        async def take_turn() -> T:
            for_whom.set(message.person.id)
            if ahead:
                await asyncio.wait(ahead)
            try:
                results = await self._call(command, ctx, arguments)
            except Exception as error:
                results = [Result(_explain(error, ctx), refused=True)]
            quoted = ctx.quotations
            return await finish(
                ctx, [replace(r, quotations=r.quotations + quoted) for r in results]
            )

        task = self.env.spawn(take_turn())
        if queued:
            queue.enter(message.person, task, board=board)
        return task

    def end_turn(self, room: RoomId) -> None:
        """The running command is over, so that one which it hands over to does not wait for it."""
        self._queues[room].leave(asyncio.current_task())

    def run(self, message: Message, call: Call) -> asyncio.Task[Result]:
        """Queue a call for its first result alone. Nothing is recorded, drawn or sent."""

        async def first(_: Context, results: list[Result]) -> Result:
            return results[0] if results else Result("")

        return self.start(message, call, first)

    def suggest(self, message: Message, option: Option) -> list[str]:
        """The values to offer someone who is typing an option."""
        if option.suggest is None:
            return []
        ctx = self._context(message, Call(""))
        return list(option.suggest(ctx, **self._needs(option.suggest)))

    def _context(self, message: Message, call: Call) -> Context:
        return Context(self.env, message, call, self._is_member(message), self._run_nested)

    def _check(self, ctx: Context) -> tuple[Command, dict[str, Any]]:
        """A typed line has no `options` yet, so it cannot reach an internal command."""
        name = ctx.call.name
        command = self.commands.get(name) or (
            self._internal.get(name) if ctx.call.options else None
        )
        if command is None:
            meant = nearest(name, self.commands)
            hint = f"Did you mean {code('!' + meant)}?" if meant else f"{code('!help')} lists mine."
            raise UserError(f"I have no command {code('!' + name[:40])}. {hint}")
        arguments = bind(command, ctx.call, self.commands.values())
        command.access_for(arguments).check(ctx.message)
        return command, arguments

    async def _run_nested(self, ctx: Context) -> Sequence[Result]:
        """It waits only for work that came before the outer command, so it cannot deadlock."""
        command, arguments = self._check(ctx)
        if command.uses is not Uses.NOTHING:
            await ctx.catch_up()
        return await self._call(command, ctx, arguments)

    async def _call(
        self, command: Command, ctx: Context, arguments: dict[str, Any]
    ) -> Sequence[Result]:
        results = await command.function(ctx, **self._needs(command.function), **arguments)
        return [results] if isinstance(results, Result) else results

    def _needs(self, function: Callable[..., Any]) -> Mapping[str, object]:
        return {name: self._services[kind] for name, kind in services_of(function).items()}


def _explain(error: Exception, ctx: Context) -> str:
    """What to tell someone whose command raised an error."""
    if isinstance(error, UserError):
        return str(error)
    if not isinstance(error, OSError | sqlite3.OperationalError):
        log.error("!%s failed", ctx.call.name, exc_info=error)
        return "That went wrong on my side, not yours. Whoever runs me has the details."
    if ctx.message.via is Via.LESSON and isinstance(error, sqlite3.Error):
        raise error  # the class waits for the disk, where a refusal would make it skip the step
    cause = error.strerror if isinstance(error, OSError) else error
    cause = "my disk is full" if is_full(error) else cause
    log.error("!%s could not save: %s", ctx.call.name, cause, exc_info=not is_full(error))
    return f"I could not save that ({cause}). Please tell whoever runs me."
