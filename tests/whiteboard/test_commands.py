"""The board and the ways to give a command data, as dialogues."""

import asyncio
import re
import sqlite3

import pytest

from bot import limits
from bot.core.messages import Attachment, Via
from tests.support.chat import CLASS, chatting


def shown(chat):
    return [f"#{point.id} {point}" for point in chat.env.boards.get(CLASS).points]


async def test_the_board_is_fitted_as_soon_as_it_can_be(chat):
    first = await chat.reply("!train 2 1 blue")
    assert not first.refused
    assert first.picture is None
    second = await chat.reply("!add 4 2 red", by="bo")
    assert second.picture
    assert second.values["ids"] == [2]
    assert "is red" in await chat.say("!predict 5 3")
    await chat.say("!train 1 a; 2 b")
    assert shown(chat) == ["#1 (2, 1) blue", "#2 (4, 2) red"]


@pytest.mark.parametrize("line", ["!add 4 2 red", "!train 4 2 red", "!train 4 2 red l2=1"])
async def test_a_point_stands_when_its_fit_cannot_be_saved(chat, monkeypatch, line):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    await chat.say("!add 2 1 blue")
    monkeypatch.setattr("bot.models.commands.current.save", full)
    reply = await chat.reply(line)
    assert not reply.refused and "Added #2" in reply.text and "not kept" in reply.text
    assert len(shown(chat)) == 2


async def test_points_that_do_not_match_change_nothing(chat):
    await chat.say("!add flowers")
    assert "has 1" in await chat.say("!add 3 red")
    assert "not east and north" in await chat.say("!add moons")
    assert len(shown(chat)) == 8


async def test_undo_takes_back_only_the_speakers_change(chat):
    await chat.say("!add 1 1 a")
    await chat.say("!add 2 2 a", by="bo")
    await chat.say("!clear", by="teacher")
    await chat.say("!add 3 3 a", by="bo")
    await chat.say("!undo", by="teacher")
    await chat.say("!undo")
    assert shown(chat) == ["#2 (2, 2) a", "#3 (3, 3) a"]
    assert (await chat.reply("!undo")).refused


async def test_a_clear_is_not_undone_into_points_of_another_shape(chat):
    for line in ("!add 1 1 a", "!clear"):
        await chat.say(line)
    await chat.say("!add 5 a", by="bo")
    assert (await chat.reply("!undo")).refused
    await chat.say("!undo", by="bo")
    await chat.say("!undo")
    assert shown(chat) == ["#1 (1, 1) a"]


async def test_only_mentors_touch_other_peoples_points(chat):
    await chat.say("!add 1 1 a")
    await chat.say("!add 2 2 a", by="bo")
    for line in ("!clear all", "!clear #1", "!add 9 9 a move=1"):
        assert "Only a mentor" in await chat.say(line, by="bo")
    await chat.say("!clear", by="bo")
    assert shown(chat) == ["#1 (1, 1) a"]


async def test_a_locked_board_refuses_learners(chat):
    await chat.say("!add 1 1 a")
    await chat.say("!board lock", by="teacher")
    for line in ("!add 2 2 a", "!train 2 2 a", "!undo", "!clear", "!add degree=3"):
        assert "locked" in await chat.say(line)
    await chat.say("!add 2 2 a", by="teacher")
    await chat.say("!add 3 3 a", via=Via.LESSON)
    assert len(shown(chat)) == 3


async def test_a_drag_is_one_step_and_draws_nothing(chat):
    heard = []
    await chat.say("!add 1 1 a; 5 5 b")
    chat.env.boards.on_change.append(heard.append)
    for x in (2, 3, 4):
        assert (await chat.place((x, 1), "a", move=1)).picture is None
    assert shown(chat)[0] == "#1 (4, 1) a"
    await chat.say("!undo")
    assert shown(chat) == ["#1 (1, 1) a", "#2 (5, 5) b"]
    assert heard == [CLASS] * 4


async def test_undoing_a_move_does_not_bring_a_cleared_point_back(chat):
    for line in ("!add 1 1 a", "!add 2 2 a move=1"):
        await chat.say(line)
    await chat.say("!clear", by="teacher")
    await chat.say("!undo")
    assert shown(chat) == []
    await chat.say("!undo", by="teacher")
    assert shown(chat) == ["#1 (1, 1) a"]


async def test_an_edit_replaces_its_points(chat):
    await chat.say("!add 1 1 a; 2 2 a", ref="m")
    assert (await chat.reply("!add 1 1 a; 2 a", ref="m", edited=True)).refused
    assert len(shown(chat)) == 2
    await chat.say("!add 7 a", ref="m", edited=True)
    assert await chat.say("!undo", ref="n", edited=True) == ""
    assert shown(chat) == ["#1 (7) a"]


async def test_the_board_and_its_bounded_history_survive_a_restart(tmp_path):
    async with chatting(tmp_path) as chat:
        await asyncio.gather(
            *(chat.send(f"!add {n} a degree=2") for n in range(limits.UNDO_STEPS + 2))
        )
    async with chatting(tmp_path) as chat:
        for _ in range(limits.UNDO_STEPS + 2):
            await chat.say("!undo")
        assert shown(chat) == ["#1 (0) a", "#2 (1) a"]
        assert chat.env.boards.get(CLASS).tuning.degree == 2


async def test_a_long_list_is_a_file_that_reads_back_and_runs_no_formula(chat):
    await chat.say("!add blobs")
    await chat.place((1, 1), "=1+cmd")
    listed = await chat.reply("!points")
    assert b",'=1+cmd" in listed.file.data
    assert "61 points from board.csv, 2 features" in await chat.say(
        "!train", attachments=(listed.file,)
    )


