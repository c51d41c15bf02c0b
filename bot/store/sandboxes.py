"""The rooms in which a lesson's own commands run, which last as long as one block."""

from bot.chat import RoomId
from bot.store import boards, models
from bot.store.database import Database


def erase(db: Database, room: RoomId, person: str) -> None:
    """Delete the room's board and models, and what the person predicted in other rooms."""
    with db.transaction():
        models.drop_room(db, room)
        boards.drop_room(db, room)
        db.execute("DELETE FROM predictions WHERE person = ?", (person,))
