"""A range of the transcript's lines, a page at a time. No query reads more rows than it returns."""

import math
from dataclasses import dataclass

from bot.core.messages import RoomId
from bot.storage.database import Database
from bot.transcript.store.lines import Line, select

Position = tuple[float, int]  # a line's time and id, which is the order of the transcript
FIRST: Position = (-math.inf, 0)
LAST: Position = (math.inf, 0)
_BETWEEN = "room = ? AND (at, id) >= (?, ?) AND (at, id) <= (?, ?)"


def position(line: Line) -> Position:
    return line.at, line.id


@dataclass(frozen=True, slots=True)
class LineRange:
    """A room's lines, or those between two positions, both included."""

    room: RoomId
    start: Position = FIRST
    end: Position = LAST


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Line]
    has_older: bool
    has_newer: bool


def find(db: Database, room: RoomId, line_id: int) -> Line | None:
    return next(iter(select(db, "id = ? AND room = ?", line_id, room.key)), None)


def page(db: Database, line_range: LineRange, at: Position, *, before: int, onward: int) -> Page:
    """Up to `before` lines that come before a position, and `onward` lines from it on."""
    room, start, end = line_range.room, line_range.start, line_range.end
    older = _rows(db, room, start, min((at[0], at[1] - 1), end), before)
    newer = _rows(db, room, max(at, start), end, onward, "ASC")
    return Page([*older[:before][::-1], *newer[:onward]], len(older) > before, len(newer) > onward)


def headings(db: Database, line_range: LineRange) -> list[Line]:
    clauses = f"{_BETWEEN} AND kind IN ('lesson', 'section') ORDER BY at, id"
    return select(db, clauses, line_range.room.key, *line_range.start, *line_range.end)


def _rows(
    db: Database, room: RoomId, start: Position, end: Position, wanted: int, order: str = "DESC"
) -> list[Line]:
    """One more line than wanted, if there is one."""
    clauses = f"{_BETWEEN} ORDER BY at {order}, id {order} LIMIT ?"
    return select(db, clauses, room.key, *start, *end, wanted + 1)
