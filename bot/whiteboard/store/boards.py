"""Boards, and the changes to them that can be undone. Callers hold the transaction."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import Literal

from bot import limits
from bot.core.messages import RoomId
from bot.datasets.board import Board, Point
from bot.datasets.tuning import Tuning
from bot.storage.database import Database

ChangeKind = Literal["add", "move", "clear"]


@dataclass(frozen=True, slots=True)
class Change:
    id: int
    kind: ChangeKind
    added: tuple[Point, ...]  # those that are still on the board
    removed: tuple[Point, ...]


def _points(db: Database, where: str, value: object) -> tuple[Point, ...]:
    rows = db.execute(
        f"SELECT x, label, names, number, person, at FROM board_points WHERE {where} "
        "ORDER BY number",
        (value,),
    )
    return tuple(
        Point(tuple(json.loads(x)), label, tuple(json.loads(names)), *rest)
        for x, label, names, *rest in rows
    )


def load(db: Database, room: RoomId) -> Board:
    points = _points(db, "room = ? AND removed IS NULL", room.key)
    row = db.execute("SELECT * FROM boards WHERE room = ?", (room.key,)).fetchone()
    if row is None:
        return Board(points)
    tuning = Tuning(row["degree"], row["l2"], bool(row["scale"]), bool(row["softmax"]))
    return Board(points, bool(row["locked"]), tuning)


def save_settings(db: Database, room: RoomId, board: Board) -> None:
    db.execute(
        "INSERT OR REPLACE INTO boards VALUES (?, ?, ?, ?, ?, ?)",
        (room.key, board.locked, *astuple(board.tuning)),
    )


def begin(db: Database, room: RoomId, person: str, at: float, kind: ChangeKind) -> int:
    """Open a change, and let the person's oldest go."""
    db.execute(
        "DELETE FROM board_changes WHERE id IN (SELECT id FROM board_changes "
        "WHERE room = ? AND person = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (room.key, person, limits.UNDO_STEPS - 1),
    )
    values = (room.key, person, at, kind)
    return db.execute("INSERT INTO board_changes VALUES (NULL, ?, ?, ?, ?)", values).lastrowid or 0


def add(db: Database, room: RoomId, change: int, points: Sequence[Point], ref: str) -> list[Point]:
    """Store points under the next numbers. Hidden points keep theirs, to come back under them."""
    query = "SELECT coalesce(max(number), 0) FROM board_points WHERE room = ?"
    last = db.execute(query, (room.key,)).fetchone()[0]
    added = [replace(point, id=number) for number, point in enumerate(points, last + 1)]
    db.executemany(
        "INSERT INTO board_points VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (
            (
                room.key,
                p.id,
                p.person,
                p.at,
                json.dumps(p.x),
                p.label,
                json.dumps(p.names),
                ref,
                change,
            )
            for p in added
        ),
    )
    return added


def remove(db: Database, room: RoomId, change: int, points: Sequence[Point]) -> None:
    db.executemany(
        "UPDATE board_points SET removed = ? WHERE room = ? AND number = ? AND removed IS NULL",
        ((change, room.key, point.id) for point in points),
    )


def move(db: Database, room: RoomId, change: int, point: Point) -> None:
    """Give a point new values. A change that has already moved it keeps only its first place."""
    here = "WHERE room = :room AND number = :id"
    values = {"room": room.key, "id": point.id, "change": change}
    db.execute(f"DELETE FROM board_points {here} AND added = :change", values)
    remove(db, room, change, [point])
    db.execute(
        "INSERT INTO board_points SELECT room, number, person, at, :x, :label, names, ref, "
        f":change, NULL FROM board_points {here} AND removed = :change",
        values | {"x": json.dumps(point.x), "label": point.label},
    )


def retract(db: Database, room: RoomId, person: str, ref: str) -> int:
    """Erase what a message added. Gives the number of points that left the board."""
    here, values = "room = ? AND person = ? AND ref = ? AND ref != ''", (room.key, person, ref)
    rows = db.execute(f"SELECT added, removed FROM board_points WHERE {here}", values).fetchall()
    db.execute(f"DELETE FROM board_points WHERE {here}", values)
    db.executemany("DELETE FROM board_changes WHERE id = ?", {(row["added"],) for row in rows})
    return sum(row["removed"] is None for row in rows)


def last_change(db: Database, room: RoomId, person: str) -> Change | None:
    row = db.execute(
        "SELECT id, kind FROM board_changes WHERE room = ? AND person = ? ORDER BY id DESC LIMIT 1",
        (room.key, person),
    ).fetchone()
    if not row:
        return None
    added = _points(db, "added = ? AND removed IS NULL", row["id"])
    return Change(row["id"], row["kind"], added, _points(db, "removed = ?", row["id"]))


def revert(db: Database, room: RoomId, change: Change) -> None:
    values = {"room": room.key, "change": change.id}
    if change.kind == "add":  # wherever a mentor has moved them since
        db.execute(
            "DELETE FROM board_points WHERE room = :room AND number IN "
            "(SELECT number FROM board_points WHERE added = :change)",
            values,
        )
    # A moved point's old place takes over from its new one, even if that is now hidden.
    db.execute(
        "UPDATE board_points SET removed = (SELECT new.removed FROM board_points AS new "
        "WHERE new.added = :change AND new.number = board_points.number) WHERE removed = :change",
        values,
    )
    db.execute("DELETE FROM board_points WHERE added = :change", values)
    db.execute("DELETE FROM board_changes WHERE id = :change", values)


def drop_room(db: Database, room: RoomId) -> None:
    for table in ("board_points", "board_changes", "board_receipts", "boards"):
        db.execute(f"DELETE FROM {table} WHERE room = ?", (room.key,))
