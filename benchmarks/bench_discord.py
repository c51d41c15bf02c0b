"""`!train` through Discord: the bot as its own process, against the stand-in on loopback."""

import asyncio
import io
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path

import numpy as np

from benchmarks.measure import Row, race
from tests.support.discord import bot_process, stand_in

CLASS = 30


def table(rows, features, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    return np.column_stack([(rng.normal(size=(rows, features)) + y[:, None]).round(3), y])


def points(seed):
    return "; ".join(f"{a},{b},{label:.0f}" for a, b, label in table(30, 2, seed))


def csv(seed):
    file, header = io.BytesIO(), ",".join([*"abcdefghij", "label"])
    np.savetxt(file, table(50_000, 10, seed), "%g", ",", header=header, comments="")
    return file.getvalue()


def plotted(message):
    if not message["attachments"]:
        raise RuntimeError(f"The bot answered without a plot: {message['content']}")


async def rows() -> AsyncIterator[Row]:
    with tempfile.TemporaryDirectory() as home:
        async with stand_in() as world, bot_process(Path(home), world, probes=False):
            channel = world.channel
            people = [world.server.join(f"learner{n}") for n in range(CLASS)]

            async def small(text):
                plotted(await people[0].ask(channel, f"!train {text}"))

            async def large(data):
                plotted(await people[0].ask(channel, "!train", files={"large.csv": data}))

            (taken,) = await race(small, prepare=points)
            yield Row("`!train`, 30 points, until the plot is posted", taken)
            (taken,) = await race(large, prepare=csv, rounds=5)
            yield Row("`!train`, an attached CSV of 50,000 × 10, likewise", taken)

            option = world.commands["train"]["options"][0]["name"]
            given = [{option: points(seed)} for seed in np.random.SeedSequence().spawn(CLASS)]
            start = time.perf_counter()
            asked = [p.slash(channel, "train", **g) for p, g in zip(people, given, strict=True)]
            await world.until(lambda: all(each.delay for each in asked))
            slowest = max(each.delay for each in asked)
            yield Row(f"{CLASS} `/train` at once, the last acknowledgement", slowest, limit=3)
            if slowest <= 3:  # else Discord has withdrawn the interaction
                for answer in await asyncio.gather(*(each.answer() for each in asked)):
                    plotted(answer)
                yield Row("The same, until the last plot is posted", time.perf_counter() - start)
