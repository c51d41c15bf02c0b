"""What a command is called with."""

import asyncio
from dataclasses import dataclass, replace

from bot.chat import Invocation, Message, Person, Quotation, RoomId, Via
from bot.errors import UserError
from bot.services.hub import Hub
from bot.services.post import Post
from bot.services.transcript import Transcript


@dataclass
class Context:
    hub: Hub
    invocation: Invocation
    earlier: tuple[asyncio.Future[object], ...] = ()  # the room's unfinished work on data
    quotations: tuple[Quotation, ...] = ()  # other people's data that the command has read

    @property
    def message(self) -> Message:
        return self.invocation.message

    @property
    def room(self) -> RoomId:
        return self.message.room

    @property
    def person(self) -> Person:
        return self.message.person

    @property
    def is_member(self) -> bool:
        """Whether the speaker belongs to a class, and is not just anyone who found the bot."""
        if self.message.via is Via.LESSON or self.hub.get(Transcript).is_open(self.room):
            return True
        return bool(self.hub.get(Post).rooms_of(self.person, self.room))

    def go_off_record(self) -> None:
        """A command is as private as what it reads. This covers its replies and what it saves."""
        message = replace(self.message, logged=False, off_record=True)
        self.invocation = replace(self.invocation, message=message)

    async def catch_up(self) -> None:
        """Wait for everyone's earlier commands on data in this room, not just the speaker's."""
        if self.earlier:
            await asyncio.wait(self.earlier)

    def require_mentor(self, deed: str) -> None:
        """Refuse all but mentors. In a private room, its one person is in charge."""
        if not (self.person.mentor or self.room.private):
            raise UserError(f"Only a mentor can {deed}.")
