"""The periods in which each room's record is public, and the id that marks the bot's commits."""

import math

from bot.core.messages import RoomId
from bot.storage.database import Database

Period = tuple[float, float]  # from a time until just before another
ALWAYS: Period = (-math.inf, math.inf)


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


def committer_id(db: Database) -> str:
    return str(db.execute("SELECT mark FROM publisher").fetchone()[0])
