"""Quizzes, and lessons taken alone."""

import asyncio

import pytest

from bot.core.messages import Audience
from bot.course.engine.lesson import StepKind
from bot.text import number
from tests.course.classroom.dialogue import NAMES, class_at, during, marks, public
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend, reply_to, state_of

pytestmark = pytest.mark.looptime


def own_room(chat, name="ana"):
    return chat.private_room(CLASS, person(name))


async def test_a_lesson_in_private_never_waits_for_a_timer(home):
    async with chatting(home) as chat:
        began, room = chat.env.now(), own_room(chat)
        assert "How many can a line get right?" in await chat.say(
            "!lesson start demo", private=True
        )
        while state := state_of(chat, room):
            assert await chat.say(reply_to(state.open_card), private=True)
            if state.open_card.task:
                assert await chat.say("ok", private=True)
        assert chat.env.now() == began
        assert [right for _, right, _ in marks(chat, "ana")] == [True] * 3
        assert public(chat) == [] and chat.log() == ""


async def test_a_stray_answer_is_told_what_the_lesson_waits_for(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", private=True)
        await chat.say("!lesson goto 2", private=True)
        for text in ("x", "0.5", "40%"):
            assert "done with !add" in await chat.say(text, private=True)
        assert "One way" in await chat.say("I give up", private=True)


async def test_a_private_learner_is_neither_nudged_nor_written_to_at_a_restart(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", private=True)
        sent = len(chat.sent)
        await asyncio.sleep(3600)
        assert len(chat.sent) == sent
    async with chatting(home) as chat:
        await asyncio.sleep(60)
        assert chat.sent == []
        assert "It gets 8 of 8." in await chat.say("b", private=True)


async def test_a_slip_is_diagnosed_and_values_are_fresh(home):
    async with chatting(home) as chat:
        asked = set()
        for _ in range(8):
            await chat.say("!quiz sigmoid", private=True)
            card = state_of(chat, own_room(chat)).card
            asked.add(card.text)
            said = await chat.say(number(1 - card.answer), private=True)
            assert said.startswith("Not quite. Mind the minus.")
        assert len(asked) > 1
        assert marks(chat, "ana")[0] == ("value", False, "flipped sign")


async def test_a_question_about_the_rooms_own_model(home):
    async with chatting(home) as chat:
        assert "need a model" in await chat.say("!quiz own")
        await chat.say("!train 1,cat; 2,dog; 3,cat; 4,dog; 5,dog", "bo")
        await chat.say("!quiz own")
        await chat.say("5")
        assert "The answer is 5." in (await during(chat, 20))[0]
        assert marks(chat, "ana") == [("own", True, "")]


async def test_a_quiz_in_a_channel_and_the_score_after_it(home):
    async with chatting(home) as chat:
        assert "[Quiz 1/3]" in await chat.say("!quiz")
        assert "already" in await chat.say("!quiz", "bo")
        await attend(chat, [*map(Learner, NAMES), Learner("di", right=False)])
        assert "9 of 12 right" in public(chat)[-1]
        score = await chat.reply("!score", "di")
        assert score.audience is Audience.PRIVATE
        assert score.values["topics"]["sigmoid"] == {"right": 0, "answered": 1}
        assert "3 of 3" in await chat.say("!score")


async def test_a_quiz_that_nobody_answers_ends(home):
    async with chatting(home) as chat:
        await chat.say("!quiz")
        assert len(await during(chat, 600)) == 2
        assert state_of(chat) is None


async def test_an_unknown_topic_names_the_nearest(home):
    async with chatting(home) as chat:
        assert "Did you mean !quiz sigmoid?" in await chat.say("!quiz sigmod")


async def test_during_a_class_a_learners_quiz_is_private(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        start = len(chat.sent)
        await chat.say("!quiz kinds")
        assert "Right!" in await chat.say("Supervised learning", private=True)
        assert public(chat, start) == []
        await chat.say("b", private=True)
        assert state_of(chat).attendees["test/ana"].vote == "b"


async def test_a_mentors_quiz_makes_the_lesson_wait(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("b")
        await chat.say("!quiz kinds", "teacher")
        await chat.say("unsupervised")
        said = " ".join(await during(chat, 40))
        assert "Why not unsupervised?" in said and "Back to the lesson. Which flowers" in said
        assert state_of(chat).attendees["test/ana"].vote == "b"


async def test_given_questions_for_one_person_even_if_one_has_gone(home):
    async with chatting(home) as chat:
        ids = ["demo/gone", "demo/kind"]
        await chat.env.classroom.quiz(own_room(chat), ids, person("ana"), "Review")
        assert "[Review 2/2]" in chat.sent[-1].reply.text
        chat.env.db.execute("DELETE FROM classes WHERE person = 'test/ana'")
        assert "No class or quiz" in await chat.say("!a supervised", private=True)


async def test_questions_and_courtesies_in_private_are_not_marked_as_answers(home):
    async with chatting(home) as chat:
        await chat.say("!quiz word", private=True)
        for text in ("what is learning", "thanks", "ok", "I don't know", "sigmoid 1"):
            assert await chat.say(text, private=True)
        assert marks(chat, "ana") == []
        assert "Not quite." in await chat.say("guided", private=True)
