"""Classes and quizzes: where each stands, who came, and what they answered."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.core.messages import Picture, RoomId
from bot.course.engine.effects import Score
from bot.course.engine.minutes import ClosedQuestion, Plot
from bot.course.engine.state import Attendee, State
from bot.storage.database import Database

_LONGEST_CLASS = 3 * 3600  # one that was left unfinished does not count for ever
_COLUMNS = "name, mentor, seen, vote, round, hints, listed, secrecy, talked_since"
_VALUES = "?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13"
_STATE_JSON, _ATTENDEE_ROW = TypeAdapter(State), TypeAdapter(Attendee)


@dataclass(frozen=True, slots=True)
class Class:
    id: int
    room: RoomId
    at: float
    ended: float | None
    lesson: str  # empty for a quiz
    title: str
    questions: tuple[str, ...]


class Answer(NamedTuple):
    person: str
    at: float
    question: str
    topic: str
    correct: int  # 1 or 0
    slip: str


@dataclass(frozen=True, slots=True)
class ReachedSection:
    """A section that a class began."""

    at: float
    title: str
    points: tuple[str, ...]


def _as_json(state: State) -> str:
    return _STATE_JSON.dump_json(state, exclude={"attendees"}).decode()


def add(db: Database, new: Class, source: str, person: str, state: State) -> int:
    row = (new.room.key, person, new.at, new.lesson, new.title, source)
    cursor = db.execute(
        "INSERT INTO classes VALUES (NULL, ?, ?, ?, NULL, ?, ?, ?, ?, ?)",
        (*row, json.dumps(new.questions), _as_json(state)),
    )
    return cursor.lastrowid or 0


def _select(db: Database, where: str, *values: object) -> list[Class]:
    columns = "id, room, at, ended, lesson, title, questions"
    # With the +, SQLite sorts what an index finds, and never reads all classes in order instead.
    rows = db.execute(f"SELECT {columns} FROM classes WHERE {where} ORDER BY +id", values)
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


def last_lesson(db: Database, room: RoomId, *, with_results: bool = False) -> int:
    """The id of a room's latest class that was no quiz, or 0 if there is none."""
    row = db.execute(
        "SELECT id FROM classes WHERE room = ? AND lesson != '' "
        "AND (NOT ? OR EXISTS (SELECT 1 FROM class_questions WHERE class = classes.id)) "
        "ORDER BY id DESC LIMIT 1",
        (room.key, with_results),
    ).fetchone()
    return row["id"] if row else 0


def has_finished(db: Database, room: RoomId, lesson: str, since: float, parts: int) -> bool:
    """Whether a class on a lesson began since a time, and ended after at least so many parts."""
    query = (
        "SELECT 1 FROM classes WHERE room = ? AND lesson = ? AND lesson != '' AND at >= ? "
        "AND ended IS NOT NULL "
        "AND (SELECT count(DISTINCT title) FROM class_sections WHERE class = id) >= ? LIMIT 1"
    )
    return any(db.execute(query, (room.key, lesson, since, parts)))


def parts_taken(db: Database, person: str, since: float) -> dict[str, int]:
    """For each lesson that someone came to since a time, the most parts that such a class began."""
    rows = db.execute(
        "SELECT lesson, max((SELECT count(DISTINCT title) FROM class_sections WHERE class = id)) "
        "FROM classes JOIN attendance ON class = id "
        "WHERE attendance.person = ? AND seen >= ? AND lesson != '' GROUP BY lesson",
        (person, since),
    )
    return dict(map(tuple, rows))


def end(db: Database, class_id: int, at: float) -> None:
    db.execute("UPDATE classes SET ended = ? WHERE id = ?", (at, class_id))
    db.execute("DELETE FROM attendance WHERE class = ? AND NOT listed", (class_id,))
    db.execute("DELETE FROM class_pictures WHERE class = ?", (class_id,))


def state(db: Database, class_id: int) -> State | None:
    """Where a class stands, or None if it has ended or was erased."""
    query = "SELECT state FROM classes WHERE id = ? AND ended IS NULL"
    if (row := db.execute(query, (class_id,)).fetchone()) is None:
        return None
    return replace(_STATE_JSON.validate_json(row["state"]), attendees=attendees(db, class_id))


