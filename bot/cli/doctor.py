"""`mentorbot doctor`: the config, tried against the real services."""

import asyncio
import shutil
import sqlite3
import ssl
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import aiohttp
import truststore
import typer

from bot.app import Bot, pages, throwaway
from bot.cli.common import config_path, locate, lock_home, subcommands, workers
from bot.config import Config, Home
from bot.config.home import is_exposed, make_private
from bot.conversation.notes import embedder
from bot.core.drawing import draw
from bot.core.messages import Call
from bot.errors import UserError
from bot.platforms.irc import checks
from bot.platforms.terminal import local
from bot.storage import database
from bot.text import count, plain
from bot.transcript.publishing import publisher

LOW_DISK_BYTES = 200 * 1024 * 1024
app = subcommands()


@app.command()
def doctor(ctx: typer.Context) -> None:
    """Try the config against the real services. Exit 1 if there is a problem."""
    config, home = locate(ctx)
    file = config_path(ctx)
    print(f"Config: {file or 'none'}\nHome: {home.root}")
    problem_count, running = 0, _is_running(home)

    def report(subject: str, problems: list[str]) -> None:
        nonlocal problem_count
        problem_count += len(problems)
        print("\n".join(f"PROBLEM  {plain(each)}" for each in problems) or f"ok       {subject}")

    report("the home and its database", _storage(home))
    report("only their owner can read the database and .env", _privacy(home, file))
    for note in _missing_extras(config):
        print(f"note     {note}")
    inner, web = asyncio.run(_trial_run(config, home, running=running))
    report("fitting, drawing and the lesson files", inner)
    report(f"the pages at {config.web.public_url or config.web.listen}", web)
    for settings in config.irc:
        problems = asyncio.run(checks.check(config, home, settings, running=running))
        report(f"IRC: {settings.network}", problems)
    if config.discord:
        from bot.platforms import discord

        report("Discord", asyncio.run(discord.check(config, config.discord)))
    if config.record.publish:
        report("the git remote", asyncio.run(publisher.check(config, home)))
    if not (config.irc or config.discord):
        report("", ["The config names no network: run `mentorbot init`."])
    print(f"{count(problem_count, 'problem')} to mend." if problem_count else "All is well.")
    raise typer.Exit(1 if problem_count else 0)


def _is_running(home: Home) -> bool:
    try:
        with lock_home(home):
            return False
    except UserError:
        return True


def _storage(home: Home) -> list[str]:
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


def _privacy(home: Home, config_file: Path | None) -> list[str]:
    """The database was made private as it opened. What stays exposed is another user's."""
    files = database.files(home.database)
    if config_file:
        files.append(config_file.with_name(".env"))
        make_private(files[-1])
    return [f"Other users can read {f}: run chmod 600 on it." for f in files if is_exposed(f)]


def _missing_extras(config: Config) -> list[str]:
    """What the bot does without, on a machine that some packages are not built for."""
    notes = []
    if config.ask.embeddings and not embedder.is_installed():
        notes.append("onnxruntime is not installed, so !ask goes by keywords alone.")
    if not find_spec("sklearn"):
        notes.append("scikit-learn is not installed, so there are no decision trees.")
    return notes


async def _trial_run(config: Config, home: Home, *, running: bool) -> tuple[list[str], list[str]]:
    """The problems of a throwaway bot's work, and those of the pages."""
    with workers() as pool:
        async with throwaway(config, home, pool) as bot:
            return await _fitting_and_lessons(bot), await (
                _public_url(config) if running else _pages(bot)
            )


async def _fitting_and_lessons(bot: Bot) -> list[str]:
    reply = await bot.runner.run(local.message(""), Call("train", "flowers"))
    reply = await draw(bot.workers, reply)
    broken = bot.course.files().keys() - bot.course.lessons().keys()
    problems = [f"The lesson {name} has faults: run `mentorbot lessons check`." for name in broken]
    if not reply.picture:
        problems.append(f"A trial fit failed ({reply.text}): install mentorbot again.")
    return problems


async def _pages(bot: Bot) -> list[str]:
    settings = bot.config.web
    try:
        async with pages(bot):
            if settings.port and not str(bot.links.local_url).endswith(f":{settings.port}"):
                return [f"{settings.listen} is not free: set another `listen` under [web]."]
            return await _public_url(bot.config)
    except UserError as error:
        return [str(error)]


async def _public_url(config: Config) -> list[str]:
    """Fetch the health address through the public one."""
    if not (url := config.web.public_url):
        return []
    tls, timeout = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), aiohttp.ClientTimeout(10)
    try:
        async with aiohttp.request("GET", f"{url}/health", ssl=tls, timeout=timeout) as response:
            if (await response.content.read(10)).strip() == b"ok":
                return []
            cause = f"it answers {response.status}"
    except (aiohttp.ClientError, TimeoutError) as error:
        cause = str(error) or "no answer"
    return [
        f"{url} does not lead to this bot ({cause}): point your reverse proxy at "
        f"{config.web.listen}, as in docs/web.md."
    ]
