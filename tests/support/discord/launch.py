"""`mentorbot`, with discord.py's two addresses pointed at the stand-in."""

import asyncio
import os
import time
import traceback
from functools import partial


def addresses(url):
    """Each (class, attribute, value) to set."""
    import discord
    import yarl

    gateway = yarl.URL(url.replace("http", "ws") + "/gateway")
    return [
        (discord.http.Route, "BASE", f"{url}/api/v10"),
        (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway),
    ]


def speed_up_lessons(speed):
    """Make the bot's clock and the classroom's timers run fast. Discord's keep real time."""
    from bot import app

    start, call_at = time.time(), asyncio.BaseEventLoop.call_at
    app.running = partial(app.running, now=lambda: start + (time.time() - start) * speed)

    def sooner(loop, when, *args, **kwargs):
        callers = (frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(None))
        if any(name.startswith("bot.course.classroom") for name in callers):
            when = loop.time() + (when - loop.time()) / speed
        return call_at(loop, when, *args, **kwargs)

    asyncio.BaseEventLoop.call_at = sooner


def add_probes():
    from bot.cli import common, root
    from bot.core import registry
    from tests.support.discord import probes

    declared = [*registry.find(), *probes.COMMANDS.values()]
    registry.find = lambda: declared
    root.workers = lambda size, warm: common.workers(size)


if __name__ == "__main__":
    from bot.cli import main

    for address in addresses(os.environ["STAND_IN"]):
        setattr(*address)
    if os.environ.get("PROBES"):
        add_probes()
    if speed := os.environ.get("SPEED"):
        speed_up_lessons(float(speed))
    main()
