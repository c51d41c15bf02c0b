"""`!mydata`, `!forgetme` and the retention period."""

import asyncio
import errno
import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.core.messages import Attachment, Person, RoomId
from bot.privacy import store
from bot.storage import erasures, tables
from bot.transcript.store.lines import LineKind
from tests.support.chat import CLASS, EPOCH, chatting, person
from tests.support.traces import (
    announce,
    bare,
    git,
    published,
    pushed,
    sit_through,
    tables_with,
    traces,
)

DAY = 86_400
ZELDA = Person("test/7f3a9c", "Zeldaqx")
SAID = (
    *("secretqx", "catqx", "dogqx", "emuqx", "gnuqx", "antqx", "beeqx", "zooqx"),
    *("ticketsqx", "sheetqx", "lowqx", "987654.5", ZELDA.name, "7f3a9c"),
)
OTHER = RoomId("test", "#other")


async def forget(chat, who, **fields):
    await chat.say("!forgetme", who, **fields)
    return await chat.say("!forgetme yes", who, **fields)


async def test_every_table_is_covered_or_declared_impersonal(chat):
    db = chat.env.db
    personal_names = {table.name for table in tables.PERSONAL}
    others = {*tables.ABOUT_ROOMS, *tables.DEPENDENT, *tables.OTHER, "sqlite_sequence"}
    assert tables_with(db) == personal_names | others
    for table in tables.DEPENDENT:
        keys = db.execute(f"PRAGMA foreign_key_list({table})")
        assert any(key["table"] in personal_names and key["on_delete"] == "CASCADE" for key in keys)
    for column in ("person", "name", "nick", "account"):
        assert tables_with(db, column) - {"search", "sqlite_sequence"} <= personal_names
    with_room = {table.name for table in tables.PERSONAL if table.room}
    assert tables_with(db, "room") == with_room | set(tables.ABOUT_ROOMS)
    for table in tables.PERSONAL:
        for column in f"at {table.shown} {table.as_json} {table.as_time}".split():
            assert table.name in tables_with(db, column)


async def use_everything(chat):
    """Every word of Zelda's own has `qx` in it."""
    env, own = chat.env, chat.private_room(CLASS, ZELDA)
    env.links.local_url = "http://127.0.0.1"
    env.transcript.note(CLASS, LineKind.EVENT, f"{ZELDA.name} joined", ZELDA)
    file = Attachment("sheetqx.csv", b"colqx,y\n1,lowqx\n2,highqx\n3,lowqx\n4,highqx\n")
    await chat.say("!train", ZELDA, attachments=(file,), room=OTHER)
    for room in (CLASS, own):
        for line in (
            *("my secretqx", "!add 1 2 catqx; 3 987654.5 dogqx; 2 2 catqx", "!train", "!undo"),
            *("!add 1 1 emuqx; 5 5 gnuqx", "!board lock", "!board", "!search secretqx"),
            *("!train 1 1 antqx; 2 3 beeqx; 4 4 beeqx", "!predict 2 2", "!notebook", "!explain"),
            *(
                "!ask is zooqx shut?"
                if room.private
                else '!ask who is the old "zooqx" gate keeper?',
                "!log",
                "!mydata",
            ),
        ):
            await chat.say(line, ZELDA, room=room)
    await chat.say("!doubts send", ZELDA, room=own)
    await chat.place((2, 2), "emuqx", ZELDA, ref="page-1")
    await chat.say("!search my", "bo")
    await chat.say("!doubts", "teacher")
    await chat.say("!points", "bo")
    await chat.say("!lesson start one", "teacher")
    await sit_through(chat, [ZELDA, "bo"])
    await chat.say("!answer 1 A keeper. keep=yes", "teacher")
    assert "A keeper" in await chat.say("!ask who is the old gate keeper?", "bo")
    await chat.say("!ask where do I buy the ticketsqx?", ZELDA)
    await chat.say("!review", ZELDA)
    await sit_through(chat, [ZELDA], own)
    await chat.say("!lesson start three", ZELDA, room=own)
    await chat.say("!lesson start two", "teacher")
    await sit_through(chat, [ZELDA, "bo"], until=lambda s: s.open_card and "qx" in s.card.text)
    assert "Dropped" in await chat.say("!doubts drop 3", "teacher")
    await chat.say("!clear", "teacher")


