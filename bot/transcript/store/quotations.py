"""Where a reply or a class repeats someone's words or data, so that erasure can follow them."""

import json
from collections.abc import Iterable
from dataclasses import astuple

from bot.core.messages import Quotation, RoomId
from bot.storage import erasures
from bot.storage.database import Database

ERASED = "(erased)"
_FIELDS = "person, at, text, ref, is_question"  # those of a Quotation, in order


def add(
    db: Database,
    room: RoomId,
    quoted: Iterable[Quotation],
    *,
    line: int | None = None,
    class_id: int | None = None,
) -> None:
    db.executemany(
        f"INSERT INTO quotations (line, class, room, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(line, class_id, room.key, *astuple(each)) for each in quoted],
    )


def in_class(db: Database, class_id: int) -> tuple[Quotation, ...]:
    rows = db.execute(f"SELECT {_FIELDS} FROM quotations WHERE class = ?", (class_id,))
    return tuple(Quotation(*row) for row in rows)


def questions_in(db: Database, room: RoomId) -> list[tuple[int, Quotation]]:
    """Each line of a room that quotes a question, with that quotation."""
    rows = db.execute(
        f"SELECT line, {_FIELDS} FROM quotations WHERE room = ? AND line NOT NULL AND is_question",
        (room.key,),
    )
    return [(line, Quotation(*rest)) for line, *rest in rows]


def erase_person(db: Database, person: str, since: float) -> None:
    """Also drops the models that others made of this person's data."""
    _erase(db, "person = ? AND at >= ?", person, since)
    copies = "SELECT room, person FROM models WHERE author = ? AND authored >= ?"
    for table in ("predictions", "model_data", "models"):
        db.execute(f"DELETE FROM {table} WHERE (room, person) IN ({copies})", (person, since))


def erase_message(db: Database, ref: str) -> None:
    """The words of a message that was deleted or edited."""
    with db.transaction():
        _erase(db, "ref = ? AND ref != ''", ref)


def _erase(db: Database, where: str, *values: str | float) -> None:
    query = f"SELECT line, class, text FROM quotations WHERE {where} ORDER BY length(text) DESC"
    for line, class_id, text in db.execute(query, values).fetchall():
        # A list of points comes with a plot or a file of them.
        db.execute(
            "UPDATE lines SET text = iif(:text = '', :erased, replace(text, :text, :erased)), "
            "picture = '', alt = '', file = '' WHERE id = :line",
            {"text": text, "erased": ERASED, "line": line},
        )
        db.execute(
            "UPDATE classes SET state = replace(state, ?, ?) WHERE id = ?",
            (json.dumps(text, ensure_ascii=False)[1:-1], ERASED, class_id),
        )
        for room, at in db.execute("SELECT room, at FROM lines WHERE id = ?", (line,)).fetchall():
            erasures.mark_stale(db, room, at)
    db.execute(f"DELETE FROM quotations WHERE {where}", values)
