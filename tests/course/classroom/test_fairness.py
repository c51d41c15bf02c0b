"""Nobody is exposed, nothing of theirs is lost, and no learner takes the class over."""

import asyncio
from dataclasses import replace

import pytest

from bot import plots
from bot.core.messages import Audience, Message
from bot.course.engine import pace
from bot.course.engine.lesson import StepKind
from bot.plots import figure
from bot.privacy import store
from tests.course.classroom.dialogue import NAMES, class_at, during, marks, opens, public
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend, state_of

pytestmark = pytest.mark.looptime
PETS = "!train 1,cat; 2,cat; 3,dog; 4,dog"


@pytest.mark.parametrize("votes", ["a", "b", "ab", "bb", "ac"])
async def test_one_or_two_learners_hear_the_same_whatever_they_answered(home, votes):
    async with class_at(home, StepKind.CHOICE, NAMES[: len(votes)]) as chat:
        for name, vote in zip(NAMES, votes, strict=False):
            await chat.say(vote, name, private=True)
        assert await during(chat, 4) == [
            "The answer is (b) Red. Red ones are on the right. Well done if you had it. Why not "
            "(a)? Blue ones are on the left. Why not (c)? The two beds hardly overlap."
        ]
        minutes = chat.env.minutes.of(1)
        assert minutes.missed == () and minutes.results[0].tally == ""


