"""The record of each class channel. The database holds it; the files in `logs/` are views."""

import logging
import sqlite3
from collections.abc import Callable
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


class Transcript(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.on_line: list[Callable[[Line], None]] = []
        self.on_rewrite: list[Callable[[RoomId], None]] = []  # earlier lines changed or went
        self.on_withdrawn: list[Callable[[RoomId, str], None]] = []  # a message was deleted
        self._open: dict[RoomId, tuple[Path, str]] = {}  # each room's folder, and the bot's name
        self._latest: dict[RoomId, float] = {}

    def open(self, room: RoomId, title: str, bot_name: str = "mentor") -> None:
        """Start or go on recording a room. Nothing is recorded of rooms that were not opened."""
        folder = f"{logfiles.safe_name(room.network)}/{logfiles.safe_name(title)}"
        lines.name_room(self.hub.db, room, title, folder)
        reopened = room in self._open
        self._open[room] = (self.folder(room), bot_name)
        if not reopened and (last := lines.latest(self.hub.db, room)):
            self._latest[room] = last.at
            self._write_day(room, self._day(last))  # a kill may have come between row and file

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
            log.error("Cannot save a plot or file in %s: %s", folder, error)
        return self.add(line)

    def add(self, line: Line) -> Line | None:
        """Record a line, at its own time. A failing disk is logged, and does not stop the class."""
        if line.room not in self._open:
            return None
        try:
            line = lines.insert(self.hub.db, replace(line, text=tokens.blanked(line.text)))
            if line.at < self._latest.get(line.room, 0):
                self._write_day(line.room, self._day(line))
            else:
                self._latest[line.room] = line.at
                self._append(line)
        except (OSError, sqlite3.Error) as error:
            log.error("Cannot write the transcript of %s: %s", line.room.name, error)
            return None
        for notify in self.on_line:
            notify(line)
        return line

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
        for room, day in {(line.room, self._day(line)) for line in changed}:
            self._write_day(room, day)
        for room in {line.room for line in changed}:
            names = {n for line in changed if line.room == room for n in (line.picture, line.file)}
            if names := names - {""}:
                for name in names - lines.files_in_use(self.hub.db, room):
                    (self.folder(room) / name).unlink(missing_ok=True)
            for notify in self.on_rewrite:
                notify(room)

    def _replace(self, room: RoomId, ref: str, kind: Kind, text: str) -> bool:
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

    def _day(self, line: Line) -> date:
        return datetime.fromtimestamp(line.at, self.hub.config.timezone).date()

    def _append(self, line: Line) -> None:
        folder, _ = self._open[line.room]
        path = folder / f"{self._day(line)}.log"
        if not path.exists():
            self._write_day(line.room, self._day(line))
            return
        with path.open("a", encoding="utf-8") as file:
            file.write(logfiles.as_text(line, self.hub.config.timezone))

    def _write_day(self, room: RoomId, day: date) -> None:
        zone = self.hub.config.timezone
        start = datetime.combine(day, time.min, zone)
        end = start + timedelta(days=1)
        found = lines.between(self.hub.db, room, start.timestamp(), end.timestamp())
        path = self.folder(room) / f"{day}.log"
        if found:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("".join(logfiles.as_text(line, zone) for line in found), "utf-8")
        else:
            path.unlink(missing_ok=True)
