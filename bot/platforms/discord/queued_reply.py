"""A reply in the outbox."""

import asyncio
import secrets

from bot.core.messages import Audience, Outgoing, RoomId
from bot.platforms import Host
from bot.platforms.discord import buttons, store
from bot.platforms.discord.directory import DIRECT, user_id
from bot.platforms.discord.payload import Payload, build_payload


class QueuedReply:
    """A reply, with what was stored about it when it was queued."""

    def __init__(self, env: Host, outgoing: Outgoing) -> None:
        self.outgoing = outgoing
        self.origin = outgoing.answers.origin if outgoing.answers else None
        self.person = outgoing.to.id if outgoing.to else ""
        self.nonce = secrets.token_hex(10)  # Discord drops a second message with the same one
        self.prompt = 0
        self.delivered: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        # A button is stored, and may hold words of the message that it answers.
        off_record = outgoing.answers and outgoing.answers.off_record
        keys = [] if off_record else buttons.save(env, outgoing)
        self._view = buttons.view(env, keys)
        if keys and (prompt := outgoing.reply.prompt):
            room = outgoing.room
            self.prompt = store.add_prompt(env.db, room, prompt, keys, self.person, env.now())

    def build_payload(self, *, by_name: bool, can_attach: bool = True) -> Payload:
        named = by_name and self.person.startswith(f"{DIRECT}/") and not self.outgoing.private
        opening = f"<@{user_id(self.person)}> " if named else ""
        return build_payload(
            self.outgoing.reply, self._view, opening=opening, can_attach=can_attach
        )

    @property
    def destination(self) -> RoomId:
        """The room that it really goes to."""
        room = self.outgoing.room
        if self.outgoing.reply.audience is Audience.PRIVATE and not room.private:
            return RoomId(DIRECT, self.person, private=True)
        return room
