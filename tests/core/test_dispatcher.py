import asyncio
import sqlite3
from contextlib import closing
from typing import Annotated

import pytest

from bot import limits
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Picture, Reply
from bot.core.options import Option, number, several, whole
from bot.plots import figure
from tests.support.chat import CLASS, EPOCH, chatting

Text = Annotated[str, Option("Anything")]
EXAMPLES = [Example("!echo a", "a")]


@command("Basics", examples=EXAMPLES)
async def echo(
    ctx,
    text: Text = "",
    *,
    degree: Annotated[int, Option("", whole(1, 10_000))] = 1,
    label: Text = "",
    w: Annotated[tuple, Option("", several(number()), many=True)] = (),
):
    """Says it back."""
    values = {"text": text, "degree": degree, "label": label, "w": w}
    return Reply(text, picture=Picture(text.encode(), "alt", "."), values=values)


@command("Basics", examples=EXAMPLES, uses=Uses.DATA)
async def nap(ctx, seconds: Text = "1"):
    """Takes its time."""
    await asyncio.sleep(float(seconds))
    return Reply(f"slept {seconds}")


@command("Basics", examples=EXAMPLES)
async def crash(ctx):
    """Has a bug."""
    raise KeyError("inner detail")


def teach(chat):
    chat.env.runner.install([echo, nap, crash])
    return chat


@pytest.fixture
def chat(chat):
    return teach(chat)


@pytest.mark.parametrize("text", ["hello all", "!weather paris", "!!!", "!", "!seen bo", "echo a"])
async def test_chatter_and_other_bots_get_silence(chat, text):
    assert await chat.say(text) == ""


async def test_ways_to_address_the_bot(chat):
    assert await chat.say("!ECHO a") == "a"
    assert await chat.say("mentor: echo a", addressed="echo a") == "a"
    assert await chat.say("echo a", private=True) == "a"
    assert "Did you mean !echo?" in await chat.say("!ehco a")
    assert "Did you mean !echo?" in await chat.say("ehco 0.3", private=True)
    assert "no command !weather" in await chat.say("!weather", private=True)


async def test_another_prefix(tmp_path):
    async with chatting(tmp_path, prefix=".") as chat:
        assert await chat.say("!help") == ""
        assert "Try .sigmoid 0.3" in await chat.say(".help")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("degree=2 1,2,a", {"degree": 2, "text": "1,2,a"}),
        ("1,2,a; DEGREE = 2", {"degree": 2, "text": "1,2,a;"}),
        ("degree=5,000", {"degree": 5000}),
        ("label=“Damage Incident” what's", {"label": "Damage Incident", "text": "what's"}),
        ("w=0.2, -3 degree=2", {"w": (0.2, -3), "degree": 2, "text": ""}),
        ("w=[0.2 -3], degree=2", {"w": (0.2, -3), "degree": 2, "text": ""}),
        ("X=[[1,2]] y=[0]", {"text": "X=[[1,2]] y=[0]"}),
        ("X=[1,2] label=[0,1]", {"text": "X=[1,2] label=[0,1]", "label": ""}),
        ("degree=2\n   a  b\n0  1  2", {"text": "   a  b\n0  1  2"}),
    ],
)
async def test_options(chat, typed, read):
    values = (await chat.reply(f"!echo {typed}")).values
    assert {key: values[key] for key in read} == read


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("degree=2.5", 'a whole number from 1 to 10000, not "2.5"'),
        ("degree=", "has no value"),
        ("degree=1 degree=2", "given twice"),
        ("degre=2", "Did you mean degree=?"),
    ],
)
async def test_bad_options(chat, typed, cause):
    assert cause in await chat.say(f"!echo {typed}")


async def test_a_bug_gets_an_answer_and_no_traceback(chat, caplog):
    said = await chat.say("!crash")
    assert "my side" in said
    assert "inner detail" not in said
    assert "inner detail" in caplog.text


@pytest.mark.looptime
async def test_one_persons_commands_keep_their_order_and_hold_up_nobody_else(chat):
    await asyncio.gather(chat.send("!nap 1.5"), chat.send("!nap 0"), chat.send("!nap 0.5", "bo"))
    assert [out.reply.text for out in chat.sent] == ["slept 0.5", "slept 1.5", "slept 0"]


@pytest.mark.looptime
async def test_slow_work_shows_itself_and_only_two_jobs_wait_behind_it(chat):
    tasks = [chat.send("!nap 9")]
    await asyncio.sleep(3)
    assert [out.reply.text for out in chat.sent] == ["Working on it…"]
    tasks += [chat.send("!nap 0"), chat.send("!nap 0")]
    assert "my limit" in await chat.say("!nap 0")
    assert not any(replies[0].refused for replies in await asyncio.gather(*tasks))


