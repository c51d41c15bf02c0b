"""The way out: every reply is recorded, then handed to its room's platform."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from bot.core.environment import Environment
from bot.core.messages import Audience, Message, Outgoing, Person, Reply, RoomId
from bot.core.platform import Platforms, settled
from bot.text import with_prefix

NOT_SAVING = Reply(
    "I can't save anything just now: my disk is probably full. Please tell whoever runs me. Points "
    "and votes have to wait, and what is said meanwhile may be missing from the log."
)
SAVING = Reply("I can save again. If I refused something of yours, please send it once more.")


class Recorder(Protocol):
    """What the way in and the way out need of the transcript."""

    def message(self, message: Message, text: str, at: float | None = None) -> None: ...

    def reply(self, outgoing: Outgoing) -> Outgoing: ...

    def deleted(self, room: RoomId, ref: str) -> None: ...

    def catch_up(self) -> None: ...


@dataclass
class Sender:
    env: Environment
    platforms: Platforms
    recorder: Recorder
    add_links: Callable[[Outgoing], Outgoing]  # fills in `picture_url` and `file_url`

    def send(
        self, room: RoomId, reply: Reply, to: Person | None = None, answers: Message | None = None
    ) -> asyncio.Future[bool]:
        """Save, then send. Awaiting the result is optional: see `Platform.deliver`."""
        if (platform := self.platforms.get(room.network)) is None:
            return settled(False)
        if (prefix := self.env.config.prefix) != "!":
            text, short = with_prefix(reply.text, prefix), with_prefix(reply.short, prefix)
            reply = replace(reply, text=text, short=short)
        outgoing = Outgoing(room, reply, to, answers)
        if reply.audience is Audience.ROOM and (answers is None or answers.logged):
            outgoing = self.recorder.reply(outgoing)
        return platform.deliver(self.add_links(outgoing))

    def tell_of_disk(self, room: RoomId, saving: bool) -> None:
        """Off the record: recording it might fail in turn."""
        if platform := self.platforms.get(room.network):
            platform.deliver(Outgoing(room, SAVING if saving else NOT_SAVING))
