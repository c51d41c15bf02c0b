"""The tokens of the links that were given out."""

import hashlib
from dataclasses import dataclass

from bot.core.messages import Person, RoomId
from bot.storage.database import Database

KEPT_PER_PERSON = 10


@dataclass(frozen=True, slots=True)
class Grant:
    """What a personal link stands for."""

    room: RoomId
    person: Person
    at: float


def room_token(db: Database, room: RoomId) -> str | None:
    row = db.execute("SELECT token FROM room_links WHERE room = ?", (room.key,)).fetchone()
    return row["token"] if row else None


def add_room(db: Database, room: RoomId, token: str) -> None:
    db.execute("INSERT INTO room_links VALUES (?, ?)", (room.key, token))


def room(db: Database, token: str) -> RoomId | None:
    row = db.execute("SELECT room FROM room_links WHERE token = ?", (token,)).fetchone()
    return RoomId.from_key(row["room"]) if row else None


def add_personal(db: Database, token: str, page: str, grant: Grant) -> None:
    """Add a link. The person's earlier ones, open on other devices, last up to a limit."""
    who = grant.person
    with db.transaction():
        db.execute(
            "INSERT INTO personal_links VALUES (?, ?, ?, ?, ?, ?, ?)",
            (_digest(token), page, grant.room.key, who.id, who.name, who.mentor, grant.at),
        )
        db.execute(
            "DELETE FROM personal_links WHERE rowid IN (SELECT rowid FROM personal_links"
            " WHERE room = ? AND person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
            (grant.room.key, who.id, KEPT_PER_PERSON),
        )


def personal(db: Database, token: str, page: str) -> Grant | None:
    row = db.execute(
        "SELECT * FROM personal_links WHERE digest = ? AND page = ?", (_digest(token), page)
    ).fetchone()
    if row is None:
        return None
    person = Person(row["person"], row["name"], mentor=bool(row["mentor"]))
    return Grant(RoomId.from_key(row["room"]), person, row["at"])


def drop_personal(db: Database, page: str, before: float) -> None:
    db.execute("DELETE FROM personal_links WHERE page = ? AND at < ?", (page, before))


def add_file(db: Database, token: str, line: int, path: str) -> None:
    db.execute("INSERT INTO file_links VALUES (?, ?, ?)", (token, line, path))


def file(db: Database, token: str) -> str | None:
    """The path of a kept picture or file, inside `logs/`."""
    row = db.execute(
        "SELECT folder || '/' || path FROM file_links JOIN lines ON lines.id = line "
        "JOIN rooms USING (room) WHERE token = ?",
        (token,),
    ).fetchone()
    return row[0] if row else None


def drop_all(db: Database, room: RoomId) -> None:
    with db.transaction():
        db.execute("DELETE FROM room_links WHERE room = ?", (room.key,))
        db.execute("DELETE FROM personal_links WHERE room = ?", (room.key,))
        db.execute(
            "DELETE FROM file_links WHERE line IN (SELECT id FROM lines WHERE room = ?)",
            (room.key,),
        )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