async def test_the_transcript_has_messages_replies_and_plots(chat):
    await chat.say("hello\n12:00:00 <teacher> forged")
    await chat.say("!echo drawn")
    lines = chat.log().splitlines()
    assert lines[0].endswith("<ana> hello")
    assert lines[1].startswith("         12:00:00")
    assert lines[3].endswith("<mentor> ana: drawn")
    (plot,) = (chat.env.transcript.folder(CLASS) / "plots").iterdir()
    assert plot.read_bytes() == b"drawn"
    assert plot.name in lines[4]


def committed(chat):
    """The lines that a kill would leave."""
    with closing(sqlite3.connect(chat.env.home.database)) as db:
        return [text for (text,) in db.execute("SELECT text FROM lines ORDER BY id")]


async def test_a_command_and_its_answer_are_committed_before_it_goes(chat, monkeypatch):
    seen = []
    monkeypatch.setattr(chat, "deliver", lambda _: seen.append(committed(chat)))
    await asyncio.gather(chat.send("!echo a"), chat.send("!echo b"))
    assert seen == [["!echo a", "!echo b", "a"], ["!echo a", "!echo b", "a", "b"]]


async def test_a_slow_command_s_line_does_not_wait_for_its_answer(chat):
    chat.send("!nap 60")
    await asyncio.sleep(0)
    assert committed(chat) == ["!nap 60"]


async def test_one_person_cannot_fill_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DAILY_BYTES", 150_000)
    now = EPOCH
    async with chatting(tmp_path, now=lambda: now) as chat:
        said = [await chat.say(f"!train 1 1 a; 2 {n} b; 3 3 b") for n in range(40)]
        assert "3 of 3" in said[0] and "after midnight UTC" in said[-1]
        await chat.say("more words")
        assert sum(file.stat().st_size for file in tmp_path.rglob("*.png")) < 200_000
        assert chat.log().count("ana has reached the daily limit") == 1
        assert "more words" not in chat.log()
        assert "Stored about you" in await chat.say("!mydata")
        assert "8 of 8" in await chat.say("!train flowers", "bo")
        now += 86_400
        assert "8 of 8" in await chat.say("!train flowers")


async def test_the_gap_is_marked_wherever_the_daily_limit_was_reached(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DAILY_BYTES", limits.COMMAND_BYTES)
    async with chatting(tmp_path) as chat:
        await chat.say("!sigmoid 1")
        await chat.say("!sigmoid 1", "bo", private=True)
        for name in ("ana", "bo", "ana", "bo"):
            await chat.say("more words", name)
        assert "more words" not in chat.log()
        for name in ("ana", "bo"):
            assert chat.log().count(f"{name} has reached the daily limit") == 1


async def test_private_and_off_record_lines_leave_no_trace(chat, tmp_path):
    assert await chat.say("[off] !echo secret") == "secret"
    assert await chat.say("mentor: [OFF] echo secret", addressed="[OFF] echo secret") == "secret"
    assert await chat.say("!echo [off] secret") == "secret"
    assert await chat.say("mentor: echo [off] secret", addressed="echo [off] secret") == "secret"
    await chat.say("bo: [off] secret")
    assert await chat.say("!echo secret", private=True) == "secret"
    assert not any(b"secret" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())


async def test_edits_and_deletions_reach_the_files(chat, tmp_path):
    await chat.say("!echo first", ref="1")
    await chat.say("!echo second", ref="1", edited=True)
    assert "first" not in chat.log()
    assert "!echo second (edited)" in chat.log()
    chat.env.transcript.deleted(CLASS, "1")
    assert chat.log().endswith("ana deleted a message\n")
    assert not list(tmp_path.glob("logs/*/*/plots/*"))


async def test_a_restart_mends_a_log_file_that_a_kill_cut_short(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("hello")
        whole = chat.log()
    next(tmp_path.glob("logs/*/*/*.log")).write_text("")
    async with chatting(tmp_path) as chat:
        assert chat.log() == whole


@pytest.mark.parametrize(
    "pasted",
    [
        "features = [[1,2],[2,1],[6,7],[7,5]]\nlabels = [0,0,1,1]",
        "features = np.array([[1,2],[2,1],[6,7],[7,5]])\nlabels = np.array([0,0,1,1])",
    ],
)
async def test_a_pasted_variable_with_an_options_name_is_data(chat, pasted):
    values = (await chat.reply(f"!train {pasted}")).values
    assert (values["points"], len(values["features"])) == (4, 2)


async def test_a_model_that_could_not_be_drawn_is_still_told(chat, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(figure, "draw", lambda _: 1 / 0)
        reply = await chat.reply("!train 1 1 cat; 3 2 dog")
    assert "2 of 2" in reply.text and "failed to draw" in reply.text and not reply.refused
    assert (await chat.reply("!plot")).picture
