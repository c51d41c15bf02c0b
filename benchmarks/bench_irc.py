"""A class on ngIRCd, with the bot beside Sopel and Limnoria, each in a channel of its own.

All three log their channel: Sopel with sopel-chanlogs, and Limnoria with ChannelLogger. The row is
against the better peer. The peers' `!train` only sends 200 bytes, while mentorbot's also fits and
draws. The peers append to a text file; mentorbot commits the command and its answer to SQLite
before it answers. The floor does only that, on the same libraries (`irc_floor.py`), so it shows how
far ahead such a bot could be. The bots take turns in random order, 2 ms apart.
"""

import asyncio
import os
import random
import re
import statistics
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from benchmarks import irc_peers
from benchmarks.inputs import sigmoid, typed_points
from benchmarks.measure import Row
from benchmarks.rigs import at_rest, scratch
from tests.support.irc import UNTHROTTLED, Client, Process, bot_process, ngircd

BOTS = ("mentor", "sopel", "limnoria")
SETTLE_SECONDS = 0.002  # for what a bot does after its answer, which must not fall on the next one
REFILL_SECONDS = 12  # until every bot has its whole burst again
Watchers = dict[str, Client]  # by bot: a client in its channel alone


def train() -> str:
    return f"!train {typed_points()}"


@asynccontextmanager
async def classroom(size: int, *, throttled: bool) -> AsyncIterator[tuple[Watchers, list[Client]]]:
    async with AsyncExitStack() as stack:
        folder, bare, *homes = (stack.enter_context(scratch()) for _ in range(4))
        server = await stack.enter_async_context(ngircd(folder))
        bots = BOTS if throttled else (*BOTS, "floor", "bare")
        channels = [f"#{bot}" for bot in bots]
        watchers = {bot: await server.client(f"watch{bot}", f"#{bot}") for bot in bots}
        learners = [await server.client(f"learner{n}", *channels) for n in range(size)]
        for learner in learners:
            learner.deafen()
        pace = dict.fromkeys(UNTHROTTLED) if throttled else {}
        ours = bot_process(folder / "home", server, channels=channels[:1], **pace)
        process = (await stack.enter_async_context(ours)).process
        makers = zip((irc_peers.sopel, irc_peers.limnoria), homes, strict=True)
        peers = [make(home, server.port, throttled=throttled) for make, home in makers]
        if not throttled:
            floor = [sys.executable, "-m", "benchmarks.irc_floor", server.port, folder]
            peers.append(Process(floor, folder / "floor.out"))
            peers.append(irc_peers.sopel(bare, server.port, throttled=False, bare=True))
        for peer in peers:
            await peer.start()
            stack.callback(peer.kill)
        for bot, watcher in watchers.items():
            await watcher.meet(bot, f"#{bot}")
        await asyncio.gather(at_rest(process.pid), asyncio.sleep(REFILL_SECONDS * throttled))
        yield watchers, learners
        for bot, home in zip(BOTS, (folder / "home", *homes), strict=True):
            if not any("σ(" in log.read_text("utf-8") for log in home.rglob("*.log")):
                raise RuntimeError(f"{bot} did not log its channel.")


async def last_answer(
    bot: str, watcher: Client, askers: list[Client], command: Callable[[], str]
) -> float:
    """Seconds until every command has its result. An asker may be listed several times."""
    commands = [command() for _ in askers]
    waiting, start = len(askers), asyncio.get_running_loop().time()
    for asker, text in zip(askers, commands, strict=True):
        asker.say(text, f"#{bot}")
    while waiting > 0:
        found = await watcher.expect(rf"^:{bot}!\S+ PRIVMSG \S+ :(.*)")
        for part in found[1].split(" | "):
            if answer := re.match(r"((?:\w+, )*\w+): (?=.*(σ\(|accuracy|\d+ of \d+|\d%))", part):
                waiting -= answer[1].count(",") + 1
    return watcher.times[-1] - start


def row(work: str, seconds: list[float], goal: float | None = None) -> Row:
    """Against the better of the peers."""
    ours, *peers = seconds
    best, name = min(zip(peers, ("Sopel", "Limnoria"), strict=True))
    return Row(work, ours, best, name, goal)


async def medians(
    watchers: Watchers, askers: Callable[[Client], list[Client]], rounds: int
) -> list[float]:
    times: dict[str, list[float]] = {bot: [] for bot in watchers}
    for _ in range(rounds):
        for bot, watcher in random.sample([*watchers.items()], len(watchers)):
            times[bot].append(await last_answer(bot, watcher, askers(watcher), sigmoid))
            end = time.perf_counter() + SETTLE_SECONDS
            while time.perf_counter() < end:  # not asleep, which would leave both cores idle
                os.sched_yield()
    return [statistics.median(each) for each in times.values()]


def unthrottled(work: str, seconds: list[float]) -> list[Row]:
    ours, *peers, floor, bare = seconds
    return [
        row(work, [ours, *peers], 2),
        Row("The same, against a Sopel tuned for this test", ours, bare, "with a bare logger"),
        row("The same, with the floor in place of mentorbot", [floor, *peers]),
    ]


async def rows() -> AsyncIterator[Row]:
    async with classroom(0, throttled=False) as (watchers, _):
        seconds = await medians(watchers, lambda watcher: [watcher], 2000)
        for each in unthrottled("`!sigmoid` round trip, no throttle", seconds):
            yield each
    async with classroom(50, throttled=False) as (watchers, learners):
        seconds = await medians(watchers, lambda _: learners * 10, 15)
        for each in unthrottled("500 commands from 50 clients, no throttle", seconds):
            yield each
    async with classroom(30, throttled=True) as (watchers, learners):
        for command, what, goal in (
            (sigmoid, "`!sigmoid` answers", 8),
            (train, "`!train` results", 2),
        ):
            races = (last_answer(bot, watchers[bot], learners, command) for bot in BOTS)
            seconds = await asyncio.gather(*races)
            yield row(f"Last of 30 simultaneous {what}, default throttles", seconds, goal)
            await asyncio.sleep(REFILL_SECONDS if command is sigmoid else 0)
