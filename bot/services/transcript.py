"""The record of each class channel. The database holds it; the files in `logs/` are views.

While the disk is full, lines wait in memory and files are marked stale. Both are written as soon as
they can be. A room is told when its lines begin to wait, because a kill would now lose them.
"""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from pathlib import Path

from bot.chat import Message, Outgoing, Person, RoomId
from bot.services import logfiles, tokens
from bot.services.hub import Hub, Service
from bot.store import lines
from bot.store.lines import Kind, Line
from bot.text import clean

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
SORT_SECONDS = 30.0
_QUICK_BYTES = 8000  # a file this small is sorted at once
MOST_WAITING = 20_000  # lines
_LOST = "the disk was full for so long that some lines could not be kept"


class Transcript(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.on_line: list[Callable[[Line], None]] = []
        self.on_rewrite: list[Callable[[RoomId], None]] = []  # earlier lines changed or went
        self.on_withdrawn: list[Callable[[RoomId, str], None]] = []  # a message was deleted
        self._open: dict[RoomId, tuple[Path, str]] = {}  # each room's folder, and the bot's name
        self.on_saving: list[Callable[[RoomId, bool], None]] = []  # it stopped, or goes on again
        self._ends: dict[RoomId, tuple[date, Path, float]] = {}  # the file in use, its last time
        self._waiting: deque[Line] = deque()
        self._told: set[RoomId] = set()
        self._stale: set[tuple[RoomId, date]] = set()
        self._unsorted: set[tuple[RoomId, date]] = set()
        self._retrying: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        """Whether something could not be written yet."""
        return bool(self._waiting or self._stale)

    def open(self, room: RoomId, title: str, bot_name: str = "mentor") -> None:
        """Start or go on recording a room. Nothing is recorded of rooms that were not opened."""
        folder = f"{logfiles.safe_name(room.network)}/{logfiles.safe_name(title)}"
        lines.name_room(self.hub.db, room, title, folder)
        reopened = room in self._open
        self._open[room] = (self.folder(room), bot_name)
        if not reopened:  # the last run may have ended with its files behind its rows
            days = dict.fromkeys(map(self._day, lines.last_written(self.hub.db, room, 1000)))
            for day in list(days)[:4]:
                with suppress(OSError):
                    self._write_day(room, day)

    def is_open(self, room: RoomId) -> bool:
        return room in self._open

    def folder(self, room: RoomId) -> Path:
        """Where a room that was ever opened has its log files, plots and minutes."""
        if (folder := lines.folder(self.hub.db, room)) is None:
            raise KeyError(room)
        return self.hub.home.logs / folder

    def note(self, room: RoomId, kind: Kind, text: str, person: Person | None = None) -> None:
        """Record an action, an event, a gap or a heading."""
        name, who = (person.name, person.id) if person else ("", "")
        self.add(Line(room, self.hub.now(), kind, clean(text), clean(name), who))

    def message(self, message: Message, text: str, at: float | None = None) -> None:
        """Record a message as `text`. An edit replaces the old words and the replies to them."""
        room, person = message.room, message.person
        if message.edited and self._replace(room, message.ref, Kind.MESSAGE, text):
            return
        now, name = self.hub.now() if at is None else at, clean(person.name)
        self.add(Line(room, now, Kind.MESSAGE, text, name, person.id, ref=message.ref))

    def reply(self, outgoing: Outgoing) -> Line | None:
        """Record what the bot says, with its picture and file."""
        if outgoing.room not in self._open:
            return None
        folder, bot_name = self._open[outgoing.room]
        reply, to = outgoing.reply, outgoing.to
        line = Line(
            outgoing.room,
            self.hub.now(),
            Kind.REPLY,
            reply.text if reply.logged_as is None else reply.logged_as,
            bot_name,
            person=to.id if to else "",
            recipient=clean(to.name) if to else "",
            ref=outgoing.answers.ref if outgoing.answers else "",
        )
        try:
            picture, file = logfiles.keep_files(folder, reply)
            if picture and reply.picture:
                line = replace(line, picture=f"plots/{picture.name}", alt=reply.picture.alt)
            if file:
                line = replace(line, file=f"files/{file.name}")
        except OSError as error:
            log.error("Cannot save a plot or file in %s: %s", folder, error.strerror)
        return self.add(line)

    def add(self, line: Line) -> Line | None:
        """Record a line, at its own time. None if its room is not open, or it has to wait."""
        if line.room not in self._open:
            return None
        if (text := tokens.blanked(line.text)) != line.text:
            line = replace(line, text=text)
        self.catch_up()
        if not self._waiting:
            try:
                saved = lines.insert(self.hub.db, line)
            except sqlite3.OperationalError as error:
                self._retry_later(error)
            else:
                return self._publish(saved)
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append(line)
        elif not self._waiting[-1].text.startswith(_LOST):
            self._waiting.extend(Line(room, line.at, Kind.GAP, _LOST) for room in self._open)
        if line.room not in self._told:
            self._told.add(line.room)
            self._tell(line.room, saving=False)
        return None

    def catch_up(self) -> None:
        """Save the lines that wait, as far as the disk lets."""
        while self._waiting:
            try:
                saved = lines.insert(self.hub.db, self._waiting[0])
            except sqlite3.OperationalError:
                return
            self._waiting.popleft()
            self._publish(saved)

    def deleted(self, room: RoomId, ref: str) -> None:
        """Erase the text of a message that was deleted, and the replies, which may quote it."""
        for notify in self.on_withdrawn:
            notify(room, ref)
        self._replace(room, ref, Kind.DELETED, "")

    def retract(self, line_id: int) -> None:
        """Erase something that the bot said, which was deleted on the platform."""
        found = lines.with_id(self.hub.db, line_id)
        lines.delete(self.hub.db, found)
        self.refresh(found)

    def refresh(self, changed: list[Line]) -> None:
        """Bring `logs/` up to date after these lines were changed or deleted in the database."""
        days = {(line.room, self._day(line.at)) for line in changed}
        self._stale |= days
        for room, day in days:
            self._write_day(room, day)
        for room in {line.room for line in changed}:
            names = {n for line in changed if line.room == room for n in (line.picture, line.file)}
            for name in names - {""}:
                if not lines.shows_file(self.hub.db, room, name):
                    (self.folder(room) / name).unlink(missing_ok=True)
            for notify in self.on_rewrite:
                notify(room)

    def _replace(self, room: RoomId, ref: str, kind: Kind, text: str) -> bool:
        self.catch_up()
        self._waiting = deque(ln for ln in self._waiting if (ln.room, ln.ref) != (room, ref))
        found = lines.with_ref(self.hub.db, room, ref)
        with self.hub.db.transaction():
            lines.delete(self.hub.db, [line for line in found if line.kind is Kind.REPLY])
            for line in found:
                new = replace(
                    line, kind=kind, text=tokens.blanked(text), edited=kind is Kind.MESSAGE
                )
                lines.reword(self.hub.db, new)
        self.refresh(found)
        return bool(found)

    def _day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.hub.config.timezone).date()

    def _publish(self, line: Line) -> Line:
        """Put a saved line in its file, and tell those who follow the room."""
        room, day = line.room, self._day(line.at)
        if (room, day) not in self._stale:
            try:
                self._append(line, day)
            except OSError as error:
                self._stale.add((room, day))
                self._retry_later(error)
        for notify in self.on_line:
            notify(line)
        return line

    def _append(self, line: Line, day: date) -> None:
        in_use, path, end = self._ends.get(line.room, (None, None, 0))
        if day != in_use or not (path and path.exists()):
            return self._write_day(line.room, day)
        if line.at < end:  # after the clock was set back, every line is, for a while
            if path.stat().st_size < _QUICK_BYTES:
                return self._write_day(line.room, day)
            if (line.room, day) not in self._unsorted:
                self._unsorted.add((line.room, day))
                self.hub.spawn(self._sort_later(line.room, day))
        self._ends[line.room] = (day, path, max(end, line.at))
        return logfiles.append(path, logfiles.as_text(line, self.hub.config.timezone).encode())

    async def _sort_later(self, room: RoomId, day: date) -> None:
        await asyncio.sleep(SORT_SECONDS)
        self._unsorted.remove((room, day))
        with suppress(OSError):
            self._write_day(room, day)

    def _write_day(self, room: RoomId, day: date) -> None:
        """Build a file from the rows. If that fails, it is tried again until it works."""
        zone = self.hub.config.timezone
        start = datetime.combine(day, time.min, zone)
        end = start + timedelta(days=1)
        found = lines.between(self.hub.db, room, start.timestamp(), end.timestamp())
        path = self.folder(room) / f"{day}.log"
        try:
            if found:
                text = "".join(logfiles.as_text(line, zone) for line in found)
                logfiles.write_whole(path, text.encode())
                self._ends[room] = (day, path, found[-1].at)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            self._stale.add((room, day))
            self._retry_later(error)
            raise
        self._stale.discard((room, day))

    def _retry_later(self, error: Exception) -> None:
        if self._retrying is None:
            log.error("Cannot write the transcript, and will keep trying: %s", error)
            self._retrying = self.hub.spawn(self._retry())

    async def _retry(self) -> None:
        try:
            while self.is_behind or self._told:
                await asyncio.sleep(RETRY_SECONDS)
                self.catch_up()
                with suppress(OSError):
                    for room, day in list(self._stale):
                        self._write_day(room, day)
                for room in list(self._told):
                    if not self._waiting:
                        self._told.remove(room)
                        self._tell(room, saving=True)
            log.warning("The transcript is up to date again.")
        finally:
            self.catch_up()  # a last try, if the bot is being stopped
            self._retrying = None

    def _tell(self, room: RoomId, *, saving: bool) -> None:
        for notify in self.on_saving:
            notify(room, saving)
