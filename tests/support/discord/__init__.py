"""A stand-in for Discord on loopback, and the bot as a process of its own that talks to it.

async with stand_in() as world, bot_process(tmp_path, world) as bot:
    ana = world.server.join("ana")
    assert "0.5744" in (await ana.ask(world.channel, "!sigmoid 0.3"))["content"]

It is written from Discord's API docs, and refuses what they forbid. Each such request is kept in
`world.faults`.
"""

import json
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from tests.support.discord import rest
from tests.support.discord.gateway import Gateway
from tests.support.discord.world import TOKEN, World
from tests.support.irc import Process, free_ports, read_logs, until


@asynccontextmanager
async def stand_in():
    """One server with one class channel, `world.server` and `world.channel`."""
    world = World()
    world.gateway = Gateway(world)
    app = rest.application(world)
    app.router.add_get("/gateway", world.gateway.connect)
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    world.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    world.server = world.add_server("ml")
    world.channel = world.server.add_channel("class")
    try:
        yield world
    finally:
        await runner.cleanup()


class Bot(Process):
    def __init__(self, home, world, env):
        self.home, self.world = home, world
        command = [sys.executable, "-m", "tests.support.discord.launch", "run", "--home", home]
        ours = {"PYTHONPATH": str(Path(__file__).parents[3]), "STAND_IN": world.url}
        env = os.environ | ours | {"MENTORBOT_DISCORD_TOKEN": TOKEN} | env
        super().__init__(command, home / "bot.out", env=env, cwd=home)

    async def start(self, *, wait=True):
        sessions = self.world.gateway.sessions
        await super().start()
        if wait:
            await until(lambda: self.world.gateway.sessions > sessions or self.process.poll())
            assert self.process.poll() is None, self.output

    def log(self, channel):
        """A channel's or a thread's transcript files."""
        return read_logs(self, f"discord-{channel.server.id}/{channel.title}")

    async def logged(self, channel, text):
        """The transcript, once it holds this text."""
        return await until(lambda: text in (log := self.log(channel)) and log)

    async def printed(self, text):
        """The operator's log, once it holds this text."""
        return await until(lambda: text in self.output and self.output)


@asynccontextmanager
async def bot_process(home, world, *, config="", env=None, probes=True, wait=True, **settings):
    """`mentorbot run` in all the class channels. `settings` go into `[discord]`, after `config`.

    With `probes` it also has the commands of that module, and starts no worker until it must.
    """
    table = {"channels": [each.id for each in world.channels.values() if each.logged], **settings}
    rows = [f"{key} = {json.dumps(value)}" for key, value in table.items()]
    pages = "" if "[web]" in config else f'[web]\nlisten = "127.0.0.1:{free_ports(1)[0]}"'
    home.mkdir(parents=True, exist_ok=True)
    text = "\n".join(['timezone = "UTC"', config, pages, "[discord]", *rows, ""])
    (home / "config.toml").write_text(text, "utf-8")
    bot = Bot(home, world, {"PROBES": "1" * probes, **(env or {})})
    try:
        await bot.start(wait=wait)
        for channel in world.channels.values() if wait else ():
            if channel.logged and not channel.denied:
                await channel.expect("public threads")  # the logging notice
        yield bot
    finally:
        bot.kill()
