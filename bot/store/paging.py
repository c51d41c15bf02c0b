"""A stretch of the transcript, a page at a time. No query reads more rows than it returns."""

import math
from dataclasses import dataclass

from bot.chat import RoomId
from bot.store.database import Database
from bot.store.lines import Line, select

Place = tuple[float, int]  # a line's time and id, which is the order of the transcript
FIRST: Place = (-math.inf, 0)
LAST: Place = (math.inf, 0)
_BETWEEN = "room = ? AND (at, id) >= (?, ?) AND (at, id) <= (?, ?)"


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
    return next(iter(select(db, "id = ? AND room = ?", line_id, room.key)), None)


def page(db: Database, stretch: Stretch, at: Place, *, before: int, onward: int) -> Page:
    """Up to `before` lines that come before a place, and `onward` lines from it on."""
    older = _rows(db, stretch.room, stretch.start, min((at[0], at[1] - 1), stretch.end), before)
    newer = _rows(db, stretch.room, max(at, stretch.start), stretch.end, onward, "ASC")
    return Page([*older[:before][::-1], *newer[:onward]], len(older) > before, len(newer) > onward)


def headings(db: Database, stretch: Stretch) -> list[Line]:
    clauses = f"{_BETWEEN} AND kind IN ('lesson', 'section') ORDER BY at, id"
    return select(db, clauses, stretch.room.key, *stretch.start, *stretch.end)


def _rows(
    db: Database, room: RoomId, start: Place, end: Place, wanted: int, order: str = "DESC"
) -> list[Line]:
    """One more line than wanted, if there is one."""
    clauses = f"{_BETWEEN} ORDER BY at {order}, id {order} LIMIT ?"
    return select(db, clauses, room.key, *start, *end, wanted + 1)
