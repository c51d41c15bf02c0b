"""Erasures under way: those that the shell asks for, and the files that they leave stale."""

from dataclasses import dataclass

from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class StaleFiles:
    room: str  # a RoomId's key, or "" for the database's own files
    first: float
    last: float
    upto: int  # the newest row that this sums up


def request_erasure(db: Database, person: str) -> None:
    db.execute("REPLACE INTO erasures VALUES (?, 0)", (person,))


def requested(db: Database) -> list[str]:
    return [person for (person,) in db.execute("SELECT person FROM erasures")]


def mark_stale(db: Database, room: str, at: float) -> None:
    """A room that has no transcript has no files either."""
    db.execute(
        "INSERT INTO stale_files SELECT NULL, ?1, ?2, ?2 "
        "WHERE ?1 = '' OR ?1 IN (SELECT room FROM rooms)",
        (room, at),
    )


def stale(db: Database) -> list[StaleFiles]:
    """Each room once, and the database last."""
    rows = db.execute(
        "SELECT room, min(first), max(last), max(id) FROM stale_files "
        "GROUP BY room ORDER BY room DESC"
    )
    return [StaleFiles(*row) for row in rows]


def mark_fresh(db: Database, done: StaleFiles) -> None:
    db.execute("DELETE FROM stale_files WHERE room = ? AND id <= ?", (done.room, done.upto))


def is_erasing(db: Database) -> bool:
    return any(db.execute("SELECT 1 FROM erasures UNION ALL SELECT 1 FROM stale_files LIMIT 1"))
