"""Years of one group's use, written straight into a database."""

import random
from itertools import accumulate

from bot import config
from bot.core.messages import RoomId
from bot.course.lessons.course import lesson_at
from bot.transcript.store import lines
from bot.transcript.store.lines import Line, LineKind
from tests.support.chat import CLASS

WEEK = 7 * 24 * 3600
YEAR = 53 * WEEK
CLASSES_A_YEAR, LEARNERS, LINES, QUESTIONS, DOUBTS = 50, 30, 600, 12, 4
WORDS = ["the", "sigmoid", "loss", *(f"word{n}" for n in range(5000))]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def talk():
    """A line of chat, whose words are as unevenly common as real ones."""
    return " ".join(random.choices(WORDS, cum_weights=ZIPF, k=12))


def write_years(db, years, until, learners=LEARNERS, talking=LINES):
    """Each year has new learners. The last one's include `teacher`, whose part is the same
    however many years came before."""
    lessons = [*map(lesson_at, sorted(config.SHIPPED_LESSONS.glob("*.md")))]
    with db.transaction():
        lines.name_room(db, CLASS, CLASS.name, "test/#class")
        for ago in range(years, 0, -1):
            names = [f"y{ago}n{n}" for n in range(learners)]
            if ago == 1:
                names[0] = "teacher"
            for week in range(CLASSES_A_YEAR):
                at = until - ago * YEAR + (week + 2) * WEEK
                _write_talk(db, at, names, talking)
                _write_class(db, at, names, lessons[week % len(lessons)], random.Random(week))
                _write_doubts(db, at, names[week % learners :] + names)
            for name in names:
                _write_own(db, at, name)


def _add(db, table, **row):
    marks = ", ".join("?" * len(row))
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})"
    return db.execute(query, tuple(row.values())).lastrowid


def _write_talk(db, at, names, talking):
    lines.insert(db, Line(CLASS, at, LineKind.LESSON, "A lesson"))
    for n in range(talking):
        name, ref = names[n % len(names)], str(int(at) * 10**9 + n)
        person, picture = f"test/{name}", "" if (n + n // len(names)) % 15 else f"plots/{ref}.png"
        kind = LineKind.REPLY if picture else LineKind.MESSAGE
        line = lines.insert(
            db, Line(CLASS, at + 5 * n, kind, talk(), name, person, "", ref, picture)
        )
        if picture:
            sent = {"channel": 1, "ref": ref, "line": line.id, "person": person, "at": line.at}
            _add(db, "discord_sent", message=int(ref), **sent)
            button = {"label": "Again", "command": "train", "asks": "", "prompt": ""}
            _add(db, "discord_buttons", id=ref, person=person, at=line.at, **button)


def _write_class(db, at, names, lesson, dice):
    here, length = {"room": CLASS.key, "at": at}, 5 * LINES
    about = {"lesson": lesson.name, "title": lesson.title, "source": lesson.source}
    ended = {"ended": at + length, "questions": "[]", "state": "{}"}
    of = {"class": _add(db, "classes", person="", **here, **about, **ended)}
    for n, section in enumerate(lesson.sections):
        begun = at + n * length / len(lesson.sections)
        _add(db, "class_sections", at=begun, title=section.title, points='["A point."]', **of)
    for name in names:
        seat = {"name": name, "mentor": 0, "seen": at, "vote": "", "round": 0, "hints": 0}
        _add(db, "attendance", person=f"test/{name}", **of, **here, **seat)
    for n, step in enumerate(dice.choices(lesson.questions, k=QUESTIONS)):
        question = {"question": step.id, **of}
        count = {"correct": len(names) * 2 // 3, "answered": len(names)}
        asked = _add(db, "class_questions", text=talk(), solution=talk(), **count, **question)
        for name in names:
            slip = dice.choice(["", "", "a slip"])
            mark = {"topic": step.topic, "correct": not slip, "slip": slip, "asked": asked}
            given = {"person": f"test/{name}", "room": CLASS.key, "at": at + n * length / QUESTIONS}
            _add(db, "answers", **given, **question, **mark)


def _write_doubts(db, at, names):
    for n, name in enumerate(names[:DOUBTS]):
        number = int(at) + n
        asker = {"person": f"test/{name}", "name": name, "asked_in": CLASS.key, "ref": str(number)}
        words = {"question": talk(), "answer": talk(), "on_record": 1, "delivered": 1}
        _add(db, "doubts", room=CLASS.key, at=at, number=number, **asker, **words)


def _write_own(db, at, name):
    """What stays of a learner in private: a quiz, and a model that they predicted with."""
    own = {"person": f"test/{name}", "at": at}
    own["room"] = RoomId(CLASS.network, own["person"], private=True).key
    quiz = {"lesson": "", "title": "Quiz", "source": "", "questions": "[]", "state": "{}"}
    _add(db, "classes", ended=at, **own, **quiz)
    if name != "teacher":  # who would need a model that loads
        fit = {"fit": "{}", "settings": "{}", "walk": "{}", "task": "", "digest": "", "on_board": 0}
        model = _add(db, "models", **own, **fit)
        _add(db, "model_data", size=2000, data=bytes(2000), **own)
        _add(db, "predictions", model=model, point="[]", **own)
        _add(db, "board_changes", kind="add", **own)
