"""`mentorbot doctor`: the config, tried against the real services."""

import asyncio
import shutil
import sqlite3
import ssl
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from bot.cli.common import ConfigOption, HomeOption, alone_in, config_path, locate, workers
from bot.errors import UserError
from bot.text import count, plain

if TYPE_CHECKING:
    from bot.config import Config, Home

LOW_DISK_BYTES = 200 * 1024 * 1024


def doctor(
    ctx: typer.Context, config_file: ConfigOption = None, home_folder: HomeOption = None
) -> None:
    """Try the config against the real services. Exit 1 if there is a problem."""
    config, home = locate(ctx, config_file, home_folder)
    file = config_path(ctx, config_file, home_folder)
    print(f"Config: {file or 'none'}\nHome: {home.root}")
    found, running = 0, _is_running(home)

    def report(subject: str, problems: list[str]) -> None:
        nonlocal found
        found += len(problems)
        print("\n".join(f"PROBLEM  {plain(each)}" for each in problems) or f"ok       {subject}")

    report("the home and its database", _storage(home))
    report("only their owner can read the database and .env", _privacy(home, file))
    for note in _left_out(config):
        print(f"note     {note}")
    report("fitting, drawing and the lesson files", asyncio.run(_inner_workings(config, home)))
    report(
        f"the pages at {config.web.public_url or config.web.listen}",
        asyncio.run(_pages(config, home, running=running)),
    )
    for settings in config.irc:
        from bot.adapters.irc import checkup

        problems = asyncio.run(checkup.check(config, home, settings, running=running))
        report(f"IRC: {settings.network}", problems)
    if config.discord:
        from bot.adapters import discord

        report("Discord", asyncio.run(discord.check(config, config.discord)))
    if config.record.publish:
        from bot.services.record import publisher

        report("the git remote", asyncio.run(publisher.check(config, home)))
    if not (config.irc or config.discord):
        report("", ["The config names no network: run `mentorbot init`."])
    print(f"{count(found, 'problem')} to mend." if found else "All is well.")
    raise typer.Exit(1 if found else 0)


def _is_running(home: "Home") -> bool:
    try:
        with alone_in(home):
            return False
    except UserError:
        return True


def _storage(home: "Home") -> list[str]:
    from bot.store import database

    try:
        with closing(database.connect(home.database)) as db:
            verdict = db.execute("PRAGMA quick_check(1)").fetchone()[0]
    except database.NoSpace as error:
        return [f"{error} Free some space."]
    except UserError as error:
        return [str(error)]
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        return [f"{home.database} is damaged ({verdict}): restore a backup."]
    if (free := shutil.disk_usage(home.state).free) < LOW_DISK_BYTES:
        return [f"The home's disk has only {free // 2**20} MB left: free some space."]
    return []


def _privacy(home: "Home", config_file: Path | None) -> list[str]:
    """The database was made private as it opened. What stays exposed is another user's."""
    from bot.config.home import is_exposed, make_private
    from bot.store import database

    files = database.files(home.database)
    if config_file:
        files.append(config_file.with_name(".env"))
        make_private(files[-1])
    return [f"Other users can read {f}: run chmod 600 on it." for f in files if is_exposed(f)]


def _left_out(config: "Config") -> list[str]:
    """What the bot does without, on a machine that some packages are not built for."""
    from bot.services.doubts import embedder

    notes = []
    if config.ask.embeddings and not embedder.is_installed():
        notes.append("onnxruntime is not installed, so !ask goes by keywords alone.")
    if not find_spec("sklearn"):
        notes.append("scikit-learn is not installed, so there are no decision trees.")
    return notes


async def _inner_workings(config: "Config", home: "Home") -> list[str]:
    from bot import app
    from bot.adapters import local
    from bot.services.classroom import Course
    from bot.services.dispatcher import Dispatcher
    from bot.services.drawing import draw

    with workers() as pool:
        async with app.throwaway(config, home, pool) as hub:
            reply, *_ = await hub.get(Dispatcher).evaluate(local.message("!train flowers"))
            reply = await draw(pool, reply)
            broken = hub.get(Course).files().keys() - hub.get(Course).lessons().keys()
    problems = [f"The lesson {name} has faults: run `mentorbot lessons check`." for name in broken]
    if not reply.picture:
        problems.append(f"A trial fit failed ({reply.text}): install mentorbot again.")
    return problems


async def _pages(config: "Config", home: "Home", *, running: bool) -> list[str]:
    """Fetch the health address through the public one, from the running bot or a stand-by."""
    import aiohttp
    import truststore

    from bot import app
    from bot.adapters import web
    from bot.services.links import Links

    async def fetch() -> list[str]:
        if not config.web.public_url:
            return []
        try:
            tls = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session,
                session.get(f"{config.web.public_url}/health", ssl=tls) as response,
            ):
                if (await response.content.read(10)).strip() == b"ok":
                    return []
                cause = f"it answers {response.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = str(error) or "no answer"
        return [
            f"{config.web.public_url} does not lead to this bot ({cause}): point your reverse "
            f"proxy at {config.web.listen}, as in docs/web.md."
        ]

    if running:
        return await fetch()
    try:
        with workers() as pool:
            async with app.throwaway(config, home, pool) as hub, web.serving(hub):
                port = config.web.port
                if port and not str(hub.get(Links).local_url).endswith(f":{port}"):
                    return [f"{config.web.listen} is not free: set another `listen` under [web]."]
                return await fetch()
    except UserError as error:
        return [str(error)]
