"""Counts and votes that were stored before hidden votes were told apart."""

import sqlite3
from contextlib import closing

import pytest

from bot.course.engine.state import Secrecy
from bot.course.store import classes
from bot.storage import database


@pytest.mark.parametrize(
    ("said", "count"),
    [("2 of 3 got it. So.", (2, 3)), ("The answer is 1.", (2, 3)), ("2 of 4 got it. So.", (0, 0))],
)
def test_a_count_is_kept_unless_an_erasure_has_changed_it(tmp_path, monkeypatch, said, count):
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", database.MIGRATIONS[:1])
        database.connect(tmp_path / "db").close()
    with closing(sqlite3.connect(tmp_path / "db")) as old, old:
        old.execute(
            "INSERT INTO classes VALUES (1, 't =#c', '', 0, NULL, 'l', 'L', '', '[]', '{}')"
        )
        old.execute("INSERT INTO class_questions VALUES (1, 1, 'l/q', 'Which?', 'That.')")
        old.execute("INSERT INTO attendance VALUES (1, 't =#c', 'ana', 0, 'ana', 0, 0, 'b', 1, 0)")
        old.executemany(
            "INSERT INTO answers VALUES (NULL, 1, 't =#c', ?, 50, 'l/q', 'l', ?, '', 1)",
            [("ana", 1), ("bo", 1), ("cy", 0)],
        )
        old.execute(
            "INSERT INTO lines VALUES (NULL, 't =#c', 50.01, 'reply', ?, 'mentor', '', '', '', '',"
            " '', '', 0)",
            (said,),
        )
    with closing(database.connect(tmp_path / "db")) as db:
        (asked,) = classes.results(db, 1)
        assert (asked.right, asked.answered) == count
        attendee = classes.attendees(db, 1)["ana"]
        assert (attendee.vote, attendee.secrecy, attendee.listed) == ("b", Secrecy.HIDDEN, True)
