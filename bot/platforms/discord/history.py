"""Keeps the transcript of each class channel true to the channel, across outages too.

Discord replays what a resumed session missed. A new session starts blank, so each room is first
caught up from its history, while its new messages wait in the room's queue.
"""

import logging
from dataclasses import replace
from datetime import datetime
from typing import Any

import discord

from bot.core.messages import Reply, RoomId
from bot.platforms import Host
from bot.platforms.discord import checks, incoming, store
from bot.platforms.discord.directory import Directory, channel_room
from bot.platforms.discord.origins import REF
from bot.platforms.discord.queues import RoomQueues
from bot.text import code, count
from bot.transcript.store import lines

log = logging.getLogger(__name__)

MAX_BACKFILL = 5000
RECHECKED = 100  # messages from before an outage, for edits and deletions during it

Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


class History:
    def __init__(
        self, env: Host, client: discord.Client, directory: Directory, queues: RoomQueues
    ) -> None:
        self._env = env
        self._client = client
        self._directory = directory
        self._queues = queues
        self._transcript = env.transcript
        self._last_ids: dict[RoomId, int] = {}  # each room's last message from before this session
        self._caught_up: set[RoomId] = set()

    def forget(self, server: int, channel: int | None = None) -> None:
        """Events may have been missed in a server, or in one channel, so it must catch up again."""
        for room in list(self._last_ids):
            if room == channel_room(server, channel or int(room.name)):
                del self._last_ids[room]
        self._caught_up &= self._last_ids.keys()

    def is_behind(self, room: RoomId) -> bool:
        return room in self._last_ids and room not in self._caught_up

    def enter(self, channel: Any) -> RoomId | None:
        """If a channel is logged, give its room, and see that it is open and catching up."""
        if not (
            isinstance(channel, Channel) and (parent := self._directory.class_channel(channel))
        ):
            return None
        room = channel_room(channel.guild.id, channel.id)
        if room not in self._last_ids:
            title = f"#{channel.name}"
            if isinstance(channel, discord.Thread) and channel.parent:
                title = f"#{channel.parent.name}.{channel.name}"
            self._transcript.open(room, title, channel.guild.me.display_name)
            self._last_ids[room] = channel.last_message_id or channel.id
            self._queues.add(room, lambda: self._catch_up(channel, room, parent))
        return room

    def follow(self, room: RoomId, message: discord.Message, *, edited: bool) -> None:
        """Note a message that came live, so that it is never filled in as well."""
        if not edited:
            self._last_ids[room] = min(self._last_ids[room], message.id - 1)

        async def move() -> None:
            self._advance(room, message)

        self._queues.add(room, move)

    def erase(self, room: RoomId, message: int) -> None:
        sent = store.pop_sent(self._env.db, message)
        if sent is None:
            self._transcript.deleted(room, str(message))
        elif sent.ref.startswith(REF):  # the response was the only place that showed the command
            self._transcript.deleted(room, sent.ref)
        else:
            self._transcript.retract(sent.line)

    async def _catch_up(self, channel: Channel, room: RoomId, parent: int) -> None:
        db = self._env.db
        try:
            if not (mark := store.bookmark(db, room)):
                # Nothing from before the notice is logged. A thread has its channel's notice.
                above = store.bookmark(db, channel_room(channel.guild.id, parent))
                first = above.first if above else self._last_ids[room]
                mark = store.Bookmark(room.key, parent, first, first, heard=0)
                store.add_bookmark(db, mark)
            await self._fill_gap(channel, room, mark)
        finally:
            self._caught_up.add(room)
        if parent == channel.id or isinstance(
            self._client.get_channel(parent), discord.ForumChannel
        ):
            self._env.spawn(self._announce(channel, room, mark))

    async def _fill_gap(self, channel: Channel, room: RoomId, mark: store.Bookmark) -> None:
        latest = lines.latest(self._env.db, room)
        outcome = "nothing was said meanwhile"
        missed = self._last_ids[room] > max(mark.last, channel.id)
        readable = channel.permissions_for(channel.guild.me).read_message_history
        try:
            if latest and readable:
                await self._recheck(channel, room, mark)
            if missed and readable and self._client.intents.message_content:
                outcome = await self._backfill(channel, room, mark.last, latest.at if latest else 0)
            elif missed:
                outcome = "it may not read what was said meanwhile"
        except checks.FAILURES as error:
            log.warning("Cannot read the history of #%s: %s", channel.name, error)
            outcome = "what was said meanwhile could not be read"
        if latest and (missed or channel.id == mark.channel):
            back = datetime.fromtimestamp(self._env.now(), self._env.config.timezone)
            text = f"the bot was away until {back:%Y-%m-%d %H:%M}; {outcome}"
            self._transcript.add(lines.Line(room, latest.at, lines.LineKind.GAP, text))
        store.move_bookmark(self._env.db, room, self._last_ids[room], 0)

    async def _backfill(self, channel: Channel, room: RoomId, last: int, gap: float) -> str:
        """Nothing is put before the `gap`, even if this clock is ahead of Discord's."""
        read = filled = 0
        async for message in channel.history(limit=MAX_BACKFILL, after=discord.Object(last)):
            if message.id > self._last_ids[room]:
                break
            read += 1
            if not lines.with_ref(self._env.db, room, str(message.id)):
                filled += self._recall(message, not_before=gap + 0.001)
            self._advance(room, message)
        rest = ", and any later ones are missing" if read == MAX_BACKFILL else ""
        return f"{count(filled, 'message')} filled in from Discord's history{rest}"

    async def _recheck(self, channel: Channel, room: RoomId, mark: store.Bookmark) -> None:
        end = discord.Object(mark.last + 1)
        messages = [message async for message in channel.history(limit=RECHECKED, before=end)]
        if not messages:  # which is also how Discord answers those who may not read it
            return
        first = messages[-1].id if len(messages) == RECHECKED else 1
        logged = store.logged_refs(self._env.db, room, first, mark.last)
        for gone in logged - {message.id for message in messages}:
            self.erase(room, gone)
        for message in messages if self._client.intents.message_content else ():
            edited = message.edited_at.timestamp() if message.edited_at else 0
            if message.id in logged and edited > mark.heard:
                self._recall(message, edited=True)
                self._advance(room, message)

    def _recall(
        self, posted: discord.Message, *, edited: bool = False, not_before: float = 0
    ) -> bool:
        assert self._client.user
        if not incoming.is_user_message(posted, self._client.user):
            return False
        message = incoming.read(posted, self._directory, self._client.user.id)
        at = max(posted.created_at.timestamp(), not_before)
        return self._env.dispatcher.recall(replace(message, edited=edited), at).logged

    def _advance(self, room: RoomId, message: discord.Message) -> None:
        heard = (message.edited_at or message.created_at).timestamp()
        store.move_bookmark(self._env.db, room, message.id, heard)

    async def _announce(self, channel: Channel, room: RoomId, mark: store.Bookmark) -> None:
        notice = self._env.config.record.notice()
        reply = Reply(
            f"{notice} All of that holds for its public threads too. Begin a message with [off] to "
            f"keep it out of the log; {code('!forgetme')} erases what is stored about you."
        )
        if notice == mark.notice:
            return
        if problem := checks.cannot_send(
            channel
        ):  # a notice in the transcript would count as given
            log.warning("%s", problem)
        elif await self._env.sender.send(room, reply):
            store.note_notice(self._env.db, room, notice)
