"""The only wiring. Adapters are imported when they are used: each takes a while to load."""

import asyncio
import gc
import logging
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from bot import commands
from bot.config import Config, Home
from bot.errors import UserError
from bot.services.classroom import Classroom
from bot.services.classroom.course import Course
from bot.services.dispatcher import Dispatcher
from bot.services.doubts import Doubts, embedder
from bot.services.doubts.library import Library
from bot.services.hub import Hub
from bot.services.record import Record
from bot.services.search import Scrubber
from bot.services.timetable import Timetable
from bot.services.transcript import Transcript
from bot.store import database
from bot.workers import Workers

log = logging.getLogger(__name__)

SERVICES = (Classroom, Timetable, Doubts, Record, Scrubber)
RESTART_SECONDS = 5
WARM_UP_AFTER_SECONDS = 0.25


@asynccontextmanager
async def opened(
    config: Config, home: Home, workers: Workers, now: Callable[[], float] = time.time
) -> AsyncIterator[Hub]:
    """The bot on its database, with no background work: enough for the shell's tools."""
    with closing(database.connect(home.database)) as db:
        hub = Hub(config, home, db, workers, now)
        hub.get(Dispatcher).commands = commands.load()
        try:
            async with hub:
                yield hub
        finally:
            hub.get(Transcript).catch_up()


@asynccontextmanager
async def running(
    config: Config, home: Home, workers: Workers, now: Callable[[], float] = time.time
) -> AsyncIterator[Hub]:
    """The bot with its services at work, ready for adapters."""
    async with opened(config, home, workers, now) as hub:
        for kind in SERVICES:
            hub.spawn(_keep_up(kind.__name__, hub.get(kind).run))
        yield hub


@asynccontextmanager
async def throwaway(config: Config, home: Home, workers: Workers) -> AsyncIterator[Hub]:
    """A bot that has the home's data sets, lessons and notes, and leaves nothing behind."""
    with tempfile.TemporaryDirectory(prefix="mentorbot-") as folder:
        async with running(config, replace(home, state=Path(folder)), workers) as hub:
            yield hub


async def wait_for_space(home: Home) -> None:
    """Return once the database opens. A bot that nobody watches must outlast a full disk."""
    while True:
        try:
            return database.connect(home.database).close()
        except database.NoSpace as error:
            log.error("%s Trying again in %d s.", error, RESTART_SECONDS)
            await asyncio.sleep(RESTART_SECONDS)


async def classroom(hub: Hub) -> None:
    """The terminal classroom, with its pages."""
    from bot.adapters import console, web

    hub.spawn(warm_up(hub, fetch=False))
    async with web.serving(hub, any_port=True):
        await console.Console(hub).run()


async def serve(hub: Hub) -> None:
    """Every network of the config, until cancelled or until none is left."""
    from bot.adapters import irc, web

    hub.spawn(warm_up(hub, fetch=True))
    async with web.serving(hub), asyncio.TaskGroup() as networks:
        for settings in hub.config.irc:
            networks.create_task(_keep_up("IRC", partial(irc.serve, hub, settings)))
        if hub.config.discord:
            from bot.adapters import discord

            serve_discord = partial(discord.serve, hub, hub.config.discord)
            networks.create_task(_keep_up("Discord", serve_discord))
    raise UserError("No network is left to serve.")


async def warm_up(hub: Hub, *, fetch: bool) -> None:
    """Load what a first `!lesson` or `!ask` would wait for, once the adapters have had a start.

    Without `fetch`, a model that is not on disk yet is left for the first question to download.
    """
    await asyncio.sleep(WARM_UP_AFTER_SECONDS)
    await asyncio.to_thread(hub.get(Course).lessons)
    if fetch or embedder.is_fetched():
        await hub.get(Library).prepare()
    gc.collect()
    gc.freeze()  # all this stays for good, and each full collection would pause to look at it


async def _keep_up(name: str, run: Callable[[], Awaitable[None]]) -> None:
    """Run one part so that its failure leaves the others up, and a crash is followed by a retry."""
    while True:
        try:
            return await run()
        except UserError as error:
            return log.error("%s", error)
        except Exception as error:
            full = database.is_full(error)
            what = "cannot save, as the disk is full" if full else "failed"
            log.error(
                "%s %s, and starts again in %d s", name, what, RESTART_SECONDS, exc_info=not full
            )
            await asyncio.sleep(RESTART_SECONDS)
