"""`mentorbot run` on ngIRCd, unthrottled: 200 rooms, 5,000 connected learners, 20 classes running.

The `!ask` model is loaded. Of each 1,000 messages, 20 are `!train` on new points, 50 `!sigmoid`,
2 `!ask` and the rest talk and votes. Memory is that of the bot and all its child processes. PSS
counts a shared page once, and is what the machine needs; summed RSS counts it in each process.
Growth is in RSS, as PSS also moves when other programs load the same libraries. A worker keeps the
room that its largest picture needed, so both first run every example of the commands that draw.
The timed `!sigmoid` and the GIFs come from a second server, while the crowd talks on: with 5,000
connections, ngIRCd itself is slower to answer a PING than the bot is to answer a command.
"""

import asyncio
import itertools
import random
import sqlite3
import statistics
import time
from contextlib import closing

from benchmarks.bench_ask import QUESTIONS
from benchmarks.inputs import sigmoid, talk, typed_points
from benchmarks.measure import Row, timed
from benchmarks.rigs import at_rest, cpu_seconds, scratch, tree
from bot import commands
from bot.config import Home
from bot.services.classroom.bench import GROUPS
from tests.support.irc import UNTHROTTLED, bot_process, ngircd, until

ROOMS = [f"#room{n}" for n in range(200)]
CLASSES = ROOMS[:20]
SIDE_ROOMS = [f"#side{n}" for n in range(7)]
LEARNERS, BATCH, PLOTS_IN_BATCH = 5000, 1000, 20
WARM_BATCHES, BATCHES, PROBES = 10, 100, 1000
PROBE_SECONDS = 30  # learners who stay silent for much longer are dropped by the server


class Crowd:
    """The learners, who speak in turn and read nothing, and the bot's own count of their lines."""

    def __init__(self, learners, db):
        self._turns, self._db = itertools.cycle(learners), db

    def number(self, query, *values):
        return self._db.execute(query, values).fetchall()[0][0]

    def chat(self):
        learner, room = next(self._turns)
        votes = room in CLASSES and random.random() < 0.3
        learner.say(random.choice(["!here", "a", "b", "yes"]) if votes else talk(), room)

    async def batch(self):
        last = self.number("SELECT max(id) FROM lines")
        lines = [f"!train {typed_points()}" for _ in range(PLOTS_IN_BATCH)]
        lines += [f"!ask {question}" for question in random.sample(QUESTIONS, 2)]
        lines += [sigmoid() for _ in range(50)]
        lines += [None] * (BATCH - len(lines))
        for line in random.sample(lines, BATCH):
            if line:
                learner, room = next(self._turns)
                learner.say(line, room)
            else:
                self.chat()
        new = "SELECT count(*) FROM lines WHERE id > ? AND "
        plots = new + "picture != '' AND recipient != '' AND text LIKE '% of 20 right%'"
        await until(lambda: self.number(plots, last) >= PLOTS_IN_BATCH)
        await until(lambda: self.number(new + "kind = 'message'", last) >= BATCH)


async def connect(server):
    async def some(numbers):
        found = []
        for n in numbers:
            room = ROOMS[n % len(ROOMS)]
            learner = await server.client(f"learner{n}", room, user=f"u{n}")
            learner.deafen()
            found.append((learner, room))
        return found

    groups = await asyncio.gather(*(some(range(first, LEARNERS, 8)) for first in range(8)))
    return [*itertools.chain(*groups)]


def megabytes(pid):
    """PSS and RSS."""
    sizes = [process.memory_full_info() for process in tree(pid)]
    return sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6


async def tour(server):
    """Two people send each line at once, so that each worker gets it."""
    visitors = [(await server.client(f"visitor{n}", SIDE_ROOMS[n]), SIDE_ROOMS[n]) for n in (0, 1)]
    drawing = (each for each in commands.load().values() if each.group in GROUPS)
    for example in (example for command in drawing for example in command.examples):
        for line in (*example.given, example.line):
            await asyncio.gather(*(client.ask(line, room) for client, room in visitors))
    for client, _ in visitors:
        client.close()


