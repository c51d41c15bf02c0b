"""A room's attendance and answers, summed up."""

import sqlite3

from bot.core.messages import RoomId
from bot.storage.database import Database

_IN_ROOM = "class IN (SELECT id FROM classes WHERE room = ?)"  # which the indexes can follow


def attendance(db: Database, room: RoomId) -> list[sqlite3.Row]:
    """Each `class`, `person`, `name` and `mentor`, oldest first. Quizzes count as classes here."""
    return db.execute(
        f"SELECT class, person, name, mentor FROM attendance WHERE {_IN_ROOM} AND listed"
        " ORDER BY at",
        (room.key,),
    ).fetchall()


def progress(db: Database, room: RoomId) -> list[sqlite3.Row]:
    """Each `person` and `topic`, with how many were `correct` and `answered`."""
    return db.execute(
        "SELECT person, topic, sum(correct) AS correct, count(*) AS answered FROM answers"
        f" WHERE {_IN_ROOM} GROUP BY person, topic ORDER BY min(id)",
        (room.key,),
    ).fetchall()


def slips(db: Database, room: RoomId) -> list[sqlite3.Row]:
    """Each slip, with its question, its topic and how many people made it, commonest first."""
    return db.execute(
        "SELECT slip, coalesce(text, a.question), topic, count(DISTINCT person) AS people"
        " FROM answers AS a LEFT JOIN class_questions AS q ON q.id = asked"
        f" WHERE a.{_IN_ROOM} AND slip != '' GROUP BY a.question, slip"
        " ORDER BY people DESC, max(a.id) DESC",
        (room.key,),
    ).fetchall()
