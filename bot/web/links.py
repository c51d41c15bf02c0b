"""Links to what the bot serves. A link is the only key: there are no accounts and no cookies."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

from bot.core.environment import Environment
from bot.core.messages import Attachment, Outgoing, Person, RoomId
from bot.core.platform import Platforms
from bot.text import clean, code
from bot.web import store, tokens
from bot.web.store import Grant

log = logging.getLogger(__name__)

Page = Literal["board", "report"]
HOUR = 3600
LIFETIME: dict[Page, int] = {"board": 7 * 24 * HOUR, "report": HOUR}
MENTOR_SECONDS = 3 * HOUR  # a class and a bit, as a link may stay behind on a shared screen
MEMORY_SECONDS = HOUR
MEMORY_BYTES = 48 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class _MemoryFile:
    """A picture or file that is in no transcript, and so on no disk."""

    file: Attachment
    room: RoomId
    person: Person | None
    at: float


class Links:
    def __init__(self, env: Environment, platforms: Platforms) -> None:
        self.env, self._platforms = env, platforms
        self.local_url: str | None = None  # set while the pages are served
        self.on_renew: list[Callable[[RoomId], None]] = []
        self._in_memory: dict[str, _MemoryFile] = {}  # by token, oldest first

    def base(self, room: RoomId) -> str | None:
        """The address at which a room's people can reach the bot, if there is one."""
        if self.local_url is None or self._platforms.is_local(room):
            return self.local_url
        return self.env.config.web.public_url

    def why_none(self, room: RoomId) -> str:
        """The reason for having no `base`, to follow "There is no link: "."""
        if self._platforms.is_local(room):
            return f"pages are served only by {code('mentorbot')} and {code('mentorbot run')}."
        if self.env.config.web.public_url:
            return "my web server is not running. Whoever runs me has the details."
        return (
            "I have no public web address. Whoever runs me can set "
            f"{code('public_url')} under {code('[web]')} in the config."
        )

    def record(self, room: RoomId) -> str | None:
        """The link to a room's record, which is the same for everyone."""
        base = self.base(room)
        return base and f"{base}/log/{self.room_token(room)}/"

    def room_token(self, room: RoomId) -> str:
        if (token := store.room_token(self.env.db, room)) is None:
            token = tokens.new(tokens.PAGE_LENGTH)
            store.add_room(self.env.db, room, token)
        return token

    def personal(self, page: Page, room: RoomId, person: Person) -> str | None:
        """A new link that acts as this person. Send it in private only."""
        if (base := self.base(room)) is None:
            return None
        token, now = tokens.new(tokens.PAGE_LENGTH), self.env.now()
        person = replace(person, name=clean(person.name))
        store.drop_personal(self.env.db, page, before=now - LIFETIME[page])
        store.add_personal(self.env.db, token, page, Grant(room, person, now))
        return f"{base}/{page}/{token}/"

    async def grant(self, page: Page, token: str) -> Grant | None:
        """Who a personal link stands for, with their powers at this moment. Ask at each use."""
        grant = self._find(page, token)
        if grant is None or not grant.person.mentor:
            return grant
        platform = self._platforms.get(grant.room.network)
        fresh = self.env.now() - grant.at <= MENTOR_SECONDS
        mentor = bool(fresh and platform and await platform.is_mentor(grant.room, grant.person))
        return replace(grant, person=replace(grant.person, mentor=mentor))

    def is_valid(self, page: Page, token: str) -> bool:
        return self._find(page, token) is not None

    def _find(self, page: Page, token: str) -> Grant | None:
        grant = store.personal(self.env.db, token, page)
        return grant if grant and self.env.now() - grant.at <= LIFETIME[page] else None

    def renew(self, room: RoomId) -> None:
        """End every link to a room: its record, its board, its report and its plots."""
        store.drop_all(self.env.db, room)
        self._in_memory = {
            token: entry for token, entry in self._in_memory.items() if entry.room != room
        }
        for notify in self.on_renew:
            notify(room)

    def forget(self, person_id: str) -> None:
        """Drop the off-record pictures and files that were made for someone."""
        for token, entry in list(self._in_memory.items()):
            if entry.person and entry.person.id == person_id:
                del self._in_memory[token]

    def add_to(self, outgoing: Outgoing) -> Outgoing:
        """Give a reply's picture and file a link each, which opens nothing else."""
        if self._platforms.is_local(outgoing.room) or (base := self.base(outgoing.room)) is None:
            return outgoing
        if picture := outgoing.reply.picture:
            file = Attachment(f"plot.{picture.format}", picture.data)
            name = self._share(outgoing, file, outgoing.picture_path)
            outgoing = replace(outgoing, picture_url=f"{base}/p/{name}")
        if outgoing.reply.file:
            name = self._share(outgoing, outgoing.reply.file, outgoing.file_path)
            outgoing = replace(outgoing, file_url=f"{base}/p/{name}")
        return outgoing

    def file(self, token: str) -> Path | Attachment | None:
        self._evict()
        if entry := self._in_memory.get(token):
            return entry.file
        path = store.file(self.env.db, token)
        return self.env.home.logs / path if path else None

    def _share(self, outgoing: Outgoing, file: Attachment, path: str) -> str:
        token = tokens.new(tokens.FILE_LENGTH)
        suffix = PurePosixPath(file.name).suffix
        name = token + (suffix if suffix[1:].isalnum() and suffix.isascii() else "")
        if path:
            try:
                store.add_file(self.env.db, token, outgoing.line, path)
                return name
            except sqlite3.Error as error:
                log.error("Cannot save a plot's link, so it lasts an hour: %s", error)
        self._in_memory[token] = _MemoryFile(file, outgoing.room, outgoing.to, self.env.now())
        self._evict()
        return name

    def _evict(self) -> None:
        size = sum(len(entry.file.data) for entry in self._in_memory.values())
        for token, entry in list(self._in_memory.items()):
            if size <= MEMORY_BYTES and self.env.now() - entry.at <= MEMORY_SECONDS:
                break
            size -= len(self._in_memory.pop(token).file.data)
