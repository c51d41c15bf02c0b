"""When the bot speaks without being named."""

import asyncio

import pytest

from bot.conversation.overhearing import HEAD_START_SECONDS
from bot.text import plain
from tests.support.chat import CLASS, chatting
from tests.support.shell import mentorbot

pytestmark = pytest.mark.looptime
QUESTION = "what is one-vs-all?"
ANSWER = "Train one yes-or-no model per class"


@pytest.fixture(autouse=True)
def no_threads(monkeypatch):
    """A clock that jumps ahead would not wait for the search's thread."""

    async def at_once(function, *args):
        return function(*args)

    monkeypatch.setattr(asyncio, "to_thread", at_once)


async def after(chat, seconds, start=0):
    await asyncio.sleep(seconds)
    return "\n".join(plain(out.reply.text) for out in chat.sent[start:])


async def test_people_get_a_head_start_and_then_it_answers(chat):
    await chat.say(QUESTION)
    assert await after(chat, HEAD_START_SECONDS - 1) == ""
    assert ANSWER in await after(chat, 2)
    assert chat.log().count(f"<ana> {QUESTION}") == 1


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda chat: chat.send("one model for each class", "bo"),
        lambda chat: chat.send("ana: did you see the slides?", "bo"),
        lambda chat: chat.env.transcript.deleted(CLASS, "1"),
        lambda chat: chat.env.spawn(chat.env.eraser.forget("test/ana")),
    ],
    ids=["answered", "spoken to", "deleted", "erased"],
)
async def test_it_gives_way(chat, meanwhile):
    await chat.say(QUESTION, ref="1")
    await asyncio.sleep(5)
    meanwhile(chat)
    assert await after(chat, 100) == ""


@pytest.mark.parametrize(
    ("line", "by"),
    [
        (f"bo: {QUESTION}", "ana"),
        (f"{QUESTION} @bo", "ana"),
        (f"Bo, {QUESTION}", "ana"),
        ("what is one-vs-all, Bo?", "ana"),
        ("isn't it neat how one-vs-all works?", "ana"),
        ("how would one-vs-all change that?", "ana"),
        (QUESTION, "teacher"),
        (f"[off] {QUESTION}", "ana"),
        ("did you finish the one-vs-all homework?", "ana"),
        ("one-vs-all was fun", "ana"),
        ("what is the best pizza in town?", "ana"),
    ],
)
async def test_it_keeps_quiet(chat, line, by):
    await chat.say(line, by)
    assert await after(chat, 100) == ""
    assert "No doubts" in await chat.say("!doubts")


async def test_listening_can_be_turned_off(tmp_path):
    async with chatting(tmp_path, course={"listen": False}) as chat:
        await chat.say(QUESTION)
        assert await after(chat, 100) == ""


async def test_someone_who_was_just_answered_need_not_name_it(chat):
    await chat.say("!sigmoid 1")
    await chat.say("whats the sigmoid of 2")
    assert "0.8808" in await after(chat, 1, start=1)
    await chat.say("thanks!")
    assert await after(chat, 100, start=2) == ""


@pytest.mark.parametrize("points", ["1,1,blue\n2,1,blue\n4,3,red", "1 1 a; 3 2 b", "(1,2) (3,4)"])
async def test_points_that_are_pasted_after_an_answer_run_nothing(chat, points):
    await chat.say("!train flowers")
    await chat.say(points)
    assert await after(chat, 100, start=1) == ""


async def test_it_holds_an_answer_while_a_question_is_open(chat):
    await chat.say("!quiz logistic", "teacher")
    await chat.say(QUESTION)
    assert ANSWER not in await after(chat, 40)
    await chat.say("!lesson stop", "teacher")
    assert ANSWER in await after(chat, 5)


def test_the_shell_overhears_at_once_and_shows_how_it_reads(tmp_path):
    assert ANSWER in mentorbot(tmp_path, "say", QUESTION).stdout
    assert mentorbot(tmp_path, "say", "nice weather").stdout == ""
    assert "!sigmoid 2" in mentorbot(tmp_path, "read", "whats the sigmoid of 2").stdout
