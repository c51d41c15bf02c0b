"""What a command is called with."""

import asyncio

from bot.chat import Invocation, Message, Person, RoomId
from bot.errors import UserError
from bot.frozen import frozen
from bot.services.hub import Hub


@frozen
class Context:
    hub: Hub
    invocation: Invocation
    earlier: tuple[asyncio.Future[object], ...] = ()  # the room's unfinished work on data

    @property
    def message(self) -> Message:
        return self.invocation.message

    @property
    def room(self) -> RoomId:
        return self.message.room

    @property
    def person(self) -> Person:
        return self.message.person

    async def catch_up(self) -> None:
        """Wait for everyone's earlier commands on data in this room, not just the speaker's."""
        if self.earlier:
            await asyncio.wait(self.earlier)

    def require_mentor(self, deed: str) -> None:
        """Refuse all but mentors. In a private room, its one person is in charge."""
        if not (self.person.mentor or self.room.private):
            raise UserError(f"Only a mentor can {deed}.")
