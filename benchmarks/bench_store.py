"""A store of ten years against one of a year, interleaved. A ratio of 1.0× is no slower.

A year is one group of 30 learners with 50 classes, each of 600 lines (40 with plots), 12 questions
and 4 doubts. So ten are 300,000 lines and 180,000 answers, all in the room that is timed.
In both stores the speaker has the same 1,000 lines and 600 answers, so only the size differs.
Erasing someone also rewrites the search index, which grows with the store.
"""

import asyncio
import statistics
import time
from contextlib import asynccontextmanager, closing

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

YEARS, SHOWN, STARTS = 10, 5, 7
FEWEST, MOST, SECONDS = 5, 41, 1.0  # rounds of one deed, and the time after which fewer will do
YEAR = "one year"


async def start_up(server, ana, home):
    start = time.perf_counter()
    async with bot_process(home, server, name=CLASS.network):
        await ana.meet()
        await ana.ask("!sigmoid 0.3")
        seconds = time.perf_counter() - start
    await ana.expect(r"^:mentor!\S+ QUIT")
    return seconds


@asynccontextmanager
async def undone(home, pool):
    """The bot in a transaction that is never committed, so each start finds the same store."""
    async with chatting(home, pool, time.time) as chat:
        await asyncio.sleep(0)  # the services start
        chat.hub.db.execute("BEGIN")
        yield chat


async def once(home, pool, steps, work):
    async with undone(home, pool) as chat:
        for line in ("hello", *steps):  # as in a running bot, the newest pages have been read
            await chat.replies(line, "teacher")
        return await timed(work, chat)


async def medians(homes, pool, steps, work):
    """The stores take turns to go first."""
    times, end = {home: [] for home in homes}, time.monotonic() + SECONDS
    for turn in range(MOST):
        if turn >= FEWEST and time.monotonic() > end:
            break
        for home in homes[:: -1 if turn % 2 else 1]:
            times[home].append(await once(home, pool, steps, work))
    return [*map(statistics.median, times.values())]


def sending(line):
    return lambda chat: chat.replies(line, "teacher")


def deeds():
    """Each one's name, preparing steps and timed work."""
    for command in commands.load().values():
        *before, last = cases.examples(command)[0].steps
        yield f"`{last.line}`", [step.line for step in before], sending(last.line)
    yield "A question in private", (), lambda chat: chat.replies("what is a GAN?", private=True)
    yield "Sending `!train flowers`, then editing it", (), _edit


async def _edit(chat):
    for edited in (False, True):
        await chat.replies("!train flowers", ref="1", edited=edited)


async def erasing(home, pool):
    """For good, as the scrubbing of the files cannot be done within a transaction.

    With it comes the time that SQLite takes to get one line's words out of its search index.
    """
    async with chatting(home, pool, time.time) as chat:
        times = []
        for learner in range(1, 1 + FEWEST):
            await chat.replies("!forgetme", f"y1n{learner}")
            times.append(await timed(chat.replies, "!forgetme yes", f"y1n{learner}"))
        chat.hub.db.execute("DELETE FROM lines WHERE id = 1")
        merging = "INSERT INTO search (search) VALUES ('optimize')"
        return statistics.median(times), await timed(chat.hub.db.execute, merging)


async def rows():
    with scratch() as folder:
        old, year, empty = folder / "old", folder / "year", folder / "empty"
        for home, years in ((old, YEARS), (year, 1)):
            with closing(database.connect(Home(home, home).database)) as db:
                write_years(db, years, time.time())
        async with ngircd(folder) as server:
            ana = await server.client("ana", CLASS.name)
            starts = [[await start_up(server, ana, h) for h in (old, empty)] for _ in range(STARTS)]
        ten, none = map(statistics.median, zip(*starts, strict=True))
        yield Row("Start to first answer", ten, none, "an empty store")
        async with warm_workers() as pool:
            times = {name: await medians((old, year), pool, *deed) for name, *deed in deeds()}
            totals = map(sum, zip(*times.values(), strict=True))
            yield Row(
                f"Every command, a private question and an edit: {len(times)} deeds", *totals, YEAR
            )
            for name in sorted(times, key=lambda name: times[name][1] / times[name][0])[:SHOWN]:
                yield Row(f"Among the {SHOWN} lowest ratios: {name}", *times[name], YEAR)
            for line in ("`!mydata`", "`!review`"):
                yield Row(f"{line}, which reads a year of the speaker's own rows", times[line][1])
            summing = await once(old, pool, (), lambda chat: report.of(chat.hub, CLASS))
            yield Row("The mentor's report, which sums up all ten years", summing)
            erased, floor = zip(*[await erasing(home, pool) for home in (old, year)], strict=True)
            yield Row("`!forgetme yes`, from a learner of the last year", *erased, YEAR)
            yield Row("Its floor: one statement that purges the search index", *floor, YEAR)
