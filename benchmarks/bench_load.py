"""The memory of `mentorbot run` and its workers: 200 rooms, 5,000 learners and 20 classes."""

import asyncio
import itertools
import random

from benchmarks import cases, insides
from benchmarks.inputs import QUESTIONS, sigmoid, typed_points
from benchmarks.measure import Row
from benchmarks.processes import at_rest, scratch, tree
from tests.support.history import talk
from tests.support.irc import bot_process, ngircd

ROOMS = [f"#room{n}" for n in range(200)]
CLASSES = ROOMS[:20]
LEARNERS, BATCHES, BATCH, PLOTS_IN_BATCH = 5000, 40, 1000, 20
DRAWING = ("animate", "surface", "compare", "eval", "kmeans", "regress")


async def connect(server):
    """The learners, who read nothing, each with their room."""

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


async def draw_everything(server):
    """A worker keeps the room that its largest picture needed. Two people ask, so each gets one."""
    visitors = [(await server.client(f"visitor{n}", ROOMS[-n]), ROOMS[-n]) for n in (1, 2)]
    for case in cases.examples():
        for step in case.steps if case.name in DRAWING else ():
            await asyncio.gather(*(client.ask(step.line, room) for client, room in visitors))
    for client, _ in visitors:
        client.close()


async def batch(speakers, teacher):
    """Many lines at once, until the teacher, who is in every room, has seen the last fit."""
    lines = [f"!train {typed_points()}" for _ in range(PLOTS_IN_BATCH)]
    lines += [f"!ask {question}" for question in random.sample(QUESTIONS, 2)]
    lines += [sigmoid() for _ in range(50)]
    lines += [""] * (BATCH - len(lines))
    for line in random.sample(lines, BATCH):
        learner, room = next(speakers)
        votes = room in CLASSES and random.random() < 0.3
        learner.say(line or (random.choice(["!here", "a", "b"]) if votes else talk()), room)
    waiting = PLOTS_IN_BATCH
    while waiting > 0:
        waiting -= (await teacher.hear(" of 20 right")).count(" of 20 right")


def megabytes(pid):
    """PSS and RSS."""
    sizes = [process.memory_full_info() for process in tree(pid)]
    return sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6


async def rows():
    import resource

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (LEARNERS + 1000, most))
    with scratch() as home:
        async with ngircd(home) as server:
            teacher = await server.client("teacher", *ROOMS)
            speakers = itertools.cycle(await connect(server))
            async with bot_process(home, server, channels=ROOMS) as bot:
                await teacher.meet(channel=ROOMS[-1])
                await at_rest(bot.process.pid)
                await draw_everything(server)
                for room in CLASSES:
                    teacher.say("!lesson start logistic", room)
                sizes = []
                for n in range(BATCHES):
                    teacher.say("!next", CLASSES[n % len(CLASSES)])
                    await batch(speakers, teacher)
                    sizes.append(megabytes(bot.process.pid))
                if (running := insides.running_classes(home)) < len(CLASSES):
                    raise RuntimeError(f"Only {running} classes ran to the end.")
                if "Traceback" in bot.output or "keywords alone" in bot.output:
                    raise RuntimeError(bot.output)
    pss, rss = zip(*sizes, strict=True)
    yield Row(
        f"Memory (PSS) with {len(ROOMS)} rooms, at its highest", max(pss), limit=450, unit="MB"
    )
    half = BATCHES // 2
    work = f"the last {half * BATCH:,} messages and {half * PLOTS_IN_BATCH} plots"
    yield Row(f"Memory (RSS) gained over {work}", rss[-1] - rss[half - 1], unit="MB")
