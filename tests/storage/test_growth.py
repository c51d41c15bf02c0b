"""A command's work in the database, counted in SQLite's own steps, does not grow with the years."""

import asyncio
import random
import shutil
from contextlib import closing

import pytest

from bot.config import Home
from bot.core import registry
from bot.storage import database
from tests.support.chat import EPOCH, chatting
from tests.support.history import write_years

# A scan takes three steps or more a row, and each table of the older store has 50 more or over.
SLACK = 100
# The first rewrites the search index. The second looks at every class that the room has had.
EXEMPT = ("!forgetme yes", "!quiz")
# New lines are indexed in batches, so both stores start at the beginning of one.
SETTLE = """
    UPDATE search_state SET indexed = (SELECT max(id) FROM lines);
    UPDATE sqlite_sequence SET seq = 1 << 20 WHERE name = 'lines';
    INSERT INTO search (search) VALUES ('optimize');
"""
DIALOGUES = {
    *((*each.given, each.line) for it in registry.load().values() for each in it.examples),
    ("!recap",),
    ("!schedule weekly friday 18:00", "!schedule"),
    ("!lesson start logistic", "!next", "!next", "!lesson stop"),
}


def is_bounded(dialogue):
    return not any(line.startswith(EXEMPT) for line in dialogue)


@pytest.fixture(scope="module")
def homes(tmp_path_factory):
    """One year and six, in which `teacher` did the same."""
    found = []
    for years in (1, 6):
        found.append(home := tmp_path_factory.mktemp("years"))
        random.seed(0)
        with closing(database.connect(Home(home, home).database)) as db:
            write_years(db, years, EPOCH, learners=10, talking=15)
            db.executescript(SETTLE)
    return found


async def growth(homes, tmp_path, work):
    """How many more steps the work takes in the older store."""
    counts = []
    for home in homes:
        copy = shutil.copytree(home, tmp_path / home.name)
        async with chatting(copy, now=lambda: EPOCH) as chat:
            steps = []
            chat.env.db.set_progress_handler(lambda steps=steps: steps.append(1), 1)
            await asyncio.sleep(0)  # the services start
            random.seed(0)  # for the same quiz
            await work(chat)
            counts.append(len(steps))
    return counts[1] - counts[0]


@pytest.mark.parametrize("private", [False, True], ids=["channel", "private"])
@pytest.mark.parametrize("lines", sorted(filter(is_bounded, DIALOGUES)), ids=" ".join)
async def test_a_command_reads_no_rows_of_other_years(homes, tmp_path, lines, private):
    async def talk(chat):
        for line in lines:
            await chat.say(line, "teacher", private=private)

    assert await growth(homes, tmp_path, talk) < SLACK


async def test_nor_does_an_edit(homes, tmp_path):
    async def edit(chat):
        for edited in (False, True):
            await chat.say("!ask what is a transformer?", ref="1", edited=edited)

    assert await growth(homes, tmp_path, edit) < SLACK


async def test_the_count_shows_a_scan(homes, tmp_path):
    async def scan(chat):
        chat.env.db.execute("SELECT 1 FROM predictions WHERE point = ''").fetchall()

    assert await growth(homes, tmp_path, scan) >= SLACK
