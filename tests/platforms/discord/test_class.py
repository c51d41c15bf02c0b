"""The logistic lesson, taken with buttons and forms alone, on a fast clock."""

import asyncio
import re

from bot.config import SHIPPED_LESSONS
from tests.support.discord import bot_process, stand_in
from tests.support.discord.people import buttons
from tests.support.discord.world import EPHEMERAL

LESSON = "logistic"


def solutions():
    """The command that solves each exercise, in order."""
    text = (SHIPPED_LESSONS / f"{LESSON}.md").read_text("utf-8")
    return re.findall(r"^solution: (.+)", text, re.M)


def is_activity(message):
    return any(button["style"] == 1 for button in buttons(message).values())


def is_open(message):
    return not any(button["disabled"] for button in buttons(message).values())


async def take_part(learner, activity, solution):
    """Tap the first button. A form gets the solution, or the activity's example, or a half."""
    label = next(iter(buttons(activity)))
    if label != "Answer" and not label.startswith("Try "):
        return learner.press(activity, label)
    example = label != "Answer" and re.search(r"`!\w+ ([^`]+)`", activity["content"])
    return await learner.fill_in(activity, label, solution or (example[1] if example else "0.5"))


async def test_a_class_from_start_to_finish(tmp_path):
    fast = {"config": "[course]\nwords_per_minute = 5000", "env": {"SPEED": "20"}}
    async with stand_in() as world, bot_process(tmp_path, world, probes=False, **fast) as bot:
        channel, teacher = world.channel, world.server.join("teacher", "Mentor")
        learners = [world.server.join(name) for name in ("ana", "bo", "cy")]
        teacher.slash(channel, "lesson", action=f"start {LESSON}")
        activities, taps, unsolved = [], [], solutions()

        def news():
            fresh = (m for m in channel.said() if is_activity(m) and m not in activities)
            ended = list(tmp_path.glob("logs/**/*minutes*")) and "minutes" in last_words()
            return next(fresh, None) or ended

        def last_words():
            return channel.said()[-1]["content"].lower()

        while (activity := await world.until(news)) is not True:
            activities.append(activity)
            solution = unsolved.pop(0) if "Exercise:" in activity["content"] else None
            if is_open(activity):
                taking = (take_part(each, activity, solution) for each in learners)
                taps += await asyncio.gather(*taking)
        await world.until(lambda: not any(map(is_open, activities)))
        score = await learners[0].slash(channel, "score").answer()
        log = bot.log(channel)
        assert world.faults == []
        assert "Traceback" not in bot.output

    assert len(activities) >= 12
    exercises = [each["content"] for each in activities if "Exercise:" in each["content"]]
    assert len(exercises) >= 3 and all(each.endswith("-# 3 done") for each in exercises)
    assert all(tap.response for tap in taps)
    assert re.search(r"You have \d+ of [1-9]", score["content"]) and score["flags"] == EPHEMERAL
    assert any(re.search(r"\n-# .*3", each["content"]) for each in activities)
    hidden = [each["content"] for each in channel.messages if each["flags"] & EPHEMERAL]
    assert any("Got it" in each for each in hidden)
    assert not re.search(r": (Got it|You have \d+ of)|<(ana|bo|cy)> !a ", log)
    assert "<cy> (answered)" in log
    assert sum(bool(each["attachments"]) for each in channel.said()) >= 3
    assert "leave out a step" not in log
