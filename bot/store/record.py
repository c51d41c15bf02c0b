"""The record's own bookkeeping: erasures under way, and what may be published."""

import math
from dataclasses import dataclass

from bot.chat import RoomId
from bot.store.database import Database

Period = tuple[float, float]  # from a time until just before another
ALWAYS: Period = (-math.inf, math.inf)


@dataclass(frozen=True, slots=True)
class Stale:
    room: str  # a RoomId's key, or "" for the database's own files
    first: float
    last: float
    upto: int  # the newest row that this sums up


def request_erasure(db: Database, person: str) -> None:
    db.execute("REPLACE INTO erasures VALUES (?, 0)", (person,))


def requested(db: Database) -> list[str]:
    return [person for (person,) in db.execute("SELECT person FROM erasures")]


def mark_stale(db: Database, room: str, at: float) -> None:
    """A room that has no transcript has no files either."""
    db.execute(
        "INSERT INTO stale_files SELECT NULL, ?1, ?2, ?2 "
        "WHERE ?1 = '' OR ?1 IN (SELECT room FROM rooms)",
        (room, at),
    )


def stale(db: Database) -> list[Stale]:
    """Each room once, and the database last."""
    rows = db.execute(
        "SELECT room, min(first), max(last), max(id) FROM stale_files "
        "GROUP BY room ORDER BY room DESC"
    )
    return [Stale(*row) for row in rows]


def mark_fresh(db: Database, done: Stale) -> None:
    db.execute("DELETE FROM stale_files WHERE room = ? AND id <= ?", (done.room, done.upto))


def is_erasing(db: Database) -> bool:
    return any(db.execute("SELECT 1 FROM erasures UNION ALL SELECT 1 FROM stale_files LIMIT 1"))


def public_periods(db: Database, room: RoomId) -> list[Period]:
    query = "SELECT start, end FROM public_periods WHERE room = ? ORDER BY rowid"
    rows = db.execute(query, (room.key,))
    return [(start, math.inf if end is None else end) for start, end in rows]


def public_since(db: Database, room: RoomId) -> float | None:
    return next((start for start, end in public_periods(db, room) if end == math.inf), None)


def go_public(db: Database, room: RoomId, at: float) -> None:
    db.execute("INSERT INTO public_periods VALUES (?, ?, NULL)", (room.key, at))


def go_private(db: Database, room: RoomId, at: float) -> None:
    db.execute("UPDATE public_periods SET end = ? WHERE room = ? AND end IS NULL", (at, room.key))


def mark(db: Database) -> str:
    return str(db.execute("SELECT mark FROM publisher").fetchone()[0])
