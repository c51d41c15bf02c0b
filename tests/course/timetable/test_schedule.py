"""`!schedule`, on a clock that is set by hand and then runs fast."""

import asyncio
from contextlib import asynccontextmanager
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.course.store import classes
from bot.text import plain
from tests.support.chat import CLASS, chatting
from tests.support.learner import Learner, attend

pytestmark = pytest.mark.looptime
BERLIN = ZoneInfo("Europe/Berlin")


class Term:
    offset = 0.0

    def now(self):
        return self.offset + asyncio.get_running_loop().time()

    def set(self, moment):
        moment = datetime.fromisoformat(moment)
        self.offset += moment.replace(tzinfo=moment.tzinfo or BERLIN).timestamp() - self.now()

    async def jump(self, moment, minutes=1):
        """Set the clock and let it run. Gives what the bot says meanwhile."""
        start = len(self.chat.sent)
        self.set(moment)
        await asyncio.sleep(60 * minutes)
        return "\n".join(plain(out.reply.text) for out in self.chat.sent[start:])

    async def plan(self, text=""):
        return await self.chat.say(f"!schedule {text}", "teacher")

    async def hold(self, moment):
        """Run up to a class from a minute before it, and end it."""
        await self.jump(moment, 2)
        await self.chat.say("!lesson stop", "teacher")

    def held(self):
        return [
            f"{each.lesson} {datetime.fromtimestamp(each.at, BERLIN):%m-%d %H:%M %Z}"
            for each in classes.lessons_in(self.chat.env.db, CLASS)
        ]


@asynccontextmanager
async def term_at(home, moment="2027-01-02 10:00", zone=BERLIN.key):
    term = Term()
    term.set(moment)
    async with chatting(home, now=term.now, timezone=zone) as term.chat:
        yield term


async def test_one_reminder_and_one_start_across_restarts(home):
    async with term_at(home) as term:
        assert "Lesson two on Sat 9 Jan 2027, 18:00 CET" in await term.plan("two 2027-01-09 18:00")
        assert not await term.jump("2027-01-09 17:20", 9)
        assert (await term.jump("2027-01-09 17:29", 10)).count("starts here in 30 minutes") == 1
    async with term_at(home, "2027-01-09 17:40") as term:
        assert not await term.jump("2027-01-09 17:40", 19)
        assert "Welcome" in await term.jump("2027-01-09 17:59", 1.1)
        await term.chat.say("!lesson stop", "teacher")
    async with term_at(home, "2027-01-09 18:00:30") as term:
        assert not await term.jump("2027-01-09 17:20", 45)
        assert term.held() == ["two 01-09 18:00 CET"]
        assert "No class" in await term.plan()


async def test_the_course_keeps_its_hour_across_daylight_saving_and_then_ends(home):
    async with term_at(home, "2027-03-15 10:00") as term:
        assert "every Friday at 18:00 (2 more lessons)" in await term.plan("weekly friday 6pm")
        for day in ("03-19", "03-26", "04-02", "04-09"):
            await term.hold(f"2027-{day} 17:59")
        hours = ["one 03-19 18:00 CET", "two 03-26 18:00 CET", "three 04-02 18:00 CEST"]
        assert term.held() == hours
        assert "No class" in await term.plan()


async def test_a_skipped_hour_moves_on_for_that_week_only(home):
    async with term_at(home, "2027-03-15 10:00") as term:
        await term.plan("course sunday 02:30")
        for moment in ("03-21 02:29", "03-28 03:29", "04-04 02:29"):
            await term.hold(f"2027-{moment}")
        hours = ["one 03-21 02:30 CET", "two 03-28 03:30 CEST", "three 04-04 02:30 CEST"]
        assert term.held() == hours


async def test_a_doubled_hour_has_one_class(home):
    async with term_at(home, "2027-10-25 10:00") as term:
        await term.plan("every sunday 02:30")
        await term.hold("2027-10-31 02:29+02:00")
        assert not await term.jump("2027-10-31 02:35+02:00", 70)
        assert term.held() == ["one 10-31 02:30 CEST"]