async def test_a_late_vote_stays_out_of_the_transcript(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        await attend(chat, [*map(Learner, NAMES)], until=lambda state: not state.open_card)
        assert (await chat.reply("c", "slow")).audience is Audience.RECEIPT
        assert "<slow> (answered)" in chat.log() and marks(chat, "slow") == []


async def test_a_try_that_falls_short_is_told_so_in_private_and_draws_no_text_plot(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        await chat.say("!add 6,1")
        result, tip = (out.reply for out in chat.sent[-2:])
        assert tip.audience is Audience.PRIVATE and "still" in tip.text
        assert "The slope is still" not in chat.log()
        assert result.picture.data and not result.picture.text
        await chat.say("!add 6,1", private=True)
        assert chat.sent[-2].reply.picture.text


async def test_a_questions_plot_has_no_title(home, monkeypatch):
    drawn, draw = [], figure.draw
    monkeypatch.setattr(figure, "draw", lambda scenes: drawn.extend(scenes) or draw(scenes))
    async with class_at(home, StepKind.CHOICE) as chat:
        asked = drawn[-1]
        assert (asked.title, asked.note, asked.panels[0].title) == ("", "", "")
        assert chat.sent[-1].reply.picture.data == plots.render(asked).data
        await chat.say("!train flowers")
        assert drawn[-1].title


@pytest.mark.parametrize(
    ("kind", "lines", "theirs"),
    [
        (StepKind.TRY, ["!predict 4.5 1"], "dog"),
        (
            StepKind.TRY,
            ["!predict 4.5 1", "!train 1,owl; 2,owl; 3,bat; 4,bat", "!predict 4"],
            "bat",
        ),
        (StepKind.EXERCISE, ["!add 6,1", "!add nonsense", "!add 30,1"], "dog"),
    ],
)
async def test_a_learners_own_model_outlasts_a_task_and_a_restart(home, kind, lines, theirs):
    async with class_at(home, kind) as chat:
        await chat.say("!quiz kinds", "teacher")  # no task is open while it lasts
        await chat.say(PETS)
        await chat.say("!lesson stop", "teacher")
        assert "dog" not in await chat.say(lines[0])
        for line in lines[1:]:
            await chat.say(line)
    async with chatting(home) as chat:
        await chat.say("!lesson stop", "teacher")
        assert theirs in await chat.say("!predict 4")


async def test_the_lessons_model_is_lent_until_the_part_ends(home):
    async with class_at(home, StepKind.CHECK) as chat:
        await chat.say(PETS)
        await attend(chat, [*map(Learner, NAMES)], until=opens(StepKind.CHOICE))
        assert "red" in await chat.say("!predict 4.5 1")
        await chat.say("!lesson goto 2", "teacher")
        assert "dog" in await chat.say("!predict 4")


@pytest.mark.parametrize("line", ["!lesson stop", "!lesson goto 2"])
async def test_votes_are_marked_when_a_mentor_leaves_their_question(home, line):
    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("b")
        assert "The answer is (b)" in await chat.say(line, "teacher")
        assert marks(chat, "ana") == [("longer", True, "")]


async def test_a_score_outlasts_a_reconnect_in_class_but_is_not_for_the_nicks_next_owner(home):
    async with class_at(home, StepKind.NUMBER) as chat:
        back = replace(person("ana"), name="ana_", proven_since=chat.env.now())
        await attend(chat, [*map(Learner, NAMES)])
        assert "You have 3 of 3" in await chat.say("!score", back)
        await asyncio.sleep(60)
        said = await chat.say("!score", replace(back, proven_since=chat.env.now()))
        assert "no recent answers" in said and "Log in" in said


async def test_a_learners_quiz_does_not_block_a_mentor(home):
    async with chatting(home) as chat:
        await chat.say("!quiz sigmoid")
        assert "examples with answers" in await chat.say("!quiz kinds", "teacher")
        assert "already" in await chat.say("!quiz sigmoid")
        assert "Welcome" in await chat.say("!lesson start demo", "teacher")
        await chat.say("!quiz kinds", "teacher")
        await chat.say("!quiz sigmoid", "teacher")
        assert state_of(chat).open_card.kind is StepKind.NUMBER
        assert "Back to the lesson" in await chat.say("!lesson stop", "teacher")


async def test_one_learner_cannot_stall_the_class_with_commands(home):
    async def length(lines):
        began = chat.env.now()
        await chat.say("!lesson start demo", "teacher")
        learners = asyncio.create_task(attend(chat, [*map(Learner, NAMES)]))
        while not learners.done():
            for line in lines:
                await chat.say(line)
            await asyncio.sleep(5)
        return chat.env.now() - began

    async with chatting(home) as chat:
        assert await length(["!sigmoid 1"]) < await length([]) + 4 * pace.MOST_BUSY


async def test_one_learner_cannot_make_the_bot_flood_the_room_from_private(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        start = len(chat.sent)
        for line in ["!lost", "!hint", "!here", "!a b c", "!next"] * 10:
            await chat.say(line, private=True)
            await asyncio.sleep(1)
        assert len(public(chat, start)) == 2  # the section's two second explanations


@pytest.mark.parametrize(
    "kind", [StepKind.CHECK, StepKind.CHOICE, StepKind.EXERCISE, StepKind.NUMBER]
)
async def test_questions_in_private_reach_ask(home, kind):
    async with class_at(home, kind) as chat:
        own = chat.private_room(CLASS, person("ana"))
        for text in (
            "can you explain what a sigmoid is?",
            "I don't understand log loss",
            "why the sigmoid?",
            "not sure what convex means",
            "is b the bias?",
        ):
            command = chat.env.dispatcher.command_of(Message(own, person("ana"), text))
            assert command.name == "ask"


async def test_a_question_in_reply_to_a_check_is_answered(home):
    async with class_at(home, StepKind.CHECK) as chat:
        assert (
            await chat.say("what is a sigmoid?") == await chat.say("!ask what is a sigmoid?") != ""
        )
        assert await chat.say("how is everyone?") == await chat.say("what time is it?") == ""


async def test_minutes_that_could_not_be_written_are_written_later(home):
    async with class_at(home, StepKind.CHECK) as chat:
        await chat.say("!lesson stop", "teacher")
        (path,) = chat.env.transcript.folder(CLASS).glob("minutes-*.md")
        path.unlink()
    async with chatting(home):
        await asyncio.sleep(1)
        assert "ana, bo, cy" in path.read_text("utf-8")


async def test_forgetting_someone_takes_the_model_that_was_put_aside(home):
    async with class_at(home, StepKind.CHECK) as chat:
        await chat.say(PETS)
        await attend(chat, [*map(Learner, NAMES)], until=opens(StepKind.CHOICE))
        store.erase(chat.env.db, person("ana").id, 0)
        await chat.say("!lesson stop", "teacher")
        assert store.rows_of(chat.env.db, person("ana").id, 0) == {}
