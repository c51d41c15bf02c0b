"""The rooms in which a lesson's own commands run, which last as long as one block."""

from bot.chat import RoomId
from bot.store import models
from bot.store.database import Database


def erase(db: Database, room: RoomId, person: str) -> None:
    """Delete the room's board and models, and what the person predicted in other rooms."""
    with db.transaction():
        models.drop_room(db, room)
        for table in ("board_points", "board_changes", "boards"):
            db.execute(f"DELETE FROM {table} WHERE room = ?", (room.key,))
        db.execute("DELETE FROM predictions WHERE person = ?", (person,))