async def test_a_class_missed_while_down_is_reported_once_and_not_skipped(home):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
        await term.plan("three monday 18:00")
    async with term_at(home, "2027-01-15 18:10") as term:
        said = await term.jump("2027-01-15 18:10", 5)
        assert said.count("was missed") == 2 and "goes on with it on Fri 22 Jan" in said
        assert not term.held()
    async with term_at(home, "2027-01-15 18:20") as term:
        assert not await term.jump("2027-01-15 18:20")
        await term.hold("2027-01-22 17:59")
        assert term.held() == ["one 01-22 18:00 CET"]


@pytest.mark.parametrize(("back", "said"), [("18:01", "Welcome"), ("18:05", "was missed")])
async def test_nothing_happens_while_disconnected(home, back, said):
    async with term_at(home) as term:
        await term.plan("one today 18:00")
        term.chat.reaches = lambda room: False
        assert not await term.jump("2027-01-02 17:25", 35.5)
        term.chat.reaches = lambda room: True
        assert said in await term.jump(f"2027-01-02 {back}")
        assert bool(term.held()) == (said == "Welcome")


async def test_a_clock_that_ran_a_year_ahead_does_not_lose_the_course(home):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
        assert "was missed" in await term.jump("2028-01-02 10:00")
        await term.jump("2027-01-02 11:00")
        await term.hold("2027-01-08 17:59")
        assert not await term.jump("2027-01-08 17:20", 45)
        assert term.held() == ["one 01-08 18:00 CET"]


async def test_the_course_follows_a_change_of_zone(home):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
    async with term_at(home, zone="Europe/London") as term:
        await term.hold("2027-01-08 17:59")
        await term.hold("2027-01-08 18:59")
        assert term.held() == ["one 01-08 19:00 CET"]


async def test_a_lesson_given_by_hand_is_not_repeated_but_a_mere_look_does_not_count(home):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
        await term.chat.say("!lesson start one", "teacher")
        await term.chat.say("!lesson stop", "teacher")
        assert "Lesson one on Fri 8 Jan" in await term.plan()
        await term.chat.say("!lesson start one", "teacher")
        await attend(term.chat, [Learner("ana")])
        assert "Lesson two on Fri 8 Jan" in await term.plan()
        assert "Lesson two on Fri 15 Jan" in await term.plan("skip")
        assert not await term.jump("2027-01-08 17:25", 40)


async def test_a_running_class_is_not_interrupted(home):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
        await term.jump("2027-01-08 17:59", 0.5)
        await term.chat.say("!lesson start three", "teacher")
        assert "could not start Lesson one" in await term.jump("2027-01-08 17:59:40", 0.7)
        assert "Lesson one on Fri 15 Jan" in await term.plan()


async def test_who_may_change_what(home):
    async with term_at(home) as term:
        chat = term.chat
        await term.plan("Lesson two tomorrow 18:30")
        for line in ("one friday 6pm", "cancel 1", "skip"):
            assert "Only a mentor" in await chat.say(f"!schedule {line}")
            assert "channel" in await chat.say(f"!schedule {line}", private=True)
        assert "1. Lesson two on Sun 3 Jan 2027, 18:30 CET" in await chat.say("!schedule")
        assert "in #class" in await chat.say("!schedule", private=True)
        await term.plan("friday 18:00")
        assert "Which one" in await term.plan("cancel")
        assert "Cancelled: Lesson two" in await term.plan("cancel 1")
        assert "Cancelled: Lesson one" in await term.plan("cancel")
        assert not await term.jump("2027-01-03 17:55", 40)


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ("one 2026-12-01 18:00", "Tue 1 Dec 2026, 18:00 CET, which has passed"),
        ("one 01/02 18:00", "2 January or 1 February"),
        ("one 2037-01-01 18:00", "at most 730 days"),
        ("threee monday 18:00", "Did you mean three"),
        ("one monday 6pm EST", '"est"'),
        ("one 22 jan 18:10", "clashes"),
        ("weekly monday 18:00", "already"),
    ],
)
async def test_a_bad_plan_changes_nothing(home, plan, reason):
    async with term_at(home) as term:
        await term.plan("weekly friday 18:00")
        before = await term.plan()
        assert reason in await term.plan(plan)
        assert await term.plan() == before
