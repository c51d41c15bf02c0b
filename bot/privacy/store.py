"""Reading and deleting everything about a person, in the tables that are declared personal."""

import sqlite3
from dataclasses import dataclass

from bot.storage import erasures
from bot.storage.database import Database
from bot.storage.tables import ABOUT_ROOMS, PERSONAL, PersonalTable
from bot.transcript.store import quotations

_THEIRS = "person = :person AND at >= :since"
_THEIR_ROOM = "substr(room, instr(room, ' ') + 1) = '@' || :person"


@dataclass(frozen=True, slots=True)
class KnownPerson:
    id: str
    names: tuple[str, ...]
    lines: int
    last: float


def rows_of(db: Database, person: str, since: float) -> dict[PersonalTable, list[sqlite3.Row]]:
    """Someone's rows from a time on, oldest first, for each table that has any."""
    query = f"SELECT * FROM {{}} WHERE {_THEIRS} ORDER BY at"
    whose = {"person": person, "since": since}
    by_table = {table: db.execute(query.format(table.name), whose).fetchall() for table in PERSONAL}
    return {table: rows for table, rows in by_table.items() if rows}


def has_earlier(db: Database, person: str, since: float) -> bool:
    query = "SELECT 1 FROM {} WHERE person = ? AND at < ? LIMIT 1"
    others = (table.name for table in PERSONAL if not table.identity)
    return since > 0 and any(any(db.execute(query.format(t), (person, since))) for t in others)


def erase(db: Database, person: str, since: float) -> None:
    """Delete someone's rows from a time on, and note which files that leaves stale."""
    values: dict[str, str | float] = {"person": person, "since": since}
    with db.transaction():
        partly = has_earlier(db, person, since)
        quotations.erase_person(db, person, since)
        _delete(db, {t: _THEIRS for t in PERSONAL if not (partly and t.identity)}, values)
        if not partly:
            for name in (*ABOUT_ROOMS, *(table.name for table in PERSONAL if table.room)):
                db.execute(f"DELETE FROM {name} WHERE {_THEIR_ROOM}", values)


def expire(db: Database, before: float) -> None:
    """Delete everyone's rows from before a time, and note which files that leaves stale."""
    old = {table: f"at < :before AND NOT ({table.in_use})" for table in PERSONAL}
    with db.transaction():
        _delete(db, old, {"before": before})


def merge(db: Database, person: str, *, into: str) -> None:
    """Give one person's rows to another. Where both have one, the other's stays."""
    with db.transaction():
        for table in PERSONAL:
            query = f"UPDATE OR IGNORE {table.name} SET person = ? WHERE person = ?"
            db.execute(query, (into, person))
        db.execute("UPDATE models SET author = ? WHERE author = ?", (into, person))


def _delete(
    db: Database, conditions: dict[PersonalTable, str], values: dict[str, str | float]
) -> None:
    changes = db.total_changes
    for table, condition in conditions.items():
        if table.room:
            db.execute(
                f"INSERT INTO stale_files SELECT NULL, room, min(at), max(at) FROM {table.name} "
                f"WHERE {condition} AND room IN (SELECT room FROM rooms) GROUP BY room",
                values,
            )
        if table.of_class:  # for their minutes, in case the clock was set back meanwhile
            db.execute(
                "INSERT INTO stale_files SELECT NULL, room, ended, ended FROM classes "
                f"WHERE id IN (SELECT class FROM {table.name} WHERE {condition}) "
                "AND +ended IS NOT NULL AND +room IN (SELECT room FROM rooms)",
                values,
            )
    for table, condition in conditions.items():
        db.execute(f"DELETE FROM {table.name} WHERE {condition}", values)
    if db.total_changes != changes:
        erasures.mark_stale(db, "", 0)


def everyone(db: Database) -> list[KnownPerson]:
    """All who have a row, with every name that they went by, the latest seen first."""
    parts = (
        f"SELECT person, {table.person_name} AS who, max(at) AS last, "
        f"{'count(*)' if table.name == 'lines' else 0} FROM {table.name} "
        "WHERE person != '' GROUP BY 1, 2"
        for table in PERSONAL
    )
    people: dict[str, KnownPerson] = {}
    for person, name, last, lines in db.execute(" UNION ALL ".join(parts) + " ORDER BY last DESC"):
        known = people.get(person) or KnownPerson(person, (), 0, last)
        names = (*known.names, name) if name and name not in known.names else known.names
        people[person] = KnownPerson(person, names, known.lines + lines, known.last)
    return list(people.values())
