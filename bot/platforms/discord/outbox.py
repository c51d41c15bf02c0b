"""Sends replies: in order for each room, and only to those who may see them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.core.messages import Audience, Message, Outgoing, Reply, RoomId
from bot.core.platform import settled
from bot.platforms import Host
from bot.platforms.discord import checks, store
from bot.platforms.discord.directory import user_id
from bot.platforms.discord.markup import with_slashes
from bot.platforms.discord.origins import Responder, TypedMessage
from bot.platforms.discord.payload import Payload
from bot.platforms.discord.prompts import Prompts
from bot.platforms.discord.queued_reply import QueuedReply
from bot.platforms.discord.queues import RoomQueues

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 4, 15)
REQUEST_SECONDS = 60
_CLOSED_DM = (50007, 50278)
_ALLOW = "allow direct messages in the server's Privacy Settings"

Send = Callable[[QueuedReply], Awaitable[bool]]


class Outbox:
    def __init__(self, env: Host, client: discord.Client) -> None:
        self.prompts = Prompts(env, client)
        self._env = env
        self._client = client
        self._queues = RoomQueues(env)
        self._warned: set[str] = set()
        self._requests: dict[str, Message] = {}  # each person's latest command, for a while

    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        origin = outgoing.answers.origin if outgoing.answers else None
        if outgoing.reply.audience is Audience.PROGRESS:
            if isinstance(origin, TypedMessage):
                self._env.spawn(origin.show_typing())
            return settled(True)
        queued = QueuedReply(self._env, self._with_slash_commands(outgoing))
        if isinstance(origin, Responder) and self._can_answer(origin, outgoing):
            # An interaction cannot wait behind the channel's rate limit, and is not under it.
            task = self._env.spawn(self._deliver(queued, partial(self._answer, origin)))
            if outgoing.room.private or not outgoing.private:
                self._queues.add(outgoing.room, lambda: task)  # later replies wait for it
        else:
            self._queues.add(queued.destination, partial(self._deliver, queued, self._send))
        return queued.delivered

    def note_request(self, message: Message) -> None:
        """A command may lead to a DM. If that fails, this is where its sender can be told."""

        def expire() -> None:
            if self._requests.get(message.person.id) is message:
                del self._requests[message.person.id]

        self._requests[message.person.id] = message
        asyncio.get_running_loop().call_later(REQUEST_SECONDS, expire)

    def backlog(self, room: RoomId) -> float:
        """Discord publishes no rate for a channel. About one message a second is usual."""
        return float(self._queues.waiting[room])

    def warn(self, problem: str) -> None:
        """Tell the operator, once."""
        if problem not in self._warned:
            self._warned.add(problem)
            log.warning("%s", problem)

    def withdraw(self, room: RoomId, typed: TypedMessage) -> None:
        """Delete the replies to earlier versions of a message that its rerun did not replace."""

        async def delete() -> None:
            for sent in self._outdated(typed):
                if room.private or sent.channel == typed.message.channel.id:
                    with suppress(*checks.FAILURES):
                        await self._message(sent).delete()

        self._queues.add(room, delete)

    def _with_slash_commands(self, outgoing: Outgoing) -> Outgoing:
        if self._client.intents.message_content:
            return outgoing
        reply, prefix = outgoing.reply, self._env.config.prefix
        text, short = with_slashes(reply.text, prefix), with_slashes(reply.short, prefix)
        return replace(outgoing, reply=replace(reply, text=text, short=short))

    def _can_answer(self, responder: Responder, outgoing: Outgoing) -> bool:
        """A public response shows who used which command, so a secret one gets none."""
        assert outgoing.answers
        hidden = outgoing.private or responder.on_ephemeral
        return outgoing.room == outgoing.answers.room and (hidden or not responder.secret)

    async def _deliver(self, queued: QueuedReply, send: Send) -> None:
        """A withdrawn reply keeps its place in the queue, so the others keep their order."""
        sent = await self._retrying(queued, send)
        if not queued.delivered.cancelled():
            queued.delivered.set_result(sent)

    async def _retrying(self, queued: QueuedReply, send: Send) -> bool:
        withdrawn = queued.delivered.cancelled
        try:
            for pause in RETRY_SECONDS:
                with suppress(*checks.NETWORK_ERRORS):
                    return not withdrawn() and await send(queued)
                await asyncio.sleep(pause)
            return not withdrawn() and await send(queued)
        except checks.NETWORK_ERRORS as error:
            log.warning("A reply was lost. %s", checks.unreachable(error))
        except discord.HTTPException as error:
            if error.code == 10003 and not queued.outgoing.private:
                self.warn(checks.no_channel(int(queued.outgoing.room.name)))
            else:
                log.warning("Discord refused a reply: %s", error)
        except Exception:
            log.exception("A reply to Discord failed")
        return False

    async def _answer(self, responder: Responder, queued: QueuedReply) -> bool:
        outgoing, interaction = queued.outgoing, responder.interaction
        ephemeral = responder.on_ephemeral or (outgoing.private and not outgoing.room.private)
        # Discord shows who used a slash command, but not who pressed a button.
        payload = queued.build_payload(by_name=bool(interaction.message) and not ephemeral)
        try:
            message, handle = await responder.send(payload, ephemeral=ephemeral)
        except checks.FAILURES:  # too late: the interaction's 3 s or 15 minutes have passed
            if responder.on_ephemeral:
                queued.outgoing = replace(
                    outgoing, reply=replace(outgoing.reply, audience=Audience.PRIVATE)
                )
            return await self._send(queued)
        self._remember(queued, payload, interaction.channel_id or 0, message, handle)
        return True

    async def _send(self, queued: QueuedReply) -> bool:
        outgoing = queued.outgoing
        if outgoing.reply.audience is Audience.RECEIPT and not outgoing.room.private:
            return isinstance(queued.origin, TypedMessage) and await queued.origin.react(
                refused=outgoing.reply.refused
            )
        if outgoing.private:
            return await self._send_direct(queued)
        channel_id = int(outgoing.room.name)
        channel, allowed = self._client.get_channel(channel_id), discord.Permissions.all()
        if isinstance(channel, checks.Channel):
            if problem := checks.cannot_send(channel):
                self.warn(problem)
                return False
            allowed = channel.permissions_for(channel.guild.me)
        await self._post(queued, channel_id, allowed)
        return True

    async def _send_direct(self, queued: QueuedReply) -> bool:
        room = queued.destination
        if not (queued.origin or room in store.visited(self._env.db, room.name)):
            return False  # Discord's policy forbids DMs to people who never turned to the bot
        try:
            channel = await self._client.create_dm(discord.Object(user_id(room.name)))
            await self._post(queued, channel.id, discord.Permissions.all())
        except discord.HTTPException as error:
            if error.code not in _CLOSED_DM:
                raise
            self._report_closed_dm(self._requests.pop(room.name, None))
            return False
        if (
            isinstance(queued.origin, TypedMessage)
            and queued.outgoing.reply.audience is Audience.PRIVATE
        ):
            with suppress(*checks.FAILURES):  # else the channel shows no sign of an answer
                await queued.origin.react(refused=False)
        return True

    def _report_closed_dm(self, asked: Message | None) -> None:
        if asked is None or asked.room.private:
            self.warn(
                f"Someone's DMs are closed, so a message to them was lost: ask them to {_ALLOW}."
            )
            return
        if isinstance(asked.origin, TypedMessage):
            reply = Reply(
                f"That is private and I cannot DM you: {_ALLOW}, or use the slash command."
            )
        else:
            reply = Reply(f"I cannot DM you: {_ALLOW}, and try again.", audience=Audience.RECEIPT)
        self.deliver(Outgoing(asked.room, reply, asked.person, asked))

    async def _post(
        self, queued: QueuedReply, channel_id: int, allowed: discord.Permissions
    ) -> None:
        typed = queued.origin if isinstance(queued.origin, TypedMessage) else None
        reference = None
        if typed and typed.message.channel.id == channel_id and allowed.read_message_history:
            reference = typed.message.to_reference(fail_if_not_exists=False)
        secret = isinstance(queued.origin, Responder) and queued.origin.secret
        payload = queued.build_payload(
            by_name=not (reference or secret), can_attach=allowed.attach_files
        )
        sent = await self._replace(typed, channel_id, payload) if typed else None
        if sent is None:
            arguments = payload.to_send()
            arguments.update(reference=reference, nonce=queued.nonce)
            sent = await self._client.get_partial_messageable(channel_id).send(**arguments)
        if typed:
            typed.replies.add(sent.id)
        self._remember(queued, payload, channel_id, sent.id)

    async def _replace(
        self, typed: TypedMessage, channel_id: int, payload: Payload
    ) -> discord.Message | None:
        """Put the answer to an edited command in the place of the old answer, if there is one."""
        for old in self._outdated(typed):
            if old.channel == channel_id:
                with suppress(discord.HTTPException):  # deleted, or too old to edit
                    quiet = discord.AllowedMentions.none()
                    return await self._message(old).edit(
                        **payload.to_edit(), allowed_mentions=quiet
                    )
        return None

    def _outdated(self, typed: TypedMessage) -> list[store.Sent]:
        earlier = store.answers_to(self._env.db, str(typed.message.id)) if typed.edited else []
        return [sent for sent in earlier if sent.message not in typed.replies]

    def _message(self, sent: store.Sent) -> discord.PartialMessage:
        return self._client.get_partial_messageable(sent.channel).get_partial_message(sent.message)

    def _remember(
        self,
        queued: QueuedReply,
        payload: Payload,
        channel: int,
        message: int,
        handle: discord.Message | None = None,
    ) -> None:
        env, outgoing = self._env, queued.outgoing
        ref = outgoing.answers.ref if outgoing.answers else ""
        store.drop_prompts_on(env.db, message)  # an edit has replaced them
        if outgoing.line or (isinstance(queued.origin, TypedMessage) and queued.origin.reruns):
            sent = store.Sent(message, channel, ref, outgoing.line, queued.person, env.now())
            store.add_sent(env.db, sent)
        if queued.prompt:
            self.prompts.sent(queued.prompt, channel, message, payload.content, handle)
