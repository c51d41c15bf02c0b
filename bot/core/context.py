"""What a command is called with."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from bot.core.environment import Environment
from bot.core.messages import Call, Message, Person, Quotation, Result, RoomId


@dataclass
class Context:
    env: Environment
    message: Message
    call: Call
    is_member: bool  # the speaker belongs to a class, and is not just anyone who found the bot
    run_nested: Callable[["Context"], Awaitable[Sequence[Result]]]
    earlier: Sequence[asyncio.Future[None]] = ()  # the room's unfinished work on data
    earlier_own: Sequence[asyncio.Future[None]] = ()  # the speaker's part of that
    quotations: tuple[Quotation, ...] = ()  # other people's data that the command has read

    @property
    def room(self) -> RoomId:
        return self.message.room

    @property
    def person(self) -> Person:
        return self.message.person

    def go_off_record(self) -> None:
        """A command is as private as what it reads. This covers its replies and what it saves."""
        self.message = replace(self.message, logged=False, off_record=True)

    async def catch_up(self) -> None:
        """Wait for everyone's earlier commands on data in this room, not just the speaker's."""
        if self.earlier:
            await asyncio.wait(self.earlier)

    async def catch_up_own(self) -> None:
        if self.earlier_own:
            await asyncio.wait(self.earlier_own)

    async def run(self, call: Call) -> Result:
        """Run another command inside this turn, with the speaker's rights. Raises its refusal."""
        inner = replace(self, call=call)
        try:
            result, *_ = await self.run_nested(inner) or [Result("")]
        finally:
            self.message, self.quotations = inner.message, inner.quotations
        return result
