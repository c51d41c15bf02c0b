"""Classes and quizzes: where each stands, who came, and what they answered."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cache

from pydantic import TypeAdapter

from bot.chat import Picture, RoomId
from bot.store.database import Database
from bot.teaching.minutes import Asked
from bot.teaching.state import Seat, State

_LONGEST_CLASS = 3 * 3600  # one that was left unfinished does not count for ever


@dataclass(frozen=True, slots=True)
class Class:
    id: int
    room: RoomId
    at: float
    ended: float | None
    lesson: str  # empty for a quiz
    title: str
    questions: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    class_id: int
    room: RoomId
    person: str
    at: float
    question: str
    topic: str
    correct: bool
    slip: str


@dataclass(frozen=True, slots=True)
class Reached:
    """A section that a class began."""

    at: float
    title: str
    points: tuple[str, ...]


@cache
def _states() -> TypeAdapter[State]:
    return TypeAdapter(State)


def _as_json(state: State) -> str:
    return _states().dump_json(state, exclude={"seats"}).decode()


def add(db: Database, new: Class, source: str, person: str, state: State) -> int:
    row = (new.room.key, person, new.at, new.lesson, new.title, source)
    cursor = db.execute(
        "INSERT INTO classes VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, ?, ?)",
        (*row, json.dumps(new.questions), _as_json(state)),
    )
    return cursor.lastrowid or 0


def _select(db: Database, where: str, *values: object) -> list[Class]:
    columns = "id, room, at, ended, lesson, title, questions"
    rows = db.execute(f"SELECT {columns} FROM classes WHERE {where} ORDER BY id", values)
    return [
        Class(id_, RoomId.from_key(room), at, ended, lesson, title, (*json.loads(ids),))
        for id_, room, at, ended, lesson, title, ids in rows
    ]


def get(db: Database, class_id: int) -> Class | None:
    return next(iter(_select(db, "id = ?", class_id)), None)


def source(db: Database, class_id: int) -> str:
    """The lesson's file, as the class began."""
    return str(db.execute("SELECT source FROM classes WHERE id = ?", (class_id,)).fetchone()[0])


def unfinished(db: Database) -> list[Class]:
    return _select(db, "ended IS NULL")


def ended_since(db: Database, at: float) -> list[Class]:
    return _select(db, "ended >= ?", at)


def lessons_in(db: Database, room: RoomId) -> list[Class]:
    """A room's classes without its quizzes, oldest first."""
    return _select(db, "room = ? AND lesson != ''", room.key)


def end(db: Database, class_id: int, at: float) -> None:
    db.execute("UPDATE classes SET ended = ? WHERE id = ?", (at, class_id))
    db.execute("DELETE FROM class_pictures WHERE class = ?", (class_id,))


def state(db: Database, class_id: int) -> State | None:
    """Where a class stands, or None if it has ended or was erased."""
    query = "SELECT state FROM classes WHERE id = ? AND ended IS NULL"
    if (row := db.execute(query, (class_id,)).fetchone()) is None:
        return None
    found = _states().validate_json(row["state"])
    found.seats = seats(db, class_id)
    return found


def save(db: Database, class_: Class, before: State, after: State) -> None:
    db.execute("UPDATE classes SET state = ? WHERE id = ?", (_as_json(after), class_.id))
    db.executemany(
        "INSERT INTO attendance VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
        "(name, mentor, seen, vote, round, hints) = (excluded.name, excluded.mentor, "
        "excluded.seen, excluded.vote, excluded.round, excluded.hints)",
        [
            (class_.id, class_.room.key, person, seat.seen, *astuple(seat))
            for person, seat in after.seats.items()
            if seat != before.seats.get(person)
        ],
    )


def seats(db: Database, class_id: int) -> dict[str, Seat]:
    """Who came, in the order of their coming."""
    rows = db.execute(
        "SELECT person, name, mentor, seen, vote, round, hints FROM attendance WHERE class = ? "
        "ORDER BY at, rowid",
        (class_id,),
    )
    return {person: Seat(name, bool(mentor), *rest) for person, name, mentor, *rest in rows}


def attending(db: Database, person: str) -> list[RoomId]:
    """The rooms of the unfinished classes that someone has come to."""
    rows = db.execute(
        "SELECT classes.room FROM classes JOIN attendance ON class = id "
        "WHERE ended IS NULL AND attendance.person = ? ORDER BY seen DESC",
        (person,),
    )
    return [RoomId.from_key(room) for (room,) in rows]


def keep_picture(db: Database, class_id: int, picture: Picture) -> None:
    db.execute("REPLACE INTO class_pictures VALUES (?, ?, ?, ?, ?)", (class_id, *astuple(picture)))


def picture(db: Database, class_id: int) -> Picture | None:
    row = db.execute("SELECT * FROM class_pictures WHERE class = ?", (class_id,)).fetchone()
    return Picture(*row[1:]) if row else None


def add_section(db: Database, class_id: int, section: Reached) -> None:
    row = (class_id, section.at, section.title, json.dumps(section.points))
    db.execute("INSERT INTO class_sections VALUES (?, ?, ?, ?)", row)


def drop_points(db: Database, class_id: int, title: str) -> None:
    query = "UPDATE class_sections SET points = '[]' WHERE class = ? AND title = ?"
    db.execute(query, (class_id, title))


def sections(db: Database, class_id: int) -> list[Reached]:
    rows = db.execute("SELECT * FROM class_sections WHERE class = ? ORDER BY rowid", (class_id,))
    return [Reached(row["at"], row["title"], tuple(json.loads(row["points"]))) for row in rows]


def add_question(db: Database, class_id: int, question: str, text: str, solution: str) -> int:
    row = (class_id, question, text, solution)
    return db.execute("INSERT INTO class_questions VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0


def results(db: Database, class_id: int) -> list[Asked]:
    rows = db.execute(
        "SELECT text, solution, coalesce(sum(correct), 0), count(correct) "
        "FROM class_questions AS q LEFT JOIN answers ON asked = q.id "
        "WHERE q.class = ? GROUP BY q.id ORDER BY q.id",
        (class_id,),
    )
    return [Asked(*row) for row in rows]


def last_asked(db: Database, room: RoomId) -> dict[str, int]:
    """For each question that a room has had, a number that is larger the later it had it."""
    rows = db.execute(
        "SELECT question, max(class) FROM class_questions JOIN classes ON classes.id = class "
        "WHERE room = ? GROUP BY question",
        (room.key,),
    )
    return dict(map(tuple, rows))


def add_answers(db: Database, answers: Sequence[Answer], asked: int | None) -> None:
    db.executemany(
        "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(each.class_id, each.room.key, *astuple(each)[2:], asked) for each in answers],
    )


def answers_of(db: Database, person: str, since: float = 0) -> list[Answer]:
    """Someone's answers from a time on, and those of the class that it fell in. Oldest first."""
    rows = db.execute(
        "SELECT answers.* FROM answers JOIN classes ON classes.id = class "
        "WHERE answers.person = ?1 AND answers.at >= ?2 - ?3 AND coalesce(ended, ?2) >= ?2 "
        "ORDER BY answers.at, answers.id",
        (person, since, _LONGEST_CLASS),
    )
    return [_answer(row) for row in rows]


def _answer(row: sqlite3.Row) -> Answer:
    _, class_id, room, person, at, question, topic, correct, slip, _ = row
    return Answer(class_id, RoomId.from_key(room), person, at, question, topic, bool(correct), slip)
