"""A learner's own model, put aside while an exercise lends them the lesson's."""

from bot.core.messages import RoomId
from bot.storage.database import Database

_TABLES = ("models", "model_data", "predictions")
_DIGEST = "(SELECT digest FROM models WHERE (room, person) = (loans.room, loans.person))"


def _aside(room: str) -> str:
    return RoomId("aside", room, private=True).key


def set_aside(
    db: Database, class_id: int, opened: int, room: RoomId, person: str, at: float
) -> bool:
    """Make way for an activity's model. False if that was done already."""
    key = (room.key, person)
    this = "room = ? AND person = ? AND class = ? AND opened = ?"
    if any(db.execute(f"SELECT 1 FROM loans WHERE {this}", (*key, class_id, opened))):
        return False
    with db.transaction():
        _restore(db, "room = ? AND person = ?", *key)
        db.execute("INSERT INTO loans VALUES (?, ?, ?, ?, ?, '')", (class_id, opened, *key, at))
        for table in _TABLES:
            _move(db, table, person, room.key, _aside(room.key))
    return True


def mark_lesson_model(db: Database, room: RoomId, person: str) -> None:
    """The model that they have now is the lesson's. If it made none, they need theirs back."""
    key, theirs = (room.key, person), "room = ? AND person = ?"
    with db.transaction():
        db.execute(f"UPDATE loans SET digest = coalesce({_DIGEST}, '') WHERE {theirs}", key)
        _restore(db, f"{theirs} AND digest = ''", *key)


def restore_all(db: Database, class_id: int) -> None:
    """Give everyone their model back, unless they have made another of their own since."""
    _restore(db, "class = ?", class_id)


def _restore(db: Database, where: str, *values: object) -> None:
    query = f"SELECT room, person, digest = coalesce({_DIGEST}, digest) FROM loans WHERE {where}"
    for room, person, has_lesson_model in db.execute(query, values).fetchall():
        for table in _TABLES:
            if has_lesson_model:
                _move(db, table, person, _aside(room), room)
            db.execute(f"DELETE FROM {table} WHERE room = ? AND person = ?", (_aside(room), person))
    db.execute(f"DELETE FROM loans WHERE {where}", values)


def _move(db: Database, table: str, person: str, source: str, target: str) -> None:
    query = f"UPDATE OR REPLACE {table} SET room = ? WHERE room = ? AND person = ?"
    db.execute(query, (target, source, person))