async def test_nothing_is_left_of_someone_who_used_everything(home, tmp_path):
    remote = bare(tmp_path / "remote.git")
    settings = {"record": {"publish": str(remote)}, "web": {"public_url": "https://example.net"}}
    async with chatting(home, **settings) as chat:
        chat.env.transcript.open(OTHER, OTHER.name)
        announce(chat)
        await chat.say("hello from bo", "bo")
        await use_everything(chat)
        await pushed(chat)
        used = set(store.rows_of(chat.env.db, ZELDA.id, 0))
        elsewhere = ("irc_", "discord_", "erasures", "loans")
        assert used == {t for t in tables.PERSONAL if not t.name.startswith(elsewhere)}
        assert "secretqx" in published(remote) and "Still open in !doubts" in chat.log()
        theirs = [out for out in chat.sent if out.to == ZELDA and out.reply.picture]
        plots = {out.reply.picture.data for out in theirs}

        assert "erased" in await forget(chat, ZELDA)
        await pushed(chat)
        assert not traces(home, *SAID)
        assert not plots & {file.read_bytes() for file in home.rglob("*.png")}
        assert not any(home.rglob("*.ipynb"))
        assert not any(chat.env.links.file(out.picture_url[-18:-4]) for out in theirs)
        site = published(remote).lower()
        assert not [word for word in SAID if word.lower() in site]
        assert git(remote, "rev-list", "--all", "--count") == "1"
        git(remote, "gc", "--prune=now")  # what its host does in time
        assert "secretqx" not in git(remote, "cat-file", "--batch", "--batch-all-objects")
        assert not traces(remote, *SAID)

        assert "hello from bo" in site and "hello from bo" in chat.log()
        await chat.say("!undo", "teacher")
        assert not chat.env.boards.get(CLASS).points
        assert "qx" not in await chat.say("!recap", "bo")
        await sit_through(chat, ["bo"])
        assert "of 6 right" in await chat.say("!score", "bo")
        assert not store.rows_of(chat.env.db, ZELDA.id, 0)


async def test_mydata_is_private_whole_and_only_ones_own(chat):
    for line in ("hello", "!train 1 1 ant; 2 3 bee", "!add 7 8 cat", "!ask who won the cup?"):
        await chat.say(line)
    await chat.say("not for ana", "bo")
    reply = await chat.reply("!mydata")
    data = json.loads(reply.file.data)
    assert chat.sent[-1].private and "mydata" not in chat.log()
    assert data["lines"][0]["text"] == "hello" and data["lines"][0]["room"] == "#class"
    assert data["points"][0]["x"] == [7, 8] and data["data"][0]["data"]["x"] == [[1, 1], [2, 3]]
    assert data["doubts"][0]["question"] == "who won the cup?"
    assert b"not for ana" not in reply.file.data
    for part in reply.values["parts"]:
        assert f"Your {part}, page 1" in await chat.say(f"!mydata {part}")
    assert "<ana> hello" in await chat.say("!mydata lines 2")
    assert "from 1 to 2" in await chat.say("!mydata lines 3")
    assert "nothing stored" in await chat.say("!mydata", "cy")


async def test_erasure_needs_a_fresh_confirmation_from_the_same_connection(tmp_path):
    now = EPOCH
    async with chatting(tmp_path, now=lambda: now) as chat:
        await chat.say("keep me")
        assert "cannot be undone" in await chat.say("!forgetme yes")
        assert "Nothing was erased" in await chat.say("!forgetme no")
        assert "cannot be undone" in await chat.say("!forgetme yes")
        twin = replace(person("ana"), proven_since=now - 1)
        assert "cannot be undone" in await chat.say("!forgetme yes", twin)
        now += 301
        assert "cannot be undone" in await chat.say("!forgetme yes")
        assert "keep me" in chat.log()
        assert "Done" in await chat.say("!forgetme yes", private=True)
        assert not chat.log()


async def test_a_command_under_way_leaves_no_trace(chat, tmp_path):
    run = chat.env.workers.run

    async def slowly(*job):
        await asyncio.sleep(0.1)
        return await run(*job)

    chat.env.workers.run = slowly
    await chat.say("!forgetme", ZELDA, private=True)
    training = chat.send("!train 1 1 antqx; 2 3 beeqx", ZELDA)
    await chat.say("!forgetme yes", ZELDA, private=True)
    assert not (await training)[0].refused
    assert not traces(tmp_path, "antqx", ZELDA.id)


