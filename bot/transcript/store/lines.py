"""The transcript's rows."""

import sqlite3
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.core.messages import Quotation, RoomId
from bot.storage.database import Database
from bot.transcript.store import quotations


class LineKind(StrEnum):
    MESSAGE = "message"
    ACTION = "action"
    REPLY = "reply"  # anything the bot says
    EVENT = "event"  # a join, part, kick or rename, as a sentence
    GAP = "gap"  # the bot was away
    LESSON = "lesson"  # a class begins; the text is its title
    SECTION = "section"  # a heading within a class
    DELETED = "deleted"


class Line(NamedTuple):
    """The fields from `room` to `edited` are in the order of the table's columns."""

    room: RoomId
    at: float
    kind: LineKind
    text: str
    name: str = ""  # who spoke
    person: str = ""  # whose line it is: the speaker, or the person that a reply answers
    recipient: str = ""  # the name of the person that a reply answers
    ref: str = ""  # the platform's id of the message, or of the message that a reply answers
    picture: str = ""  # a path from the room's folder
    alt: str = ""
    file: str = ""  # likewise
    edited: bool = False
    id: int = 0

    @property
    def addressed_text(self) -> str:
        return f"{self.recipient}: {self.text}" if self.recipient else self.text


def select(db: Database, clauses: str, *values: object) -> list[Line]:
    """The lines that the SQL after WHERE picks."""
    return [_line(row) for row in db.execute(f"SELECT * FROM lines WHERE {clauses}", values)]


def _line(row: sqlite3.Row) -> Line:
    values = dict(row)
    values.update(room=RoomId.from_key(row["room"]), kind=LineKind(row["kind"]))
    return Line(**values)


def insert(db: Database, line: Line, quoted: Sequence[Quotation] = ()) -> Line:
    """Of the quotations, those are linked to it that its text shows."""
    with db.transaction():
        query = "INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        line_id = db.execute(query, (line.room.key, *line[1:-1])).lastrowid or 0
        shown = (each for each in quoted if each.text in line.text and each.person)
        quotations.add(db, line.room, shown, line=line_id)
    return line._replace(id=line_id)


def between(db: Database, room: RoomId, start: float, end: float) -> list[Line]:
    return select(db, "room = ? AND at >= ? AND at < ? ORDER BY at, id", room.key, start, end)


def latest(db: Database, room: RoomId) -> Line | None:
    return next(iter(select(db, "room = ? ORDER BY at DESC, id DESC LIMIT 1", room.key)), None)


def extent(db: Database, room: RoomId) -> tuple[int, float | None, float | None]:
    """How many lines a room has, and the times of its first and its last."""
    query = "SELECT count(*), min(at), max(at) FROM lines WHERE room = ?"
    size, first, last = db.execute(query, (room.key,)).fetchone()
    return size, first, last


def bot_name(db: Database, room: RoomId) -> str:
    """The name under which the bot last spoke in a room."""
    query = "SELECT name FROM lines WHERE room = ? AND kind = 'reply' ORDER BY id DESC LIMIT 1"
    return next((name for (name,) in db.execute(query, (room.key,))), "mentor")


def last_written(db: Database, room: RoomId, most: int) -> list[float]:
    """The times of the lines that were added last, newest first, whatever the clock said."""
    rows = db.execute(
        "SELECT at FROM lines WHERE room = ? ORDER BY id DESC LIMIT ?", (room.key, most)
    )
    return [at for (at,) in rows]


def with_ref(db: Database, room: RoomId, ref: str) -> list[Line]:
    """A message and the replies to it."""
    return select(db, "room = ? AND ref = ? AND ref != '' ORDER BY id", room.key, ref)


def with_id(db: Database, line_id: int) -> list[Line]:
    return select(db, "id = ?", line_id)


def reword(db: Database, line: Line) -> None:
    db.execute(
        "UPDATE lines SET kind = ?, text = ?, edited = ? WHERE id = ?",
        (line.kind, line.text, line.edited, line.id),
    )


def delete(db: Database, lines: list[Line]) -> None:
    db.executemany("DELETE FROM lines WHERE id = ?", [(line.id,) for line in lines])


def shows_file(db: Database, room: RoomId, name: str) -> bool:
    query = (
        "SELECT 1 FROM lines WHERE room = ?1 AND picture = ?2 AND picture != '' UNION ALL "
        "SELECT 1 FROM lines WHERE room = ?1 AND file = ?2 AND file != '' LIMIT 1"
    )
    return any(db.execute(query, (room.key, name)))


def files_in_use(db: Database, room: RoomId) -> set[str]:
    rows = db.execute(
        "SELECT picture FROM lines WHERE room = ?1 AND picture != '' UNION ALL "
        "SELECT file FROM lines WHERE room = ?1 AND file != ''",
        (room.key,),
    )
    return {name for (name,) in rows}


def folder(db: Database, room: RoomId) -> str | None:
    row = db.execute("SELECT folder FROM rooms WHERE room = ?", (room.key,)).fetchone()
    return row["folder"] if row else None


def name_room(db: Database, room: RoomId, title: str, folder: str) -> None:
    """Note a room's title. Its folder stays the first one that it was given, and is its alone."""
    if db.execute("SELECT 1 FROM rooms WHERE room = ? AND title = ?", (room.key, title)).fetchone():
        return  # so a known room opens on a full disk too
    if db.execute("SELECT 1 FROM rooms WHERE folder = ?", (folder,)).fetchone():
        folder += f"~{db.execute('SELECT count(*) FROM rooms').fetchone()[0]}"
    db.execute(
        "INSERT INTO rooms VALUES (?, ?, ?) ON CONFLICT (room) DO UPDATE SET title = ?",
        (room.key, title, folder, title),
    )


def titles(db: Database) -> dict[RoomId, str]:
    rows = db.execute("SELECT room, title FROM rooms ORDER BY room")
    return {RoomId.from_key(room): title for room, title in rows}
