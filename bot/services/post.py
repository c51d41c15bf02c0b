"""The way out: every reply is recorded, then handed to its room's platform."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from bot.chat import Audience, Message, Outgoing, Person, Reply, RoomId
from bot.services.hub import Hub, Service
from bot.services.transcript import Transcript
from bot.store.lines import Line
from bot.text import with_prefix

NOT_SAVING = Reply(
    "I can't save anything just now: my disk is probably full. Please tell whoever runs me. Points "
    "and votes have to wait, and what is said meanwhile may be missing from the log."
)
SAVING = Reply("I can save again. If I refused something of yours, please send it once more.")


class Platform(ABC):
    """What an adapter does for the rest of the bot."""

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


class Post(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.platforms: dict[str, Platform] = {}  # by network; each adapter adds itself
        # Fills in `picture_url` and `file_url`. The line is None for what is off the record.
        self.add_links: Callable[[Outgoing, Line | None], Outgoing] | None = None
        self._transcript = hub.get(Transcript)
        self._transcript.on_saving.append(self._tell_of_disk)

    def send(
        self, room: RoomId, reply: Reply, to: Person | None = None, answers: Message | None = None
    ) -> asyncio.Future[bool]:
        """Save, then send. Awaiting the result is optional: see `Platform.deliver`."""
        if (platform := self.platforms.get(room.network)) is None:
            return settled(False)
        if (prefix := self.hub.config.prefix) != "!":
            text, short = with_prefix(reply.text, prefix), with_prefix(reply.short, prefix)
            reply = replace(reply, text=text, short=short)
        outgoing = Outgoing(room, reply, to, answers)
        on_record = reply.audience is Audience.ROOM and (answers is None or answers.logged)
        line = self._transcript.reply(outgoing) if on_record else None
        if line:
            outgoing = Outgoing(room, reply, to, answers, line=line.id)
        if self.add_links and (reply.picture or reply.file):
            outgoing = self.add_links(outgoing, line)
        return platform.deliver(outgoing)

    def _tell_of_disk(self, room: RoomId, saving: bool) -> None:
        """Off the record: recording it might fail in turn."""
        if platform := self.platforms.get(room.network):
            platform.deliver(Outgoing(room, SAVING if saving else NOT_SAVING))

    def rooms_of(self, person: Person, met_in: RoomId) -> list[RoomId]:
        """The class channels that someone is known to be in, on the platform of this room."""
        platform = self.platforms.get(met_in.network)
        return platform.rooms_of(person) if platform else []

    def class_of(self, room: RoomId) -> RoomId:
        """The channel whose group a room belongs to."""
        platform = self.platforms.get(room.network)
        return platform.class_of(room) if platform else room

    def is_present(self, room: RoomId, person: Person) -> bool:
        """Whether a message to this person there would find them, as far as can be known."""
        platform = self.platforms.get(room.network)
        if platform is None:
            return False
        return room.private or platform.class_of(room) in platform.rooms_of(person)

    def reaches(self, room: RoomId) -> bool:
        platform = self.platforms.get(room.network)
        return platform is not None and platform.reaches(room)
