"""Years of one group's use, written straight into a database."""

import random

from benchmarks.inputs import talk
from bot.store import lines
from bot.store.lines import Kind, Line
from tests.support.chat import CLASS

WEEK = 7 * 24 * 3600
CLASSES_A_YEAR, LEARNERS, LINES, QUESTIONS, DOUBTS = 50, 30, 600, 12, 4


def write_years(db, years, until):
    """Each year has new learners. The last one's include `teacher`."""
    weeks = years * CLASSES_A_YEAR
    with db.transaction():
        lines.name_room(db, CLASS, CLASS.name, "test/#class")
        for week in range(weeks):
            names = [f"y{week // CLASSES_A_YEAR}n{n}" for n in range(LEARNERS)]
            if week >= weeks - CLASSES_A_YEAR:
                names[0] = "teacher"
            _write_class(db, week, until - (weeks - week) * WEEK, names)


def _add(db, table, **row):
    marks = ", ".join("?" * len(row))
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})"
    return db.execute(query, tuple(row.values())).lastrowid


def _write_class(db, week, at, names):
    lines.insert(db, Line(CLASS, at, Kind.LESSON, "Logistic regression"))
    for n in range(LINES):
        name, ref = random.choice(names), str(10**18 + week * LINES + n)
        kind, picture = (Kind.MESSAGE, "") if n % 15 else (Kind.REPLY, f"plots/{ref}.png")
        line = Line(CLASS, at + 5 * n, kind, talk(), name, f"test/{name}", "", ref, picture)
        lines.insert(db, line)
    here = {"room": CLASS.key, "at": at}
    lesson = {"lesson": "logistic", "title": "Logistic regression", "source": "text " * 3000}
    ended = {"ended": at + 5 * LINES, "questions": "[]", "state": "{}"}
    of = {"class": _add(db, "classes", person="", **here, **lesson, **ended)}
    for name in names:
        seat = {"name": name, "mentor": 0, "seen": at, "vote": "", "round": 0, "hints": 0}
        _add(db, "attendance", person=f"test/{name}", **of, **here, **seat)
    for n in range(QUESTIONS):
        question = {"question": f"logistic/q{n}", **of}
        asked = _add(db, "class_questions", text=talk(), solution=talk(), **question)
        for name in names:
            slip = random.choice(["", "", "a slip"])
            mark = {"topic": "sigmoid", "correct": not slip, "slip": slip, "asked": asked}
            _add(db, "answers", person=f"test/{name}", **here, **question, **mark)
    for n, name in enumerate(names[:DOUBTS]):
        asker = {"person": f"test/{name}", "name": name, "asked_in": CLASS.key, "ref": ""}
        words = {"question": talk(), "answer": talk(), "on_record": 1, "delivered": 1}
        _add(db, "doubts", number=1000 + week * DOUBTS + n, **here, **asker, **words)
