"""The reference class, taken with buttons and forms alone, on a fast clock."""

import asyncio
import re

from tests.support.discord import bot_process, stand_in
from tests.support.discord.people import buttons
from tests.support.discord.world import EPHEMERAL

LESSON = "logistic"


def is_activity(message):
    return any(button["style"] == 1 for button in buttons(message).values())


def is_open(message):
    return not any(button["disabled"] for button in buttons(message).values())


async def take_part(learner, activity):
    """Tap the first button. A form gets the activity's own example, or else a half."""
    label = next(iter(buttons(activity)))
    if label != "Answer" and not label.startswith("Try "):
        return learner.press(activity, label)
    example = re.search(rf"`!{label.split()[-1]} ([^`]+)`", activity["content"])
    return await learner.fill_in(activity, label, example[1] if example else "0.5")


async def test_a_class_from_start_to_finish(tmp_path):
    fast = {"config": "[course]\nwords_per_minute = 5000", "env": {"SPEED": "20"}}
    async with stand_in() as world, bot_process(tmp_path, world, probes=False, **fast) as bot:
        channel, teacher = world.channel, world.server.join("teacher", "Mentor")
        learners = [world.server.join(name) for name in ("ana", "bo", "cy")]
        teacher.slash(channel, "lesson", action=f"start {LESSON}")
        activities, taps = [], []

        def news():
            fresh = (m for m in channel.said() if is_activity(m) and m not in activities)
            ended = list(tmp_path.glob("logs/**/*minutes*")) and "minutes" in last_words()
            return next(fresh, None) or ended

        def last_words():
            return channel.said()[-1]["content"].lower()

        while (activity := await world.until(news)) is not True:
            activities.append(activity)
            if is_open(activity):
                taps += await asyncio.gather(*(take_part(each, activity) for each in learners))
            if "Exercise:" in activity["content"]:  # these learners never solve one
                await taps[-1].answer()
                teacher.slash(channel, "next")
        await world.until(lambda: not any(map(is_open, activities)))
        score = await learners[0].slash(channel, "score").answer()
        log = bot.log(channel)
        assert world.faults == []
        assert "Traceback" not in bot.output

    assert len(activities) >= 12
    assert all(tap.response for tap in taps)
    assert re.search(r"You have \d+ of [1-9]", score["content"]) and score["flags"] == EPHEMERAL
    assert any(re.search(r"\n-# .*3", each["content"]) for each in activities)
    hidden = [each["content"] for each in channel.messages if each["flags"] & EPHEMERAL]
    assert any("Got it" in each for each in hidden)
    assert not re.search(r": (Got it|You have \d+ of)|<(ana|bo|cy)> !a ", log)
    assert "<cy> (answered)" in log
    assert sum(bool(each["attachments"]) for each in channel.said()) >= 3
    assert "leave out a step" not in log
