"""What a room's mentors may know: who came, how each is doing, and what trips people up.

Only what happened in the room is in it: lessons and quizzes taken in private stay private.
"""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.course.engine.effects import Score
from bot.course.store import classes
from bot.course.store import report as queries
from bot.course.store.classes import Class
from bot.text import inert, plain
from bot.transcript.store import lines

Row = Sequence[str | int]


@dataclass(frozen=True, slots=True)
class Learner:
    name: str
    attended: frozenset[int]  # ids of classes
    progress: Mapping[str, Score]  # by topic


@dataclass(frozen=True, slots=True)
class Misconception:
    mistake: str
    question: str
    topic: str
    people: int


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    classes: tuple[Class, ...]  # oldest first
    topics: tuple[str, ...]  # in the order in which they came up
    learners: tuple[Learner, ...]  # by name
    misconceptions: tuple[Misconception, ...]  # commonest first
    zone: tzinfo = UTC

    def day(self, class_: Class) -> date:
        return datetime.fromtimestamp(class_.at, self.zone).date()


def of(env: Environment, room: RoomId) -> Report:
    class_rows = {each.id: each for each in classes.lessons_in(env.db, room)}
    progress: defaultdict[str, dict[str, Score]] = defaultdict(dict)
    scores = queries.progress(env.db, room)
    for person, topic, right, answered in scores:
        progress[person][topic] = Score(right, answered)
    names: dict[str, str] = {}
    attended: defaultdict[str, set[int]] = defaultdict(set)
    for class_id, person, name, mentor in queries.attendance(env.db, room):
        if person in progress or not mentor:  # a mentor who answers is learning too
            names[person] = name
            attended[person].add(class_id)
    learners = (
        Learner(name, frozenset(attended[person] & class_rows.keys()), progress[person])
        for person, name in names.items()
    )
    return Report(
        lines.titles(env.db).get(room, room.name),
        tuple(class_rows.values()),
        tuple(dict.fromkeys(row["topic"] for row in scores)),
        tuple(sorted(learners, key=lambda learner: learner.name.casefold())),
        tuple(
            Misconception(plain(slip), plain(question), topic, people)
            for slip, question, topic, people in queries.slips(env.db, room)
        ),
        env.config.timezone,
    )


def _attendance(report: Report) -> Iterator[Row]:
    yield ["learner", "attended", *(f"{report.day(each)} {each.title}" for each in report.classes)]
    for learner in report.learners:
        marks = (int(each.id in learner.attended) for each in report.classes)
        yield [learner.name, len(learner.attended), *marks]


def _progress(report: Report) -> Iterator[Row]:
    """Two numbers, because a spreadsheet takes 3/4 for a date."""
    yield ["learner", "topic", "right", "answered"]
    for learner in report.learners:
        for topic, score in learner.progress.items():
            yield [learner.name, topic, score.right, score.answered]


def _misconceptions(report: Report) -> Iterator[Row]:
    yield ["learners", "topic", "mistake", "question"]
    for each in report.misconceptions:
        yield [each.people, each.topic, each.mistake, each.question]


TABLES: dict[str, Callable[[Report], Iterator[Row]]] = {
    "attendance": _attendance,
    "progress": _progress,
    "misconceptions": _misconceptions,
}


def as_csv(report: Report, table: str) -> bytes:
    """One of `TABLES`, with the byte-order mark by which Excel knows UTF-8."""
    text = io.StringIO()
    rows = (
        [inert(cell) if isinstance(cell, str) else cell for cell in row]
        for row in TABLES[table](report)
    )
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
