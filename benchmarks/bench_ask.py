"""`!ask` over IRC, in a bot that has just started. No question is asked twice in one start.

The model is on disk, and so are the notes' vectors, as after any earlier start. The slowest answers
are those whose note comes with a plot, such as a loss surface.
"""

import asyncio
import statistics

from benchmarks.measure import Row, timed
from benchmarks.rigs import at_rest, scratch
from bot.app import WARM_UP_AFTER_SECONDS
from tests.support import shell
from tests.support.irc import bot_process, ngircd

QUESTIONS = [
    "my cost goes up and down, what is wrong?",
    "why do we use log loss and not squared error?",
    "what does the bias term do",
    "how can I tell that my model overfits?",
    "precision or recall, which one matters?",
    "how do I choose k?",
    "do I have to scale my features",
    "what is a gradient, in plain words?",
    "why keep a test set",
    "how does one vs all work?",
    "what does R squared tell me?",
    "how do I centre a div in CSS?",
]


async def rows():
    with scratch() as folder:
        shell.say(folder, f"!ask {QUESTIONS[0]}")  # fetches the model, if this machine lacks it
        async with ngircd(folder) as server:
            ana = await server.client("ana", "#class")
            for how, config in (("the model", ""), ("keywords only", "[ask]\nembeddings = false")):
                async with bot_process(folder / how, server, config=config) as bot:
                    await ana.meet()
                    await asyncio.sleep(WARM_UP_AFTER_SECONDS)
                    await at_rest(bot.process.pid)
                    first, *later = [await timed(ana.ask, f"!ask {each}") for each in QUESTIONS]
                    if "keywords alone" in bot.output:
                        raise RuntimeError(bot.output)
                await ana.expect(r"^:mentor!\S+ QUIT")
                yield Row(f"`!ask`, {how}: the first question", first)
                yield Row(f"`!ask`, {how}: the median after that", statistics.median(later))
                yield Row(f"`!ask`, {how}: the slowest after that", max(later))
