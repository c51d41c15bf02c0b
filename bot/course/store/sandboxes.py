"""The rooms in which a lesson's own commands run, which last as long as one block."""

from bot.core.messages import RoomId
from bot.models import store
from bot.storage.database import Database
from bot.whiteboard.store import boards


def erase(db: Database, room: RoomId, person: str) -> None:
    """Delete the room's board and models, and what the person predicted in other rooms."""
    with db.transaction():
        store.drop_room(db, room)
        boards.drop_room(db, room)
        db.execute("DELETE FROM predictions WHERE person = ?", (person,))
