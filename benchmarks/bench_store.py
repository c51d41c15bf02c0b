"""A store of ten years against an empty one, interleaved. A ratio of 1.0× is no slower.

A year is one group of 30 learners with 50 classes, each of 600 lines (40 with plots), 12 questions
and 4 doubts. So ten are 300,000 lines and 180,000 answers, all in the room that is timed.
The speaker has about 1,000 lines and 600 answers of their own, which `!mydata` has to read.
"""

import asyncio
import statistics
import time
from collections import defaultdict
from contextlib import closing

from benchmarks import cases
from benchmarks.history import write_years
from benchmarks.measure import Row, timed
from benchmarks.rigs import scratch, warm_workers
from bot import commands
from bot.config import Home
from bot.services import report
from bot.store import database
from tests.support.chat import CLASS, chatting
from tests.support.irc import bot_process, ngircd

YEARS, ROUNDS, SHOWN = 10, 3, 5
EMPTY = "an empty store"


async def start_up(server, ana, home):
    start = time.perf_counter()
    async with bot_process(home, server, name=CLASS.network):
        await ana.meet()
        await ana.ask("!sigmoid 0.3")
        seconds = time.perf_counter() - start
    await ana.expect(r"^:mentor!\S+ QUIT")
    return seconds


async def once(home, pool, steps, work):
    """Time something in a transaction that is never committed, so each finds the same store."""
    async with chatting(home, pool, time.time) as chat:
        await asyncio.sleep(0)  # the services start
        chat.hub.db.execute("BEGIN")
        for step in steps:
            await chat.replies(step.line, "teacher")
        return await timed(work, chat)


def deeds():
    """Each one's name, preparing steps and timed work."""
    for command in commands.load().values():
        *before, last = cases.examples(command)[0].steps
        yield f"`{last.line}`", before, lambda chat, last=last: chat.replies(last.line, "teacher")
    yield "A question in private", (), lambda chat: chat.replies("what is a GAN?", private=True)
    yield "Sending `!train flowers`, then editing it", (), _edit


async def _edit(chat):
    for edited in (False, True):
        await chat.replies("!train flowers", ref="1", edited=edited)


async def rows():
    with scratch() as folder:
        homes = folder / "old", folder / "new"
        with closing(database.connect(Home(homes[0], homes[0]).database)) as db:
            write_years(db, YEARS, time.time())
        async with ngircd(folder) as server:
            ana = await server.client("ana", CLASS.name)
            starts = [[await start_up(server, ana, home) for home in homes] for _ in range(ROUNDS)]
        yield Row(
            "Start to first answer", *map(statistics.median, zip(*starts, strict=True)), EMPTY
        )
        times = defaultdict(list)
        async with warm_workers() as pool:
            for name, steps, work in deeds():
                for _ in range(ROUNDS):
                    times[name].append([await once(home, pool, steps, work) for home in homes])
            summing = await once(homes[0], pool, (), lambda chat: report.of(chat.hub, CLASS))
    yield Row("The mentor's report, which sums up all ten years", summing)
    medians = {
        name: [*map(statistics.median, zip(*pairs, strict=True))] for name, pairs in times.items()
    }
    yield Row(
        f"Every command, a private question and an edit: {len(medians)} deeds in all",
        *map(sum, zip(*medians.values(), strict=True)),
        EMPTY,
    )
    for name in sorted(medians, key=lambda name: medians[name][1] - medians[name][0])[:SHOWN]:
        yield Row(f"Among the {SHOWN} that lose most: {name}", *medians[name], EMPTY)
