"""What each platform does for the rest of the bot."""

import asyncio
from abc import ABC, abstractmethod

from bot.core.messages import Outgoing, Person, RoomId


class Platform(ABC):
    local = False  # its users sit at the bot's machine, so paths and loopback links work for them

    @abstractmethod
    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        """Queue a reply, in order. The result comes once it is out, and is false if it can't be.

        Cancelling the result withdraws a reply that still waits.
        """

    def private_room(self, room: RoomId, person: Person) -> RoomId:
        """The private conversation with someone who was met in `room`."""
        return RoomId(room.network, person.id, private=True)

    def class_of(self, room: RoomId) -> RoomId:
        """The channel whose group a room belongs to: itself, unless it is a thread."""
        return room

    def rooms_of(self, person: Person) -> list[RoomId]:
        """The class channels that someone is known to be in."""
        return []

    async def is_mentor(self, room: RoomId, person: Person) -> bool:
        """Whether someone who was a mentor of the room when they last spoke still is one."""
        return person.mentor

    def reaches(self, room: RoomId) -> bool:
        """Whether the bot is connected and in the room now."""
        return True

    def backlog(self, room: RoomId) -> float:
        """About how many seconds a new reply to the room would wait."""
        return 0.0

    def update_prompt(self, room: RoomId, prompt: str, status: str, *, closed: bool) -> None:  # noqa: B027
        """Show a live count under a question, or close its buttons, where that costs no line."""


def settled(delivered: bool) -> asyncio.Future[bool]:
    """The result of a delivery that needed no waiting."""
    future: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    future.set_result(delivered)
    return future


class Platforms(dict[str, Platform]):
    """The networks that are being served, by name."""

    def rooms_of(self, person: Person, met_in: RoomId) -> list[RoomId]:
        """The class channels that someone is known to be in, on the platform of this room."""
        platform = self.get(met_in.network)
        return platform.rooms_of(person) if platform else []

    def class_of(self, room: RoomId) -> RoomId:
        """The channel whose group a room belongs to."""
        platform = self.get(room.network)
        return platform.class_of(room) if platform else room

    def is_present(self, room: RoomId, person: Person) -> bool:
        """Whether a message to this person there would find them, as far as can be known."""
        platform = self.get(room.network)
        if platform is None:
            return False
        return room.private or platform.class_of(room) in platform.rooms_of(person)

    def reaches(self, room: RoomId) -> bool:
        platform = self.get(room.network)
        return platform is not None and platform.reaches(room)

    def is_local(self, room: RoomId) -> bool:
        platform = self.get(room.network)
        return platform is not None and platform.local
