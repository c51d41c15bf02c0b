"""`!review`."""

import re
from datetime import datetime

import pytest

from bot.text import plain
from tests.support.chat import CLASS, EPOCH, chatting, person
from tests.support.course import LESSONS
from tests.support.learner import reply_to, state_of

pytestmark = pytest.mark.looptime
DAY = 86_400


async def take(chat, command, *, wrong=()):
    """Take a quiz or a review in private. Gives the questions that were asked."""
    room, asked = chat.private_room(CLASS, person("ana")), []
    await chat.say(command, private=command != "!review")
    while state := state_of(chat, room):
        asked.append(state.open_card.id)
        await chat.say(reply_to(state.open_card, right=asked[-1] not in wrong), private=True)
    return asked


async def next_due(chat):
    reply = await chat.reply("!review")
    assert "Nothing is due" in reply.text
    return datetime.fromisoformat(reply.values["next"]).timestamp()


async def test_a_newcomer_is_told_where_to_begin(home):
    async with chatting(home) as chat:
        await take(chat, "!quiz one")
        assert "nothing to review yet" in await chat.say("!review", "bo")


async def test_a_miss_comes_back_until_it_is_right_and_all_in_private(home):
    async with chatting(home) as chat:
        await take(chat, "!quiz one", wrong=["one/q1"])
        assert await take(chat, "!review", wrong=["one/q1"]) == ["one/q1"]
        assert await take(chat, "!review") == ["one/q1"]
        assert await next_due(chat) > chat.env.now()
        assert all(out.private for out in chat.sent)


async def test_each_right_answer_puts_a_question_further_off(home):
    now, gaps = EPOCH, []
    async with chatting(home, now=lambda: now) as chat:
        await take(chat, "!quiz one")
        for _ in range(3):
            gaps.append(await next_due(chat) - now)
            now += gaps[-1]
            assert len(await take(chat, "!review")) == 3
    assert DAY <= gaps[0] < gaps[1] < gaps[2]


async def test_a_long_break_brings_five_questions_and_no_tally_of_the_rest(home):
    now = EPOCH
    async with chatting(home, now=lambda: now) as chat:
        for name in LESSONS:
            await take(chat, f"!quiz {name}", wrong=["three/q2"])
            now += 3 * DAY
        now, start = now + 200 * DAY, len(chat.sent)
        asked = await take(chat, "!review")
        assert len(asked) == 5 and asked[0] == "three/q2"
        assert {name.partition("/")[0] for name in asked[1:4]} == {"one"}  # the longest ago
        said = " ".join(plain(out.reply.text) for out in chat.sent[start:])
        assert not re.search(r"\b(9|due|overdue|behind|days)\b", said)


async def test_questions_that_left_the_course_are_not_asked(home):
    async with chatting(home) as chat:
        await take(chat, "!quiz one", wrong=["one/q1"])
        (home / "lessons" / "one.md").unlink()
        assert "nothing to review yet" in await chat.say("!review")