async def test_a_kill_before_the_files_are_rewritten_only_puts_it_off(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("secretqx", ZELDA)
        await chat.say("!search secretqx", ZELDA)
        store.erase(chat.env.db, ZELDA.id, 0)
    assert traces(tmp_path / "logs", "secretqx")
    async with chatting(tmp_path, timezone="Pacific/Honolulu") as chat:
        await chat.env.eraser.catch_up()
        assert not traces(tmp_path, "secretqx")


async def test_a_reader_of_the_database_only_puts_it_off(chat, tmp_path):
    await chat.say("secretqx", ZELDA)
    with closing(sqlite3.connect(chat.env.home.database)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM lines").fetchall()
        await forget(chat, ZELDA)
        assert erasures.is_erasing(chat.env.db)
    await chat.env.eraser.catch_up()
    assert not traces(tmp_path, "secretqx") and not erasures.is_erasing(chat.env.db)


@pytest.mark.looptime
@pytest.mark.parametrize("days", [None, 30])
async def test_retention(home, days):
    now = EPOCH
    async with chatting(home, now=lambda: now, record={"keep_days": days}) as chat:
        await chat.say("!train 1 1 antqx; 2 3 beeqx", ZELDA)
        await chat.say("!train flowers", "bo", private=True)
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        now += 20 * DAY
        await chat.say("newer words", "bo")
        await chat.say("!train flowers", "bo", private=True)
        now += 11 * DAY
        await asyncio.sleep(10)
        assert bool(traces(home, "antqx", ZELDA.name, ZELDA.id)) == (days is None)
        assert any(home.rglob("*.png")) == any(home.rglob("minutes-*")) == (days is None)
        assert "newer words" in chat.log()
        assert not (await chat.reply("!eval", "bo", private=True)).refused
        assert ("after 30 days" in chat.env.config.record.notice()) == bool(days)


async def test_a_deleted_question_leaves_the_class_opening_and_the_minutes(home):
    async with chatting(home) as chat:
        await chat.say("!ask who won the deletedqx cup?", ref="1")
        await chat.say("!ask who won the keptqx cup?", ref="2")
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        (minutes,) = home.rglob("minutes-*")
        assert chat.log().count("deletedqx") == 2 and "deletedqx" in minutes.read_text("utf-8")
        chat.env.transcript.deleted(CLASS, "1")
        await chat.env.eraser.catch_up()
        assert not traces(home / "logs", "deletedqx")
        assert chat.log().count("keptqx") == 2 and "keptqx" in minutes.read_text("utf-8")


async def test_minutes_from_before_someone_came_are_left_alone(home):
    now = EPOCH
    async with chatting(home, now=lambda: now) as chat:
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [person("bo")])
        (earlier,) = home.rglob("minutes-*")
        written = earlier.stat().st_ino
        now += 7 * DAY
        await chat.say("!ask who won the laterqx cup?", "bo")
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        (later,) = set(home.rglob("minutes-*")) - {earlier}
        assert ZELDA.name in later.read_text("utf-8")
        await forget(chat, ZELDA)
        assert not traces(home, ZELDA.name) and earlier.stat().st_ino == written
        assert "laterqx" in later.read_text("utf-8")
        assert not chat.env.minutes.of(1).doubts


async def test_a_class_during_which_the_clock_went_back_is_erased_too(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        chat.env.db.execute("UPDATE classes SET ended = ended - ?", (30 * DAY,))
        assert traces(home / "logs", ZELDA.name) & {
            (str(path.relative_to(home / "logs")), ZELDA.name) for path in home.rglob("minutes-*")
        }
        await forget(chat, ZELDA)
        assert not traces(home, ZELDA.name)


async def test_minutes_whose_date_moved_with_the_time_zone_are_kept(home):
    async with chatting(home, now=lambda: EPOCH) as chat:
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [person("bo")])
    (before,) = home.rglob("minutes-*")
    async with chatting(home, now=lambda: EPOCH + 7 * DAY, timezone="America/Anchorage") as chat:
        await chat.say("hello", ZELDA)
        await forget(chat, ZELDA)
    (after,) = home.rglob("minutes-*")
    assert after != before and "Attendance (1): bo" in after.read_text("utf-8")


async def test_minutes_that_cannot_be_written_only_put_it_off(home, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    async with chatting(home) as chat:
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        with monkeypatch.context() as patch:
            patch.setattr("bot.course.classroom.minutes_writer.MinutesWriter._write", full)
            assert "disk is full" in await forget(chat, ZELDA)
        await chat.env.eraser.catch_up()
        assert not traces(home, ZELDA.name)


async def test_a_question_that_was_dropped_and_then_deleted_leaves_no_trace(home):
    async with chatting(home) as chat:
        await chat.say("!ask who won the droppedqx cup?", ref="1")
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [ZELDA])
        await chat.say("!doubts drop 1", "teacher")
        chat.env.transcript.deleted(CLASS, "1")
        await chat.env.eraser.catch_up()
        assert not traces(home / "logs", "droppedqx")


async def test_what_others_made_of_someones_model_goes_with_them(home):
    async with chatting(home) as chat:
        await chat.say("!train 1 1 antqx; 2 3 beeqx; 4 4 beeqx; 0 1 antqx", ZELDA)
        for line in ("!plot", "!notebook", "!predict 2 2", "!step", "!explain", "!eval degree=2"):
            assert not (await chat.reply(line, "bo")).refused
        await chat.say("!predict 1 2", "cy")
        await chat.say("!train flowers", "di")
        await forget(chat, ZELDA)
        assert not traces(home, "antqx", "beeqx", ZELDA.id)
        assert len([*home.rglob("*.png")]) == 1 and "P(red)" in chat.log()
