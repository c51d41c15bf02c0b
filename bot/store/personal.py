"""Everything about a person, found in every table by the columns `person` and `at`."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass

from bot.store import quotations, record
from bot.store.database import Database

# How someone is known again. These rows are all that ties them to their older ones.
IDENTITY = ("irc_names", "irc_accounts")

_THEIRS = "person = :person AND at >= :since"
_THEIR_ROOM = "substr(room, instr(room, ' ') + 1) = '@' || :person"
# Rows that outlast the retention period, because something newer stands on them.
_STILL_IN_USE = {
    "classes": "id IN (SELECT class FROM attendance WHERE seen >= :before)",
    "model_data": "(room, person) IN (SELECT room, person FROM models WHERE at >= :before)",
    "doubts": "kept",
    "erasures": "true",
    "quotations": "true",  # each goes with the line or the class that it stands in
}


@dataclass(frozen=True, slots=True)
class Known:
    id: str
    names: tuple[str, ...]
    lines: int
    last: float


def tables_with(db: Database, *columns: str) -> list[str]:
    found: defaultdict[str, set[str]] = defaultdict(set)
    for table, column in db.execute(
        "SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' ORDER BY t.name"
    ):
        found[table].add(column)
    return [table for table, own in found.items() if own.issuperset(columns)]


def tables(db: Database) -> list[str]:
    return tables_with(db, "person", "at")


def rows_of(db: Database, person: str, since: float) -> dict[str, list[sqlite3.Row]]:
    """Someone's rows from a time on, oldest first, for each table that has any."""
    values = {"person": person, "since": since}
    return {
        table: rows
        for table in tables(db)
        if (rows := [*db.execute(f"SELECT * FROM {table} WHERE {_THEIRS} ORDER BY at", values)])
    }


def has_earlier(db: Database, person: str, since: float) -> bool:
    query = "SELECT 1 FROM {} WHERE person = ? AND at < ? LIMIT 1"
    others = (table for table in tables(db) if table not in IDENTITY)
    return since > 0 and any(any(db.execute(query.format(t), (person, since))) for t in others)


def erase(db: Database, person: str, since: float) -> None:
    """Delete someone's rows from a time on, and note which files that leaves stale."""
    values: dict[str, str | float] = {"person": person, "since": since}
    with db.transaction():
        partly = has_earlier(db, person, since)
        quotations.erase_person(db, person, since)
        _delete(db, {t: _THEIRS for t in tables(db) if not (partly and t in IDENTITY)}, values)
        if not partly:  # the name of their private room holds their id
            for table in tables_with(db, "room"):
                db.execute(f"DELETE FROM {table} WHERE {_THEIR_ROOM}", values)


def expire(db: Database, before: float) -> None:
    """Delete everyone's rows from before a time, and note which files that leaves stale."""
    old = {t: f"at < :before AND NOT ({_STILL_IN_USE.get(t, 'false')})" for t in tables(db)}
    with db.transaction():
        _delete(db, old, {"before": before})


def _delete(db: Database, conditions: dict[str, str], values: dict[str, str | float]) -> None:
    in_rooms, in_classes = tables_with(db, "room"), tables_with(db, "class")
    changes = db.total_changes
    for table, condition in conditions.items():
        if table in in_rooms:
            db.execute(
                f"INSERT INTO stale_files SELECT NULL, room, min(at), max(at) FROM {table} "
                f"WHERE {condition} AND room IN (SELECT room FROM rooms) GROUP BY room",
                values,
            )
        if table in in_classes:  # for their minutes, in case the clock was set back meanwhile
            db.execute(
                "INSERT INTO stale_files SELECT NULL, room, ended, ended FROM classes "
                f"WHERE id IN (SELECT class FROM {table} WHERE {condition}) "
                "AND +ended IS NOT NULL AND +room IN (SELECT room FROM rooms)",
                values,
            )
        db.execute(f"DELETE FROM {table} WHERE {condition}", values)
    if db.total_changes != changes:
        record.mark_stale(db, "", 0)


def everyone(db: Database) -> list[Known]:
    """All who have a row, with every name that they went by, the latest seen first."""
    name_in = dict.fromkeys(tables_with(db, "name"), "name") | {
        "lines": "iif(kind = 'reply', recipient, name)",
        "irc_names": "nick",
        "irc_accounts": "account",
    }
    parts = (
        f"SELECT person, {name_in.get(table, 'NULL')} AS who, max(at) AS last, "
        f"{'count(*)' if table == 'lines' else 0} FROM {table} WHERE person != '' GROUP BY 1, 2"
        for table in tables(db)
    )
    found: dict[str, Known] = {}
    for person, name, last, lines in db.execute(" UNION ALL ".join(parts) + " ORDER BY last DESC"):
        known = found.get(person) or Known(person, (), 0, last)
        names = (*known.names, name) if name and name not in known.names else known.names
        found[person] = Known(person, names, known.lines + lines, known.last)
    return list(found.values())