async def test_the_board_has_a_limit(chat):
    big = Attachment("big.csv", b"1,0\n" * (limits.BOARD_POINTS + 1))
    assert "5,000" in await chat.say("!add", attachments=(big,))


async def test_where_data_comes_from(chat, tmp_path):
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets" / "Week1.csv").write_text("hours,won\n1,0\n2,1\n")
    (tmp_path / "secret.csv").write_text("hours,won\n1,0\n2,1\n")
    file = Attachment("mine.csv", b"1,0\n2,1\n")
    assert "week1" in await chat.say("!data")
    assert "from week1" in await chat.say("!train WEEK1")
    for place in ("../secret.csv", tmp_path / "secret.csv", "https://example.net/secret.csv"):
        assert "no paths" in await chat.say(f"!train {place}")
    assert "Did you mean flowers" in await chat.say("!train flowrs")
    assert "from mine.csv" in await chat.say("!train please", attachments=(file,))
    assert "both" in await chat.say("!train iris", attachments=(file,))
    assert "from the quoted message" in await chat.say("!train", quoted="!add 1 a; 2 b l2=1")
    assert "board is empty" in await chat.say("!train", quoted="see you all at 5, then")
    assert "!add" in await chat.say("!train 1 a; 2 b; 3", truncated=True)


async def test_adding_keeps_the_degree_that_the_board_was_fitted_with(chat):
    await chat.say("!add 1 a; 2 b; 3 b; 4 a")
    await chat.say("!train degree=2")
    assert (await chat.reply("!add 5 a")).values["degree"] == 2
    assert (await chat.reply("!add degree=1")).values["degree"] == 1


async def test_data_is_drawn_without_a_fit(chat):
    typed = await chat.reply("!data 0 ham; 2 ham; 3 spam; 7 spam")
    assert typed.values["labels"] == ["ham", "ham", "spam", "spam"]
    assert "ham from 0 to 2 and spam from 3 to 7" in typed.picture.alt
    assert "petal_width against petal_length" in (await chat.reply("!data iris")).picture.alt
    assert (await chat.reply("!predict 1")).refused
    await chat.say("!add 2 1 blue")
    assert "1 point from the board" in (await chat.reply("!points")).picture.alt


async def test_a_table_with_no_clear_label_is_still_described(chat):
    file = Attachment("a.csv", b"a,b,c\nx,1,p\ny,2,q\nx,3,q\ny,4,p\n")
    reply = await chat.reply("!data", attachments=(file,))
    assert "4 rows" in reply.text and "label=c" in reply.text and reply.picture is None
    assert (await chat.reply("!data label=c", attachments=(file,))).picture


@pytest.mark.parametrize("label", ["a;=1+1", "a; @b", "=c"])
async def test_the_boards_file_has_no_formula_even_if_split_at_semicolons(chat, label):
    await chat.say("!add moons")
    await chat.say(f'!add (1, 2) -> "{label}"')
    last = (await chat.reply("!points")).file.data.decode().splitlines()[-1]
    assert last.replace("'", "").endswith(label)
    assert not any(cell.strip().startswith(("=", "@")) for cell in re.split("[,;]", last))


def csv_of(header, rows):
    return (Attachment("week.csv", "\n".join([header, *rows]).encode()),)


@pytest.mark.parametrize(
    ("labels", "classes", "remark"),
    [
        ("no no N yes Y yes", ["no", "yes"], "I took the label N for no."),
        ("N N No Y Y Y", ["No", "Y"], "I took the label N for No."),
        ("false f 0 TRUE t true", ["false", "true"], "I took the label 0 for false."),
        ("no no n yes maybe yes", ["maybe", "n", "no", "yes"], "is that a typo?"),
        ("f f t t 0 0", ["0", "f", "t"], "3 classes"),
    ],
)
async def test_short_forms_join_their_words(chat, labels, classes, remark):
    rows = (f"{n * 1.5},{label}" for n, label in enumerate(labels.split()))
    reply = await chat.reply("!train", attachments=csv_of("hours,label", rows))
    assert reply.values["classes"] == classes
    assert remark in reply.text


async def test_short_forms_in_a_feature_too(chat):
    rows = ("1.5,no,a", "2,yes,a", "4,Y,b", "3,no,b", "5,yes,b", "1,N,a")
    reply = await chat.reply("!train", attachments=csv_of("hours,tutor,label", rows))
    assert reply.values["features"] == ["hours", "tutor=yes"]
    assert "In tutor, I took Y for yes." in reply.text


async def test_a_doubt_about_the_data_comes_before_long_formulas(chat):
    said = await chat.say("!train 1 1 red; 2 1 red; 5 4 blue; 6 5 blue; 7 3 bleu")
    assert said.index("is that a typo?") < said.index("P(")


async def test_words_beside_a_file_are_never_ignored(chat):
    file = csv_of("hours,label", ("1.5,no", "2,no", "3,yes"))
    for words in ("Y=yes N=no", "without outliers", "label"):
        assert f'no use for "{words}"' in await chat.say(f"!train {words}", attachments=file)
    for words in ("on this file, please", "week.csv", "week"):
        assert "from week.csv" in await chat.say(f"!train {words}", attachments=file)
    assert (await chat.reply("!train Y=yes N=no")).refused


async def test_a_column_goes_by_a_word_that_only_it_has(chat):
    rows = ("1.5,50,9,no", "2,65,7,no", "4,60,8,yes", "6,80,6,yes")
    await chat.say(
        "!train", attachments=csv_of("Hours studied,Prev. score,Hours slept,label", rows)
    )
    reply = await chat.reply("!predict score=70 slept=8 studied=6")
    assert reply.values["point"] == [6, 70, 8]
    assert (await chat.reply("!predict score=70 hours=8 studied=6")).refused
