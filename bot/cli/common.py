"""What the shell commands share: finding the config and the home, and running the bot."""

import asyncio
import signal
from collections.abc import Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.errors import UserError
from bot.workers import Pool

if TYPE_CHECKING:
    from bot.config import Config, Home

HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        help="Holds the database and logs/. Default: $MENTORBOT_HOME, else the config's folder, "
        "else your data folder.",
    ),
]
ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", help="Default: config.toml in the home, else in this folder."),
]


def given(
    ctx: typer.Context, file: Path | None, home: Path | None
) -> tuple[Path | None, Path | None]:
    """`--config` and `--home`, from before or after the subcommand."""
    earlier_file, earlier_home = ctx.find_root().obj
    return file or earlier_file, home or earlier_home


def config_path(ctx: typer.Context, file: Path | None, home: Path | None) -> Path | None:
    file, home = given(ctx, file, home)
    if file:
        return file
    if home and (own := home.expanduser() / "config.toml").is_file():
        return own
    return here if _is_ours(here := Path("config.toml")) else None


def locate(ctx: typer.Context, file: Path | None, home: Path | None) -> "tuple[Config, Home]":
    from bot import config

    file = config_path(ctx, file, home)
    return config.load(file), config.Home.find(given(ctx, file, home)[1], file)


def require_database(home: "Home") -> None:
    if not home.database.is_file():
        raise UserError(f"There is no database in {home.state}. Name the home with --home.")


def _is_ours(file: Path) -> bool:
    """Many programs call their config `config.toml`; another's must not stop this one."""
    keys = (
        b"prefix",
        b"[irc]",
        b"[discord]",
        b"[web]",
        b"[record]",
        b"[course]",
        b"[ask]",
        b"timezone",
    )
    return file.is_file() and any(key in file.read_bytes() for key in keys)


@contextmanager
def workers(size: int = 1, *, warm: bool = False) -> Iterator[Pool]:
    """A pool that starts at once if `warm`, else at its first job."""
    with closing(Pool(size, "bot.plots.warm:warm_up")) as pool:
        if warm:
            pool.start()
        yield pool


@contextmanager
def alone_in(home: "Home") -> Iterator[None]:
    """Hold the home, so that no second bot runs on it. The system lets go if this one dies."""
    from filelock import FileLock, Timeout

    try:
        home.state.mkdir(parents=True, exist_ok=True)
        held = FileLock(home.state / "mentorbot.db-lock").acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"Another mentorbot is running on {home.state}. Stop it, or give this one its own "
            "folder with --home."
        ) from None
    except OSError as error:
        raise UserError(f"Cannot use {home.state} as the home: {error.strerror}.") from None
    with held:
        yield


def until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Run until the work ends, or Ctrl-C or SIGTERM cancels it."""

    async def stoppable() -> None:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        await task

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(stoppable())
