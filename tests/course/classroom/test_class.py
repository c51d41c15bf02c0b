"""Classes in a channel, on a fast-forwarded clock."""

import asyncio
from dataclasses import replace

import pytest

from bot.core.messages import Audience, Quotation, Via
from bot.course.engine import wording
from bot.course.engine.lesson import StepKind
from tests.course.classroom.dialogue import NAMES, class_at, during, marks, opens, public
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend, state_of

pytestmark = pytest.mark.looptime


def minutes_file(chat):
    (path,) = chat.env.transcript.folder(CLASS).glob("minutes-*.md")
    return path


async def test_a_lively_class(home):
    async with chatting(home) as chat:
        assert "This channel is logged." in await chat.say("!lesson start demo", "teacher")
        await attend(chat, [*map(Learner, NAMES), Learner("di", right=False)])
        said = "\n".join(public(chat))
        for words in ("It gets 8 of 8.", "4 people solved it", "3 of 4 got it", "A good book"):
            assert words in said
        assert "Why not (a)? Blue ones are on the left." in said
        assert not any(out.to for out in chat.sent if "3 of 4" in out.reply.text)
        assert marks(chat, "di")[0] == ("longer", False, "Blue")
        assert [right for _, right, _ in marks(chat, "ana")] == [True] * 3

        log = chat.log()
        assert "== Flowers and mails ==" in log and "= Mails =" in log
        assert "<di> (answered)" in log and "<di> a\n" not in log
        text = minutes_file(chat).read_text("utf-8")
        assert "Attendance (4): ana, bo, cy, di" in text
        assert "- One line separates all 8 flowers." in text
        assert "## Most-missed questions\n\n- Which flowers are longer?" in text
        plots = [p for part in chat.env.minutes.of(1).sections for p in part.plots]
        assert len(plots) == 3
        assert all((minutes_file(chat).parent / plot.path).is_file() for plot in plots)
        opened = {out.reply.prompt for out in chat.sent} - {""}
        assert opened == {prompt for prompt, _, closed in chat.prompts if closed}


