"""A vote changes on purpose, and never in silence."""

import pytest

from bot.core.messages import Audience
from bot.course.engine.lesson import StepKind
from tests.course.classroom.dialogue import NAMES, class_at, during
from tests.support.chat import chatting
from tests.support.learner import state_of

pytestmark = pytest.mark.looptime


def vote(chat):
    return state_of(chat).attendees["test/ana"].vote


@pytest.mark.parametrize(
    ("text", "fields"),
    [("2", {}), ("mentor: 2", {"addressed": "2"}), ("2", {"private": True}), ("0.5?", {})],
)
async def test_a_number_that_is_unlike_the_vote_does_not_replace_it(home, text, fields):
    async with class_at(home, StepKind.NUMBER) as chat:
        await chat.say("0.97")
        reply = await chat.reply(text, **fields)
        assert "still 0.97" in reply.text and reply.audience is Audience.PRIVATE
        assert vote(chat) == "0.97"


@pytest.mark.parametrize(
    ("kind", "first", "other"), [(StepKind.NUMBER, "3", "2"), (StepKind.CHOICE, "b", "a")]
)
@pytest.mark.parametrize("asker", ["teacher", "bo"])
async def test_a_reply_to_someone_does_not_replace_a_vote(home, kind, first, other, asker):
    async with class_at(home, kind) as chat:
        await chat.say(first)
        await chat.say("ana, which room are you in?", asker)
        assert f"To change it, say !a {other}." in await chat.say(other)
        assert await chat.say(f"{asker}: {other}") == ""
        assert vote(chat).startswith(first)


@pytest.mark.parametrize("text", ["!a 2", "actually 2", "sorry, I meant 2", "no wait, 2"])
async def test_a_change_on_purpose(home, text):
    async with class_at(home, StepKind.NUMBER) as chat:
        await chat.say("0.97")
        await chat.say("take your time", "teacher")
        await chat.say(text)
        assert vote(chat) == "2.0"


async def test_a_bare_change_is_confirmed(home):
    async with class_at(home, StepKind.NUMBER) as chat:
        await chat.say("0.97")
        reply = await chat.reply("0.79")
        assert "now 0.79" in reply.text and reply.audience is Audience.PRIVATE
        assert vote(chat) == "0.79"


async def test_after_a_discussion_a_bare_letter_is_a_new_vote(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        for name, letter in zip(NAMES, "abc", strict=True):
            await chat.say(letter, name)
        await chat.say("hard one", "cy")
        assert "split" in (await during(chat, 10))[0]
        await chat.say("look at the axis", "bo")
        await chat.say("b")
        assert vote(chat) == "b"


async def test_words_in_private_do_not_replace_a_word(home):
    async with chatting(home) as chat:
        await chat.say("!quiz kinds")
        await chat.say("supervised")
        assert "still supervised" in await chat.say("laptop battery died", private=True)
        assert vote(chat) == "supervised"
