"""The storm: one bot, a class on each of two real servers, and faults in a seeded order."""

import asyncio
import os
import re
import shutil
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from tests.storm.disk import disk_at
from tests.storm.room import LEARNERS, Room, Seen, lesson
from tests.support.irc import PATIENCE, Process, inspircd, ngircd, until

TIMEOUT = 4  # after which the bot doubts a silent server
FLOOD = 300  # lines at once
JUMPS = (-3600, 86_400, -2 * 86_400, 3 * 3600, -45, 7 * 86_400)
CONFIG = """timezone = "UTC"
[ask]
embeddings = false
[web]
listen = "127.0.0.1:0"
"""
NETWORK = f"""[[irc]]
name = "{{}}"
url = "{{}}"
channels = ["#class"]
burst = 100000
lines_per_second = 100000
timeout = {TIMEOUT}
"""


@dataclass
class Aftermath:
    home: Path
    output: str  # the operator's log
    seen: dict[str, Seen]  # by network
    questions: int
    faults: Counter
    disk: str
    sessions: list[int]  # each run of the bot led one, which its workers are in
    exit_code: int


class Storm:
    def __init__(self, folder, seed, rooms, disk):
        self.rooms, self.disk, self.dice = rooms, disk, Random(seed)
        self.faults, self.sessions = Counter(), []
        self._clock, self._offset = folder / "clock", 0
        self._clock.write_text("0")
        self._joins = {}
        command = [sys.executable, "-m", "tests.storm.hurried", "run", "--home", folder / "disk"]
        env = os.environ | {"STORM_CLOCK": str(self._clock)}
        root = Path(__file__).parents[2]
        self.bot = Process(command, folder / "bot.out", env=env, cwd=root, start_new_session=True)

    async def start(self):
        self._joins = {room: room.joins for room in self.rooms}
        await self.bot.start()
        self.sessions.append(self.bot.process.pid)

    async def present(self):
        for room in self.rooms:
            back = await room.until(lambda r=room: r.joins > self._joins[r], 2 * PATIENCE)
            assert back, f"The bot did not come back to {room.network}:\n{self.bot.output[-3000:]}"

    async def served(self, fault, kinds=("sum", "fit", "point")):
        """The teacher asks once in each room, and notes how long the answers take."""
        for room in self.rooms:
            for kind in kinds:
                began = time.monotonic()
                ask = await room.ask("teacher", kind, PATIENCE)
                room.seen.waits.append((fault, time.monotonic() - began if ask.answer else None))

    async def _kill(self):
        assert self.bot.process.poll() is None, f"The bot ended:\n{self.bot.output[-3000:]}"
        self.bot.kill()
        self.faults["kills of the bot"] += 1
        for room in self.rooms:
            await room.clients["teacher"].sync()
            room.killed()
        await self.start()

    async def kill(self):
        """One in five falls as the bot starts, and one in five waits for the workers to be warm."""
        moment, delay = self.dice.random(), self.dice.uniform(0, 1)
        if moment > 0.2:
            await self.present()
        if moment > 0.8:
            await self.served("kill", ["fit"])
        await asyncio.sleep(delay)
        await self._kill()

    async def restart_server(self, room):
        self.bot.freeze()  # or it might be the first to join, and the teacher no operator
        await room.server.restart()
        room.look()
        self._joins[room] = room.joins
        await room.connect()
        self.bot.thaw()
        await self.present()
        await self.served("server restart")
        self.faults["server restarts"] += 1

    async def freeze_server(self, room):
        complaints = self.bot.output.count(gave_up := f"{room.network}: the server stopped")
        room.server.freeze()
        with suppress(TimeoutError):
            await until(lambda: self.bot.output.count(gave_up) > complaints)
        room.look()
        self._joins[room] = room.joins
        room.server.thaw()
        await self.present()
        await self.served("frozen server")
        self.faults["frozen servers"] += 1

    async def kill_workers(self):
        for name in LEARNERS:
            self.rooms[0].send(name, "fit")
        await asyncio.sleep(self.dice.uniform(0, 0.2))
        for child in psutil.Process(self.bot.process.pid).children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
                self.faults["killed workers"] += 1
        await self.served("killed workers")

    async def fill_disk(self, and_kill):
        for _ in range(500):  # the database has some room of its own, which must run out too
            self.disk.fill(self.bot.process.pid)
            asks = [await room.ask("teacher", "point", PATIENCE) for room in self.rooms]
            if all(ask.refused for ask in asks) and all(room.warned for room in self.rooms):
                break
        else:
            raise AssertionError("The bot never said that the disk is full.")
        await self.served("full disk", ["sum"])
        await asyncio.sleep(self.dice.uniform(0.5, 2))
        if and_kill:
            await self._kill()
            self.disk.fill(self.bot.process.pid)
            await asyncio.sleep(3)
        self.disk.free(self.bot.process.pid)
        await self.present()
        for room in self.rooms:
            assert await room.until(lambda r=room: not r.warned, PATIENCE), "It never saved again."
        await self.served("full disk")
        self.faults["full disks"] += 1

    async def jump_clock(self, seconds):
        self._offset += seconds
        draft = self._clock.with_suffix(".new")
        draft.write_text(str(self._offset))
        draft.replace(self._clock)
        await self.served("jump of the clock")
        self.faults["jumps of the clock"] += 1

    async def flood(self, room):
        lines = ("!train moons degree=3", "!loss", "!sigmoid 1", "!plot", "!ask why", "spam", "!a")
        for _ in range(FLOOD):
            room.say("flood", self.dice.choice(lines))
        room.flooder_votes()
        await self.served("flood")
        self.faults["floods"] += 1

    def plan(self, kills):
        """Each fault with its argument. Every 40 kills bring one more round of the others."""
        steps = [(self.kill,)] * kills
        for n in range(max(1, kills // 40)):
            one, other = self.rooms[n % 2], self.rooms[1 - n % 2]
            steps += [(self.restart_server, one), (self.freeze_server, other), (self.flood, one)]
            steps += [(self.kill_workers,), (self.fill_disk, False), (self.fill_disk, True)]
            steps += [(self.jump_clock, JUMPS[(2 * n + way) % len(JUMPS)]) for way in (0, 1)]
            steps.remove((self.kill,))  # one falls on the full disk
        self.dice.shuffle(steps)
        return steps

    async def rage(self, kills, tell):
        await self.start()
        await self.present()
        for room in self.rooms:
            room.say("teacher", "!lesson start storm")
            await room.clients["teacher"].hear("Who is here")
        async with asyncio.TaskGroup() as group:
            learners = [group.create_task(r.learn(name)) for r in self.rooms for name in LEARNERS]
            for n, (fault, *arguments) in enumerate(steps := self.plan(kills), start=1):
                tell(f"{n}/{len(steps)} {fault.__name__}")
                if fault != self.kill:
                    await self.present()
                await fault(*arguments)
                for room in self.rooms:
                    room.progress = n / len(steps)
            await self.present()
            await asyncio.wait(learners, timeout=3 * PATIENCE)
            for learner in learners:
                learner.cancel()
        await self.served("the end")
        for room in self.rooms:
            await room.read_scores()


async def storm(folder, seed, kills, *, mount=True, tell=lambda _: None):
    """Run it in an empty folder. The bot's home is left there, as `home`."""
    questions, home = 2 + kills // 8, folder / "disk"
    async with AsyncExitStack() as stack:
        ng = await stack.enter_async_context(ngircd(folder / "ngircd"))
        insp = await stack.enter_async_context(inspircd(folder / "inspircd"))
        await _lift_flood_limits(insp, folder / "inspircd" / "inspircd.conf")
        disk = stack.enter_context(disk_at(home, 32 + kills, mount=mount))
        rooms = [Room("ngircd", ng, questions, seed), Room("inspircd", insp, questions, seed)]
        (home / "lessons").mkdir()
        (home / "lessons" / "storm.md").write_text(lesson(questions))
        networks = "".join(NETWORK.format(room.network, room.server.url) for room in rooms)
        (home / "config.toml").write_text(CONFIG + networks)
        for room in rooms:
            await room.connect()
        run = Storm(folder, seed, rooms, disk)
        try:
            await run.rage(kills, tell)
            code = await run.bot.stop()
        finally:
            run.bot.kill()
            shutil.copytree(home, folder / "home", ignore=shutil.ignore_patterns("filler"))
        for room in rooms:
            room.look()
    seen = {room.network: room.seen for room in rooms}
    return Aftermath(
        folder / "home", run.bot.output, seen, questions, run.faults, disk.kind, run.sessions, code
    )


async def _lift_flood_limits(server, config):
    """So that the flood reaches the bot, and the bot need not wait between its lines."""
    text = re.sub(r' (threshold|commandrate|\w+sendq|recvq)="\d+"', "", config.read_text())
    wide = 'threshold="1000000" commandrate="100000000" recvq="9999999" hardsendq="9999999"'
    config.write_text(text.replace("<connect ", f'<connect {wide} softsendq="9999999" '))
    await server.restart()