async def test_whoever_speaks_during_the_welcome_is_counted_at_the_roll_call(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        await chat.say("!here")
        await attend(chat, [], until=opens(StepKind.ROLL))
        await chat.say("hi, here", "bo")
        assert (await during(chat, 16))[0].startswith("2 here")


async def test_a_stopped_class_names_its_minutes_which_hold_only_what_was_taught(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        said = await chat.say("!lesson stop", "teacher")
        text = minutes_file(chat).read_text("utf-8")
        assert minutes_file(chat).name in said
        assert "separates all 8" in text and "spoils a line" not in text


async def test_a_silent_class_is_nudged_once_and_then_waits(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        roll, nudge, pause = await during(chat, 3 * 3600)
        assert "Who is here" in roll and "Anyone there" in nudge and "gone quiet" in pause
        assert "Welcome back" in await chat.say("sorry, I was making tea")
        assert "We have red and blue flowers." in " ".join(await during(chat, 40))


async def test_a_class_that_nobody_returns_to_closes_with_its_minutes(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        assert len(await during(chat, 13 * 3600)) == 2
        assert state_of(chat) is None
        assert minutes_file(chat).exists()


async def test_a_confused_class_gets_a_different_explanation_each_time(home):
    async with class_at(home, StepKind.CHECK) as chat:
        assert "fence" in await chat.say("yes")  # to "Any doubts?"
        assert await chat.say("I'm lost too", "bo") == wording.LOST_HEARD
        await asyncio.sleep(10)
        assert await chat.say("no", "cy") == "Thanks, noted."  # late, to the first asking
        assert "river between two towns. Any doubts left?" in await chat.say("yes")
        await asyncio.sleep(10)
        assert "separates all 8" in await chat.say("huh?")
        await asyncio.sleep(10)
        assert "!ask" in await chat.say("huh?")
        assert "!ask" in await chat.say("!lost", "bo", private=True)
        for name in NAMES:
            await chat.say("ok", name)
        assert "3 with me, thanks. Ask about a flower" in " ".join(await during(chat, 10))
        assert "<ana> huh?" in chat.log()


async def test_lost_in_private_is_anonymous(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        start = len(chat.sent)
        assert (await chat.reply("!lost", "shy", private=True)).audience is Audience.ROOM
        assert public(chat, start) == [
            "Let me put it another way. Picture a fence between two flower beds."
        ]
        await chat.say("!lesson stop", "teacher")
        assert "shy" not in chat.log() + minutes_file(chat).read_text("utf-8")


async def test_a_latecomer_is_caught_up_in_private(home):
    async with class_at(home, StepKind.NUMBER) as chat:
        reply = await chat.reply("!recap", "late")
        assert reply.audience is Audience.PRIVATE
        assert "separates all 8 flowers" in reply.text and "now at: Mails" in reply.text
        assert "spoils a line" not in reply.text
        assert await chat.say("!recap", "late", private=True) == await chat.say("!recap", "late")
        assert chat.env.minutes.of(1).attendance == (*NAMES, "late")


async def test_a_rename_during_a_vote_is_one_person_whose_last_answer_counts(home):
    async with class_at(home, StepKind.CHOICE, ["ana", "bo"]) as chat:
        await chat.say("a")
        await chat.say("B", replace(person("ana"), name="ana_"))
        assert await during(chat, 30) == []
        await chat.say("b", "bo", private=True)
        assert "The answer is (b)" in (await during(chat, 4))[0]
        assert marks(chat, "ana") == [("longer", True, "")]
        assert chat.env.minutes.of(1).attendance == ("ana_", "bo")


async def test_a_split_room_discusses_and_votes_again(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        for name, vote in zip(NAMES, "abc", strict=True):
            await chat.say(vote, name)
        (split,) = await during(chat, 30)
        assert "split" in split and marks(chat, "ana") == []
        await chat.say("b")
        for _ in range(3):
            await chat.say("but look at the axis", "bo")
            assert await during(chat, 20) == []
        assert "2 of 3 got it" in (await during(chat, 10))[0]
        assert [marks(chat, name)[0][1] for name in NAMES] == [True, True, False]


async def test_chatter_stays_chatter_and_votes_cost_no_line(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        for text in ("a lovely plot", "a b c d", "yes", "42"):
            assert await chat.say(text) == ""
            assert f"<ana> {text}\n" in chat.log()
        assert (await chat.reply("!a a b c d")).refused
        assert (await chat.reply("c")).audience is Audience.RECEIPT
        assert chat.prompts[-1][1:] == ("1 answered", False)


async def test_a_stale_button_does_not_vote_on_a_newer_question(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        old, *_, new = [out.reply for out in chat.sent if out.reply.prompt][1:]
        assert new.picture.alt == "Flowers by length and width."
        tap = f"!{new.buttons[1].call}"
        assert (await chat.reply(tap, via=Via.BUTTON, prompt=old.prompt)).refused
        assert not (await chat.reply(tap, "bo", via=Via.BUTTON, prompt=new.prompt)).refused
        await chat.say("!next", "teacher")
        assert (marks(chat, "ana"), marks(chat, "bo")) == ([], [("longer", True, "")])


async def test_hints_come_in_steps_and_private_ones_spoil_nothing(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        assert "bottom axis" in await chat.say("!hint", private=True)
        assert "Right means" in await chat.say("!hint", private=True)
        assert "bottom axis" in await chat.say("!hint", "bo")
        assert "Right means" in await chat.say("!hint", "cy")
        assert "last hint" in await chat.say("!hint", "cy")


async def test_a_task_hands_each_learner_the_lessons_model(home):
    async with class_at(home, StepKind.CHECK) as chat:
        await chat.say("!train 1,cat; 2,cat; 3,dog; 4,dog")
        await attend(chat, [*map(Learner, NAMES)], until=opens(StepKind.TRY))
        assert "red" in await chat.say("!predict 4.5 1")
        assert "red" in await chat.say("!predict 4.5 1", "newcomer", private=True)


async def test_an_exercise_is_checked_on_the_learners_own_copy(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        assert "The slope is still" in await chat.say("!add 6,1")
        assert "lesson's own data" in await chat.say("!add 6")
        assert "That does it" in await chat.say("!add 30 1", "bo")
        assert "That does it" not in await chat.say("!add 6,1", "cy")
        assert "30" not in await chat.say("!points")
        assert "1 person solved it" in await chat.say("!next", "teacher")
        assert [marks(chat, name)[-1][1] for name in NAMES] == [False, True, False]
        await chat.say("!lesson stop", "teacher")
        rooms = chat.env.db.execute("SELECT DISTINCT room FROM models")
        assert [room for (room,) in rooms] == [CLASS.key]


async def test_an_exercise_goes_on_while_someone_tries_and_closes_when_they_stop(home):
    async with class_at(home, StepKind.EXERCISE) as chat:
        await chat.say("!add 30,1")
        for x in (6, 7):
            await chat.say(f"!add {x},1", "bo")
            assert await during(chat, 30) == []
        assert "1 person solved it" in (await during(chat, 25))[0]


@pytest.mark.parametrize(
    ("who", "text", "held"), [("teacher", "One thing…", 200), ("ana", "!help", 60)]
)
async def test_it_waits_for_a_mentor_and_within_reason_for_commands(home, who, text, held):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        waited = 0
        while waited < 200 and not state_of(chat).open_card:
            await chat.say(text, who)
            await asyncio.sleep(5)
            waited += 5
        assert held <= waited <= held + 20
        await asyncio.sleep(20)
        assert any("Who is here" in text for text in public(chat))


async def test_it_lets_a_backlog_of_replies_go_first(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        chat.backlog = lambda room: 30
        assert await during(chat, 40) == []
        chat.backlog = lambda room: 0
        assert len(await during(chat, 3)) == 1


async def test_only_mentors_steer(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        for line in (
            "!next",
            "!lesson stop",
            "!lesson pause",
            "!lesson goto 1",
            "!lesson start demo",
        ):
            assert "Only a mentor" in await chat.say(line)
            assert (await chat.reply("!lesson stop", private=True)).refused
        assert "is running here" in await chat.say("!lesson start demo", "teacher")
        await chat.say("!lesson pause", "teacher")
        await chat.say("hello?")
        assert await during(chat, 1000) == []
        assert "Which flowers are longer?" in await chat.say("!lesson resume", "teacher")
        assert "[2/2 Mails]" in await chat.say("!lesson goto mail", "teacher")
        assert "1 Flowers; 2 Mails" in await chat.say("!lesson goto 3", "teacher")
        assert "has ended" in await chat.say("!lesson stop", "teacher")
        assert await during(chat, 1000) == []


async def test_the_next_class_opens_with_what_was_missed_and_open_doubts(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        await attend(chat, [Learner(name, right=False) for name in NAMES])
        chat.env.minutes.open_doubts = lambda *_: [Quotation("", 0, "why a curve?")]
        await chat.say("!lesson start demo", "teacher")
        await attend(chat, [Learner("ana")], until=opens(StepKind.RECALL))
        opening = public(chat)[-1]
        assert "Which flowers are longer? The answer is" in opening and "why a curve?" in opening


async def test_minutes_are_rebuilt_without_someone_who_was_erased(home):
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        await attend(chat, [Learner("<b>[x](y)"), Learner("gone", right=False)])
        assert r"\<b\>\[x\](y), gone" in minutes_file(chat).read_text("utf-8")
        for table in ("attendance", "answers"):
            chat.env.db.execute(f"DELETE FROM {table} WHERE person = 'test/gone'")
        await chat.env.minutes.rewrite(CLASS, 0)
        text = minutes_file(chat).read_text("utf-8")
        assert "gone" not in text and "Most-missed" not in text
