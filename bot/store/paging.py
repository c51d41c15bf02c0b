"""A stretch of the transcript, a page at a time. No query reads more rows than it returns."""

import math
from dataclasses import dataclass

from bot.chat import RoomId
from bot.store.database import Database
from bot.store.lines import Line, from_row

Place = tuple[float, int]  # a line's time and id, which is the order of the transcript
FIRST: Place = (-math.inf, 0)
LAST: Place = (math.inf, 0)


def place(line: Line) -> Place:
    return line.at, line.id


@dataclass(frozen=True, slots=True)
class Stretch:
    """A room's lines, or those between two places, both included."""

    room: RoomId
    start: Place = FIRST
    end: Place = LAST


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    has_older: bool
    has_newer: bool


def find(db: Database, room: RoomId, line_id: int) -> Line | None:
    row = db.execute("SELECT * FROM lines WHERE id = ? AND room = ?", (line_id, room.key))
    return next(map(from_row, row), None)


def page(db: Database, stretch: Stretch, at: Place, *, before: int, onward: int) -> Page:
    """Up to `before` lines that come before a place, and `onward` lines from it on."""
    older = _rows(db, stretch.room, stretch.start, min((at[0], at[1] - 1), stretch.end), before)
    newer = _rows(db, stretch.room, max(at, stretch.start), stretch.end, onward, "ASC")
    return Page([*older[:before][::-1], *newer[:onward]], len(older) > before, len(newer) > onward)


def headings(db: Database, stretch: Stretch) -> list[Line]:
    rows = db.execute(
        "SELECT * FROM lines WHERE room = ? AND (at, id) >= (?, ?) AND (at, id) <= (?, ?)"
        " AND kind IN ('lesson', 'section') ORDER BY at, id",
        (stretch.room.key, *stretch.start, *stretch.end),
    )
    return [from_row(row) for row in rows]


def _rows(
    db: Database, room: RoomId, start: Place, end: Place, wanted: int, order: str = "DESC"
) -> list[Line]:
    """One more line than wanted, if there is one."""
    rows = db.execute(
        "SELECT * FROM lines WHERE room = ? AND (at, id) >= (?, ?) AND (at, id) <= (?, ?)"
        f" ORDER BY at {order}, id {order} LIMIT ?",
        (room.key, *start, *end, wanted + 1),
    )
    return [from_row(row) for row in rows]
