"""Classes that are to come."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from bot.core.messages import RoomId
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class ScheduledClass:
    room: RoomId
    lesson: str
    due: float
    weekly: datetime | None  # a course's earliest slot that is left, by the clock on the wall
    made: float
    reminded: float = 0
    id: int = 0


def save(db: Database, entry: ScheduledClass) -> int:
    weekly = entry.weekly.isoformat() if entry.weekly else ""
    row = (entry.room.key, entry.lesson, entry.due, weekly, entry.made, entry.reminded)
    query = "REPLACE INTO timetable VALUES (?, ?, ?, ?, ?, ?, ?)"
    return db.execute(query, (entry.id or None, *row)).lastrowid or 0


def entries(db: Database, room: RoomId | None = None) -> list[ScheduledClass]:
    """A room's, or every room's, soonest first."""
    where, values = ("WHERE room = ?", (room.key,)) if room else ("", ())
    rows = db.execute(f"SELECT * FROM timetable {where} ORDER BY due, id", values)
    return [_entry(row) for row in rows]


def _entry(row: sqlite3.Row) -> ScheduledClass:
    id_, room, lesson, due, weekly, made, reminded = row
    slot = datetime.fromisoformat(weekly) if weekly else None
    return ScheduledClass(RoomId.from_key(room), lesson, due, slot, made, reminded, id_)


def drop(db: Database, entry: ScheduledClass) -> None:
    db.execute("DELETE FROM timetable WHERE id = ?", (entry.id,))
