"""The rooms in which a lesson's own commands run, which last as long as one block."""

from bot.chat import RoomId
from bot.store.database import Database


def erase(db: Database, room: RoomId, person: str) -> None:
    """Delete the boards and models of the room, and those that the person made elsewhere."""
    columns = db.execute(
        "SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name IN ('room', 'person') AND t.name != 'lines'"
    ).fetchall()
    with db.transaction():
        for table, column in columns:
            db.execute(
                f"DELETE FROM {table} WHERE {column} = ?",
                (room.key if column == "room" else person,),
            )
