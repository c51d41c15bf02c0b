"""The record of each class channel. The database holds it; the files in `logs/` are views.

While the disk is full, lines wait in memory, and are saved as soon as they can be. A room is told
when its lines begin to wait, because a kill would now lose them.
"""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bot.core.allowance import Allowance
from bot.core.environment import Environment
from bot.core.messages import Message, Outgoing, Person, Quotation, RoomId
from bot.text import clean
from bot.transcript import logfiles
from bot.transcript.dayfiles import DayFiles
from bot.transcript.store import lines
from bot.transcript.store.lines import Line, LineKind
from bot.web import tokens

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
MOST_WAITING = 20_000  # lines
_ROW_BYTES = 300  # about what a line takes in the database and its indexes, besides its text
_SPENT = "has reached the daily limit, and is not recorded until midnight UTC"
_LOST = "the disk was full for so long that some lines could not be kept"


class Transcript:
    def __init__(self, env: Environment, allowance: Allowance) -> None:
        self.env, self.allowance = env, allowance
        self.on_line: list[Callable[[Line], None]] = []
        self.on_rewrite: list[Callable[[RoomId], None]] = []  # earlier lines changed or went
        self.on_withdrawn: list[Callable[[RoomId, str], None]] = []  # a message was deleted
        self.on_saving: list[Callable[[RoomId, bool], None]] = []  # it stopped, or goes on again
        self._open: dict[RoomId, str] = {}  # with the bot's name in each
        self.files = DayFiles(env, self._retry_later)
        self._waiting: deque[tuple[Line, Sequence[Quotation]]] = deque()
        self._warned_rooms: set[RoomId] = set()
        self._gaps: set[tuple[RoomId, str]] = set()  # where someone's daily limit is marked
        self._retrying: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        """Whether something could not be written yet."""
        return bool(self._waiting or self.files.is_behind)

    def open(self, room: RoomId, title: str, bot_name: str = "mentor") -> None:
        """Start or go on recording a room. Nothing is recorded of rooms that were not opened."""
        folder = f"{logfiles.safe_name(room.network)}/{logfiles.safe_name(title)}"
        lines.name_room(self.env.db, room, title, folder)
        if room not in self._open:
            self.files.check(room)
        self._open[room] = bot_name

    def is_open(self, room: RoomId) -> bool:
        return room in self._open

    def folder(self, room: RoomId) -> Path:
        return logfiles.folder(self.env, room)

    def note(self, room: RoomId, kind: LineKind, text: str, person: Person | None = None) -> None:
        """Record an action, an event, a gap or a heading."""
        name, who = (person.name, person.id) if person else ("", "")
        self.add(Line(room, self.env.now(), kind, clean(text), clean(name), who))

    def message(self, message: Message, text: str, at: float | None = None) -> None:
        """Record a message, as `text`. An edit replaces the old words and the replies to them."""
        room, person = message.room, message.person
        if message.edited and self._replace(room, message.ref, LineKind.MESSAGE, text):
            return
        now, name = self.env.now() if at is None else at, clean(person.name)
        self.add(Line(room, now, LineKind.MESSAGE, text, name, person.id, ref=message.ref))

    def reply(self, outgoing: Outgoing) -> Outgoing:
        """Record what the bot says, with its picture and file, and note where they are kept."""
        reply, to = outgoing.reply, outgoing.to
        if not self._is_recorded(outgoing.room, to.id if to else ""):
            return outgoing
        folder = self.folder(outgoing.room)
        line = Line(
            outgoing.room,
            self.env.now(),
            LineKind.REPLY,
            reply.text if reply.logged_as is None else reply.logged_as,
            self._open[outgoing.room],
            person=to.id if to else "",
            recipient=clean(to.name) if to else "",
            ref=outgoing.answers.ref if outgoing.answers else "",
        )
        try:
            picture, file = logfiles.save_files(folder, reply)
            if picture and reply.picture:
                line = line._replace(picture=f"plots/{picture.name}", alt=reply.picture.alt)
            if file:
                line = line._replace(file=f"files/{file.name}")
        except OSError as error:
            log.error("Cannot save a plot or file in %s: %s", folder, error.strerror)
        size = sum(len(each.data) for each in (reply.picture, reply.file) if each)
        if (saved := self.add(line, reply.quotations, size)) is None:
            return outgoing
        return replace(outgoing, line=saved.id, picture_path=line.picture, file_path=line.file)

    def add(self, line: Line, quoted: Sequence[Quotation] = (), size: int = 0) -> Line | None:
        """Record a line, at its own time. None if it is not to be kept, or has to wait.

        `size` is that of the files that came with it.
        """
        saved, speaker = None, (line.room, line.person)
        if self._is_recorded(*speaker):
            self._gaps.discard(speaker)
            self.allowance.charge(line.person, _ROW_BYTES + len(line.text) + size)
            saved = self._save(line._replace(text=tokens.redacted(line.text)), quoted)
        # The limit may have been reached elsewhere: by a command, or in another room.
        is_spent = self.is_open(line.room) and self.allowance.is_spent(line.person)
        if is_spent and speaker not in self._gaps:
            self._gaps.add(speaker)
            gap = f"{line.recipient or line.name} {_SPENT}"
            self._save(Line(line.room, line.at, LineKind.GAP, gap, person=line.person))
        return saved

    def catch_up(self) -> None:
        """Save the lines that wait, as far as the disk lets them."""
        while self._waiting:
            try:
                saved = lines.insert(self.env.db, *self._waiting[0])
            except sqlite3.OperationalError:
                return
            self._waiting.popleft()
            self._publish(saved)

    def deleted(self, room: RoomId, ref: str) -> None:
        """Erase the text of a message that was deleted, and the replies, which may quote it."""
        for notify in self.on_withdrawn:
            notify(room, ref)
        self._replace(room, ref, LineKind.DELETED, "")

    def retract(self, line_id: int) -> None:
        """Erase something that the bot said, which was deleted on the platform."""
        stored = lines.with_id(self.env.db, line_id)
        lines.delete(self.env.db, stored)
        self.refresh(stored)

    def refresh(self, changed: list[Line]) -> None:
        """Bring `logs/` up to date after these lines were changed or deleted in the database."""
        self.files.rebuild(changed)
        for room in {line.room for line in changed}:
            names = {n for line in changed if line.room == room for n in (line.picture, line.file)}
            for name in names - {""}:
                if not lines.shows_file(self.env.db, room, name):
                    (self.folder(room) / name).unlink(missing_ok=True)
            for notify in self.on_rewrite:
                notify(room)

    def _replace(self, room: RoomId, ref: str, kind: LineKind, text: str) -> bool:
        self.catch_up()
        self._waiting = deque(w for w in self._waiting if (w[0].room, w[0].ref) != (room, ref))
        stored = lines.with_ref(self.env.db, room, ref)
        with self.env.db.transaction():
            lines.delete(self.env.db, [line for line in stored if line.kind is LineKind.REPLY])
            for line in stored:
                new = line._replace(
                    kind=kind, text=tokens.redacted(text), edited=kind is LineKind.MESSAGE
                )
                lines.reword(self.env.db, new)
        self.refresh(stored)
        return bool(stored)

    def _is_recorded(self, room: RoomId, person: str) -> bool:
        return room in self._open and not self.allowance.is_spent(person)

    def _save(self, line: Line, quoted: Sequence[Quotation] = ()) -> Line | None:
        self.catch_up()
        if not self._waiting:
            try:
                saved = lines.insert(self.env.db, line, quoted)
            except sqlite3.OperationalError as error:
                self._retry_later(error)
            else:
                self._publish(saved)
                return saved
        self._enqueue(line, quoted)
        return None

    def _enqueue(self, line: Line, quoted: Sequence[Quotation]) -> None:
        if len(self._waiting) < MOST_WAITING:
            self._waiting.append((line, quoted))
        elif self._waiting[-1][0].text != _LOST:
            self._waiting.extend(
                (Line(room, line.at, LineKind.GAP, _LOST), ()) for room in self._open
            )
        if line.room not in self._warned_rooms:
            self._warned_rooms.add(line.room)
            self._notify_saving(line.room, saving=False)

    def _publish(self, line: Line) -> None:
        self.files.add(line)
        for notify in self.on_line:
            notify(line)

    def _retry_later(self, error: Exception) -> None:
        if self._retrying is None:
            log.error("Cannot write the transcript, and will keep trying: %s", error)
            self._retrying = self.env.spawn(self._retry())

    async def _retry(self) -> None:
        try:
            while self.is_behind or self._warned_rooms:
                await asyncio.sleep(RETRY_SECONDS)
                self.catch_up()
                self.files.retry()
                for room in list(self._warned_rooms):
                    if not self._waiting:
                        self._warned_rooms.remove(room)
                        self._notify_saving(room, saving=True)
            log.warning("The transcript is up to date again.")
        finally:
            self.catch_up()  # a last try, if the bot is being stopped
            self._retrying = None

    def _notify_saving(self, room: RoomId, *, saving: bool) -> None:
        for notify in self.on_saving:
            notify(room, saving)
