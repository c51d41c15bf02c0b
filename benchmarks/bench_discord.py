"""`!train` through Discord: the bot as its own process, against the stand-in on loopback."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial

from benchmarks.inputs import classes_csv, typed_points
from benchmarks.measure import Row, race
from benchmarks.rigs import at_rest, scratch
from tests.support.discord import bot_process, stand_in

CLASS = 30


def csv(seed):
    return classes_csv(50_000, seed, features=10).encode()


def plotted(message):
    if not message["attachments"]:
        raise RuntimeError(f"The bot answered without a plot: {message['content']}")


async def rows() -> AsyncIterator[Row]:
    with scratch() as home:
        async with stand_in() as world, bot_process(home, world, probes=False) as bot:
            await at_rest(bot.process.pid)
            channel = world.channel
            people = [world.server.join(f"learner{n}") for n in range(CLASS)]

            async def small(text):
                plotted(await people[0].ask(channel, f"!train {text}"))

            async def large(data):
                plotted(await people[0].ask(channel, "!train", files={"large.csv": data}))

            (taken,) = await race(small, prepare=partial(typed_points, 30))
            yield Row("`!train`, 30 points, until the plot is posted", taken)
            (taken,) = await race(large, prepare=csv, rounds=3)
            yield Row("`!train`, an attached CSV of 50,000 × 10, likewise", taken)

            option = world.commands["train"]["options"][0]["name"]
            given = [{option: typed_points(30)} for _ in people]
            start = time.perf_counter()
            asked = [p.slash(channel, "train", **g) for p, g in zip(people, given, strict=True)]
            await world.until(lambda: all(each.delay for each in asked))
            slowest = max(each.delay for each in asked)
            yield Row(f"{CLASS} `/train` at once, the last acknowledgement", slowest, limit=3)
            if slowest <= 3:  # else Discord has withdrawn the interaction
                for answer in await asyncio.gather(*(each.answer() for each in asked)):
                    plotted(answer)
                yield Row("The same, until the last plot is posted", time.perf_counter() - start)
