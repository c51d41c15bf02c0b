"""A class of 30 on ngIRCd, with the bot beside Sopel and Limnoria, at their default throttles."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager

from benchmarks import irc_peers
from benchmarks.inputs import sigmoid, typed_points
from benchmarks.measure import Row
from benchmarks.processes import at_rest, scratch
from tests.support.irc import UNTHROTTLED, bot_process, ngircd

BOTS = ("mentor", "sopel", "limnoria")  # each has a channel of its own name
LEARNERS = 30
REFILL_SECONDS = 12  # until every bot has its whole burst again


@asynccontextmanager
async def classroom():
    """A client that watches each bot's channel, and the learners, who are in all three."""
    async with AsyncExitStack() as stack:
        folder, *homes = (stack.enter_context(scratch()) for _ in BOTS)
        server = await stack.enter_async_context(ngircd(folder))
        channels = [f"#{bot}" for bot in BOTS]
        watchers = {bot: await server.client(f"watch{bot}", f"#{bot}") for bot in BOTS}
        learners = [await server.client(f"learner{n}", *channels) for n in range(LEARNERS)]
        for learner in learners:
            learner.deafen()
        defaults = dict.fromkeys(UNTHROTTLED)
        ours = bot_process(folder / "home", server, channels=channels[:1], **defaults)
        process = (await stack.enter_async_context(ours)).process
        for make, home in zip((irc_peers.sopel, irc_peers.limnoria), homes, strict=True):
            await (peer := make(home, server.port)).start()
            stack.callback(peer.kill)
        for bot, watcher in watchers.items():
            await watcher.meet(bot, f"#{bot}")
        await at_rest(process.pid)
        yield watchers, learners
        for bot, home in zip(BOTS, (folder / "home", *homes), strict=True):
            if not any("σ(" in log.read_text("utf-8") for log in home.rglob("*.log")):
                raise RuntimeError(f"{bot} did not log its channel.")


async def last_answer(bot, watcher, learners, command):
    """Seconds until every learner has their result. One line may answer several."""
    commands = [command() for _ in learners]
    waiting, start = len(learners), asyncio.get_running_loop().time()
    for learner, text in zip(learners, commands, strict=True):
        learner.say(text, f"#{bot}")
    while waiting > 0:
        found = await watcher.expect(rf"^:{bot}!\S+ PRIVMSG \S+ :(.*)")
        for part in found[1].split(" | "):
            if answer := re.match(r"((?:\w+, )*\w+): (?=.*(σ\(|accuracy|\d+ of \d+|\d%))", part):
                waiting -= answer[1].count(",") + 1
    return watcher.times[-1] - start


async def rows():
    async with classroom() as (watchers, learners):
        for name, command, goal in (
            ("sigmoid", sigmoid, 50),
            ("train", lambda: f"!train {typed_points()}", 4),
        ):
            await asyncio.sleep(REFILL_SECONDS)
            races = (last_answer(bot, watchers[bot], learners, command) for bot in BOTS)
            ours, *peers = await asyncio.gather(*races)
            best = min(zip(peers, ("Sopel", "Limnoria"), strict=True))
            yield Row(f"Last of {LEARNERS} `!{name}` answers on IRC", ours, *best, goal)