async def under_pressure(server, crowd, pid):
    async def keep_busy(client, room):
        while True:
            await client.ask(f"!animate {typed_points()}", room)

    prober = await server.client("prober", SIDE_ROOMS[0])
    hogs = [(await server.client(room[1:], room), room) for room in SIDE_ROOMS[1:]]
    workers, times = tree(pid)[1:], []
    jobs = [asyncio.create_task(keep_busy(*hog)) for hog in hogs]
    used, start = cpu_seconds(workers), time.perf_counter()
    while len(times) < PROBES and time.perf_counter() - start < PROBE_SECONDS:
        crowd.chat()
        await asyncio.sleep(0.005)
        times.append(await timed(prober.ask, sigmoid(), SIDE_ROOMS[0]))
    cores = (cpu_seconds(workers) - used) / (time.perf_counter() - start)
    for job in jobs:
        job.cancel()
    work = f"`!sigmoid` while GIFs queue for the workers (using {cores:.1f} cores)"
    yield Row(f"{work}, median", statistics.median(times))
    p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
    yield Row(f"The same, p99 of {len(times):,}", p99, limit=0.05)


async def measure(server, teacher, crowd, pid):
    for room in CLASSES:
        teacher.say("!lesson start logistic", room)
    await tour(server)
    sizes, start = [], time.perf_counter()
    for batch in range(WARM_BATCHES + BATCHES):
        teacher.say("!next", CLASSES[batch % len(CLASSES)])
        await crowd.batch()
        if (batch + 1) % WARM_BATCHES == 0:
            sizes.append(megabytes(pid))
    each = (time.perf_counter() - start) / (WARM_BATCHES + BATCHES)
    yield Row(f"{BATCH:,} messages at once, until the last plot", each)
    (settled, first), (_, middle), (_, last) = sizes[0], sizes[len(sizes) // 2], sizes[-1]
    work = f"{BATCHES * BATCH:,} more messages and {BATCHES * PLOTS_IN_BATCH:,} plots"
    yield Row(f"PSS after {WARM_BATCHES * BATCH:,} messages", settled, limit=450, unit="MB")
    yield Row(f"Summed RSS gained over {work}", last - first, limit=5, unit="MB")
    yield Row("Of that, in the second half", last - middle, unit="MB")
    async for row in under_pressure(server, crowd, pid):
        yield row
    pss, rss = map(max, zip(*sizes, megabytes(pid), strict=True))
    yield Row("PSS, the highest reading, GIFs included", pss, limit=450, unit="MB")
    yield Row("Summed RSS, likewise", rss, limit=450, unit="MB")
    if (running := crowd.number("SELECT count(*) FROM classes WHERE ended IS NULL")) < len(CLASSES):
        raise RuntimeError(f"Only {running} classes ran to the end.")


async def rows():
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (LEARNERS + 1000, most))
    with scratch() as folder:
        async with ngircd(folder) as server, ngircd(folder / "side") as side:
            teacher = await server.client("teacher", *CLASSES)
            learners = await connect(server)
            second = {"url": side.url, "channels": SIDE_ROOMS, **UNTHROTTLED}
            config = "[[irc]]\n" + "\n".join(f"{key} = {value!r}" for key, value in second.items())
            async with bot_process(folder, server, channels=ROOMS, config=config) as bot:
                await teacher.meet(channel=CLASSES[-1])
                await at_rest(bot.process.pid)
                await teacher.ask(f"!ask {QUESTIONS[0]}", CLASSES[0])
                teacher.deafen()
                with closing(sqlite3.connect(Home(folder, folder).database)) as db:
                    async for row in measure(side, teacher, Crowd(learners, db), bot.process.pid):
                        yield row
                if "Traceback" in bot.output or "keywords alone" in bot.output:
                    raise RuntimeError(bot.output)
