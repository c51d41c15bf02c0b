"""A class outlives restarts, lost connections, edits and a full disk."""

import asyncio
import sqlite3

import pytest

from bot.course.engine.lesson import StepKind
from bot.course.store import classes
from bot.errors import UserError
from tests.course.classroom.dialogue import NAMES, class_at, during, marks, opens, public
from tests.support.chat import EPOCH, chatting
from tests.support.learner import Learner, attend, state_of

pytestmark = pytest.mark.looptime
FAREWELL = 13  # the last step, which ends the class as it is said
ALL_RIGHT = [("longer", True, ""), ("break-it", True, ""), ("value", True, "")]


async def test_a_kill_and_restart_at_every_step_and_after_every_answer(home):
    learners, steps = [Learner("ana"), Learner("bo")], set()

    def place(state):
        return (
            state.step,
            state.phase,
            sum(bool(attendee.vote) for attendee in state.attendees.values()),
        )

    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        state = state_of(chat)
    while state and state.step < FAREWELL:
        async with chatting(home) as chat:
            await asyncio.sleep(0.1)
            resumed = state_of(chat)
            assert (place(resumed), resumed.card) == (place(state), state.card)
            if card := state.open_card:
                assert card.text in chat.sent[-1].reply.text
                assert bool(chat.sent[-1].reply.picture) == card.picture
            steps.add(state.step)
            waiting = [each for each in learners if each.done != (state.opened, state.round)]
            if state.open_card and waiting:
                await waiting[0].take_turn(chat)
                state = state_of(chat)
            else:
                state = await attend(
                    chat, [], until=lambda now, was=state: place(now) != place(was)
                )
            results = [marks(chat, each.name) for each in learners]
    assert results == [ALL_RIGHT, ALL_RIGHT]
    assert steps == set(range(FAREWELL)) - {2}  # a first class has nothing to recall


async def test_what_was_saved_but_never_sent_is_said_after_a_restart(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        chat.deliver = lambda outgoing: asyncio.get_running_loop().create_future()
        for name in NAMES:
            await chat.say("b", name)
        await asyncio.sleep(600)
    async with chatting(home) as chat:
        assert "3 of 3 got it" in " ".join(await during(chat, 3))
        assert marks(chat, "ana") == ALL_RIGHT[:1]


async def test_a_lost_connection_keeps_the_question_and_its_votes(home):
    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("b")
        chat.reaches = lambda room: False
        assert await during(chat, 1000) == []
        chat.reaches = lambda room: True
        assert "Which flowers are longer?" in (await during(chat, 3))[0]
        assert "The answer is (b)" in (await during(chat, 100))[0]
        assert marks(chat, "ana") == ALL_RIGHT[:1]


@pytest.mark.parametrize("edit", [None, "no lesson at all"])
async def test_a_lesson_that_is_edited_or_removed_under_a_paused_class(home, edit):
    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("!lesson pause", "teacher")
    file = home / "lessons" / "demo.md"
    file.write_text(edit) if edit else file.unlink()
    async with chatting(home) as chat:
        assert await during(chat, 100) == []
        await chat.say("!lesson resume", "teacher")
        await attend(chat, [*map(Learner, NAMES)])
        assert marks(chat, "cy") == ALL_RIGHT
        assert (await chat.reply("!lesson start demo", "teacher")).refused


async def test_a_step_that_fails_is_left_out_with_its_line(home):
    file = home / "lessons" / "demo.md"
    file.write_text(file.read_text("utf-8").replace("We have red", "{{1/0}} red"), "utf-8")
    async with class_at(home, StepKind.CHOICE) as chat:
        assert any("demo.md:13:" in said for said in public(chat))


async def test_a_class_waits_out_a_full_disk(home, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    async with class_at(home, StepKind.CHOICE) as chat:
        await chat.say("b")
        with monkeypatch.context() as patch:
            patch.setattr(classes, "save", full)
            assert "could not save" in await chat.say("b", "bo")
            assert await during(chat, 300) == []
        await attend(chat, [*map(Learner, NAMES)])
        assert marks(chat, "ana") == ALL_RIGHT


@pytest.mark.parametrize("jump", [-86400, 86400])
async def test_a_jump_of_the_clock_does_not_stall_the_class(home, jump):
    loop, offset = asyncio.get_running_loop(), 0
    async with chatting(home, now=lambda: EPOCH + loop.time() + offset) as chat:
        await chat.say("!lesson start demo", "teacher")
        learners = [Learner("ana")]
        await attend(chat, learners, until=opens(StepKind.CHOICE))
        await learners[0].take_turn(chat)
        offset = jump
        await attend(chat, learners)
        assert marks(chat, "ana") == ALL_RIGHT


async def test_a_worker_that_dies_under_a_step_costs_the_class_nothing(home):
    async with class_at(home, StepKind.GUESS) as chat:
        workers = chat.env.workers

        async def die_once(*_, **__):
            del workers.run
            raise UserError("My calculator crashed on that one.")

        workers.run = die_once
        assert "It gets 8 of 8." in await chat.say("!next", "teacher")
