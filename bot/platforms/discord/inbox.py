"""Hands messages to the dispatcher, in their order of arrival in each room.

Every entry point takes its place in the room's queue before anything is awaited. Downloads start
at once, because their links expire, and the room's later messages wait for them.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

import discord

from bot.core.messages import Audience, Call, Message, Reply, RoomId, Via
from bot.core.reading import tidy
from bot.errors import UserError
from bot.platforms import Host
from bot.platforms.discord import incoming, store
from bot.platforms.discord.directory import Directory, User, direct_room
from bot.platforms.discord.history import History
from bot.platforms.discord.origins import TypedMessage
from bot.platforms.discord.outbox import Outbox
from bot.platforms.discord.queues import RoomQueues

Running = asyncio.Task[list[Reply]] | None


class Inbox:
    def __init__(
        self,
        env: Host,
        client: discord.Client,
        directory: Directory,
        outbox: Outbox,
        *,
        slash_only: bool,
    ) -> None:
        self._env = env
        self._client = client
        self._directory = directory
        self._outbox = outbox
        self._slash_only = slash_only
        self._dispatcher = env.dispatcher
        self._queues = RoomQueues(env)
        self._started = discord.utils.utcnow()
        self.history = History(env, client, directory, self._queues)

    def message(self, posted: discord.Message, *, edited: bool = False) -> None:
        room = None if posted.flags.ephemeral else self.history.enter(posted.channel)
        if not self._slash_only and incoming.is_user_message(posted, self._client.user):
            self._receive(posted, edited)
        if room:
            self.history.follow(room, posted, edited=edited)

    def _receive(self, posted: discord.Message, edited: bool) -> None:
        assert self._client.user
        me, typed = self._client.user.id, TypedMessage(posted, edited)
        message = replace(incoming.read(posted, self._directory, me), edited=edited, origin=typed)
        if posted.author.bot:  # recorded but never answered, or two bots could talk for ever
            self._queues.add(message.room, lambda: self._record(message))
            return
        if not (message.text or message.attachments or edited):
            return
        command = self._dispatcher.command_of(message)
        typed.reruns = command is None or command.reruns

        async def complete() -> Message:
            if command and command.name == "ask" and (tables := incoming.tables(posted)):
                # The sentence may come to a command that reads them: "can you train on this?"
                return replace(message, attachments=await incoming.download(tables))
            if not (command and command.takes_file):
                return message
            quoted, files = (
                ("", []) if posted.attachments else await incoming.replied_to(posted, me)
            )
            attachments = await incoming.download(posted.attachments or files)
            return replace(message, quoted=quoted, attachments=attachments)

        async def finish(entering: Awaitable[Running]) -> None:
            try:
                if running := await entering:
                    await asyncio.wait([running])
            finally:
                typed.answered.set()
            if edited and typed.reruns:
                self._outbox.withdraw(message.room, typed)

        self._env.spawn(finish(self.enter(message, posted.author, complete)))

    def edit(self, event: discord.RawMessageUpdateEvent) -> None:
        """Discord also reports a link's preview, a pin or a new thread as an update."""
        now, before = event.message, event.cached_message
        if before:
            changed = (before.content, before.attachments) != (now.content, now.attachments)
        else:
            changed = now.edited_at is not None and now.edited_at > self._started
        if changed:
            self.message(now, edited=True)

    def delete(self, room: RoomId, messages: Iterable[int]) -> None:
        async def erase() -> None:
            for message in messages:
                self.history.erase(room, message)

        self._queues.add(room, erase)

    def enter(
        self,
        message: Message,
        user: User,
        complete: Callable[[], Awaitable[Message]],
        call: Call | None = None,
    ) -> asyncio.Task[Running]:
        """Queue a message. `complete` fetches what it still lacks, or raises UserError."""

        async def prepare() -> Message | UserError:
            if message.room.private:
                await self._directory.look_up(message.person)
            try:
                return replace(await complete(), person=self._directory.person(user))
            except UserError as error:
                return error

        async def dispatch() -> Running:
            if isinstance(ready := await preparing, UserError):
                self._refuse(message, ready)
                return None
            ready = tidy(ready)
            if ready.logged:
                store.visit(self._env.db, ready.person.id, ready.room, self._env.now())
            if running := self._dispatcher.receive(ready, call):
                self._outbox.note_request(ready)
                if not ready.off_record:
                    private = direct_room(ready.person)
                    store.visit(self._env.db, ready.person.id, private, self._env.now())
            return running

        preparing = self._env.spawn(prepare())
        return self._queues.add(message.room, dispatch)

    async def _record(self, message: Message) -> None:
        self._dispatcher.recall(message, self._env.now())

    def _refuse(self, message: Message, error: UserError) -> None:
        message = self._dispatcher.recall(message, self._env.now())
        audience = Audience.ROOM if message.via is Via.TEXT else Audience.PRIVATE
        reply = Reply(str(error), audience=audience, refused=True)
        self._env.sender.send(message.room, reply, message.person, message)
