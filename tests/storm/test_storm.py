"""A short storm, and the proof that each of its checks notices what it is there for."""

import asyncio
import copy
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from tests.storm import checks
from tests.storm.weather import storm

ANSWERED = "(SELECT min(id) FROM lines WHERE text = :text)"
COLUMNS = "room, at, kind, text, name, person, recipient, ref, picture, alt, file, edited"


@pytest.fixture(scope="module")
def after(tmp_path_factory):
    return asyncio.run(storm(tmp_path_factory.mktemp("storm"), seed=1, kills=4))


@pytest.fixture
def spoilt(after, tmp_path):
    home = shutil.copytree(after.home, tmp_path / "home", ignore=shutil.ignore_patterns("*.png"))
    return replace(after, home=home, seen=copy.deepcopy(after.seen))


def answered(after, command):
    asks = after.seen["ngircd"].asks
    return next(a for a in asks if a.answer and not a.excused and a.text.startswith(command))


@pytest.mark.parametrize("check", checks.CHECKS)
def test_after_a_short_storm(after, check):
    assert list(check(after)) == []


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        (checks.messages_in_the_database, f"DELETE FROM lines WHERE id = {ANSWERED}"),
        (checks.messages_in_the_database, "DELETE FROM lines WHERE recipient != ''"),
        (
            checks.messages_in_the_database,
            f"INSERT INTO lines SELECT NULL, {COLUMNS} FROM lines WHERE id = {ANSWERED}",
        ),
        (checks.points, "DELETE FROM board_points WHERE x ->> 0 = :number"),
        (checks.points, "UPDATE board_points SET number = number + 1"),
        (checks.points, "INSERT INTO board_points SELECT * FROM board_points LIMIT 50"),
        (checks.votes, "DELETE FROM answers WHERE NOT correct"),
        (checks.votes, "UPDATE answers SET correct = 1"),
        (
            checks.votes,
            "INSERT INTO answers SELECT NULL, class, room, person, at, question, topic, correct, "
            "slip, asked FROM answers LIMIT 1",
        ),
        (checks.scores, "UPDATE answers SET correct = 0"),
        (checks.the_class_went_on, "UPDATE classes SET ended = NULL"),
    ],
)
def test_damage_to_the_database_is_noticed(spoilt, check, damage):
    with closing(sqlite3.connect(spoilt.home / "mentorbot.db")) as db, db:
        assert db.execute(damage, vars(answered(spoilt, "!add"))).rowcount
    assert list(check(spoilt))


@pytest.mark.parametrize("times", [0, 2])
def test_a_lost_or_doubled_line_in_a_file_is_noticed(spoilt, times):
    text = answered(spoilt, "!sigmoid").text
    for file in spoilt.home.glob("logs/*/*/*.log"):
        lines = file.read_text("utf-8").splitlines(keepends=True)
        file.write_text("".join(line * (times if text in line else 1) for line in lines), "utf-8")
    assert text in next(checks.messages_in_the_log_files(spoilt))


def test_a_false_refusal_a_skipped_step_silence_and_a_lost_plot_are_noticed(spoilt):
    seen, point = spoilt.seen["ngircd"], answered(spoilt, "!add")
    point.answer, point.refused = "", True
    seen.said = [text for text in seen.said if "Sum 1" not in text]
    seen.waits.append(("flood", None))
    for check in (checks.points, checks.the_class_went_on, checks.the_others_were_served):
        assert len(list(check(spoilt))) == 1
    assert list(checks.plots(spoilt))
    assert list(checks.nothing_broke(replace(spoilt, output="oops\nTraceback (most\n")))


def test_a_worker_that_is_left_is_noticed(after):
    command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as left:
        assert list(checks.no_worker_is_left(replace(after, sessions=[left.pid]), patience=0))