def save(db: Database, class_: Class, before: State, after: State) -> None:
    db.execute("UPDATE classes SET state = ? WHERE id = ?", (_as_json(after), class_.id))
    db.executemany(
        f"INSERT INTO attendance (class, room, person, at, {_COLUMNS}) "
        f"VALUES (?, ?, ?, ?, {_VALUES}) "
        f"ON CONFLICT (class, person) DO UPDATE SET ({_COLUMNS}) = ({_VALUES})",
        [
            (class_.id, class_.room.key, person, attendee.seen, *astuple(attendee))
            for person, attendee in after.attendees.items()
            if attendee != before.attendees.get(person)
        ],
    )


def attendees(db: Database, class_id: int) -> dict[str, Attendee]:
    """Who came, in the order of their coming."""
    query = f"SELECT person, {_COLUMNS} FROM attendance WHERE class = ? ORDER BY at, rowid"
    rows = db.execute(query, (class_id,))
    return {row["person"]: _ATTENDEE_ROW.validate_python(dict(row)) for row in rows}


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


def add_section(db: Database, class_id: int, section: ReachedSection) -> None:
    row = (class_id, section.at, section.title, json.dumps(section.points))
    db.execute("INSERT INTO class_sections VALUES (?, ?, ?, ?)", row)


def drop_points(db: Database, class_id: int, title: str) -> None:
    query = "UPDATE class_sections SET points = '[]' WHERE class = ? AND title = ?"
    db.execute(query, (class_id, title))


def sections(db: Database, class_id: int) -> list[ReachedSection]:
    rows = db.execute("SELECT * FROM class_sections WHERE class = ? ORDER BY rowid", (class_id,))
    return [
        ReachedSection(row["at"], row["title"], tuple(json.loads(row["points"]))) for row in rows
    ]


def plots(db: Database, room: RoomId, start: float, end: float) -> list[Plot]:
    """Those that the bot showed in a stretch of time, in answer to nobody."""
    rows = db.execute(
        "SELECT picture, alt FROM lines WHERE room = ? AND at >= ? AND at < ? "
        "AND +picture != '' AND +person = '' ORDER BY at, id",
        (room.key, start, end),
    )
    return [Plot(*row) for row in rows]


def add_question(
    db: Database, class_id: int, question: str, text: str, solution: str, count: Score
) -> int:
    query = "INSERT INTO class_questions VALUES (NULL, ?, ?, ?, ?, ?, ?)"
    return db.execute(query, (class_id, question, text, solution, *count)).lastrowid or 0


def results(db: Database, class_id: int) -> list[ClosedQuestion]:
    """With the counts that the room may know, as they were when each question closed."""
    query = (
        "SELECT text, solution, correct, answered FROM class_questions WHERE class = ? ORDER BY id"
    )
    return [ClosedQuestion(*row) for row in db.execute(query, (class_id,))]


def last_asked(db: Database, room: RoomId) -> dict[str, int]:
    """For each question that a room has had, the id of the latest class that asked it."""
    rows = db.execute(
        "SELECT question, max(class) FROM classes JOIN class_questions ON class = classes.id "
        "WHERE room = ? GROUP BY question",
        (room.key,),
    )
    return dict(map(tuple, rows))


def add_answers(db: Database, class_: Class, answers: Sequence[Answer], asked: int | None) -> None:
    db.executemany(
        "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(class_.id, class_.room.key, *each, asked) for each in answers],
    )


def answers_of(db: Database, person: str, since: float = 0) -> list[Answer]:
    """Someone's answers from a time on, and those of the class that it fell in. Oldest first."""
    rows = db.execute(
        f"SELECT {', '.join(Answer._fields)} FROM answers WHERE person = ?1 AND at >= ?2 - ?3 "
        "AND (at >= ?2 OR (SELECT coalesce(ended, ?2) >= ?2 FROM classes WHERE id = class)) "
        "ORDER BY at, id",
        (person, since, _LONGEST_CLASS),
    )
    return [*map(Answer._make, rows)]
