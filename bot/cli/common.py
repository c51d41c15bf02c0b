"""What the shell commands share: finding the config and the home, and running the bot."""

import asyncio
import os
import re
import signal
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer
from filelock import FileLock, Timeout

from bot.core.workers import Pool
from bot.errors import UserError

if TYPE_CHECKING:
    from bot.config import Config, Home

# Many programs call their config `config.toml`, and another's must not stop this one.
_OUR_KEYS = re.compile(rb"prefix|timezone|\[(irc|discord|web|record|course|ask)\]")


class HomeInUse(UserError):
    """A running bot holds the home."""


def _remember(ctx: typer.Context, option: typer.CallbackParam, value: Path | None) -> None:
    if value:
        ctx.meta[str(option.name)] = value


def shared_option(name: str, help: str) -> Any:
    """An option that may stand before or after the subcommand. Its value goes to `ctx.meta`."""
    return typer.Option(name, help=help, callback=_remember, expose_value=False)


def subcommands(**settings: Any) -> typer.Typer:
    """An app with plain help, and without Typer's options for shell completion."""
    return typer.Typer(add_completion=False, rich_markup_mode=None, **settings)


def given_home(ctx: typer.Context) -> Path | None:
    home = ctx.meta.get("home_folder") or os.environ.get("MENTORBOT_HOME")
    return Path(home).expanduser() if home else None


def config_path(ctx: typer.Context) -> Path | None:
    if file := ctx.meta.get("config_file"):
        return Path(file)
    if (home := given_home(ctx)) and (own := home / "config.toml").is_file():
        return own
    here = Path("config.toml")
    return here if here.is_file() and _OUR_KEYS.search(here.read_bytes()) else None


def locate(ctx: typer.Context) -> "tuple[Config, Home]":
    from bot import config

    file = config_path(ctx)
    return config.load(file), config.Home.find(given_home(ctx), file)


def require_database(home: "Home") -> None:
    if not home.database.is_file():
        raise UserError(f"There is no database in {home.state}. Name the home with --home.")


@contextmanager
def workers(size: int = 1, *, warm: bool = False) -> Iterator[Pool]:
    """A pool that starts at once if `warm`, else at its first job."""
    with closing(Pool(size, "bot.plots.warm:warm_up")) as pool:
        if warm:
            pool.start()
        yield pool


@contextmanager
def lock_home(home: "Home") -> Iterator[None]:
    """Hold the home, so that no second bot runs on it. The system lets go if this one dies."""
    try:
        home.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(home.state / "mentorbot.db-lock").acquire(blocking=False)
    except Timeout:
        raise HomeInUse(
            f"Another mentorbot is running on {home.state}. Stop it, or give this one its own "
            "folder with --home."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot use {home.state} as the home: {error.strerror}.") from None
    with lock:
        yield


def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run until the work ends, or Ctrl-C or SIGTERM cancels it."""

    async def stoppable() -> None:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(stoppable())
