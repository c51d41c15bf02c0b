"""`mentorbot`, `mentorbot say` and `mentorbot run`."""

import asyncio
import logging
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import (
    config_path,
    locate,
    lock_home,
    shared_option,
    subcommands,
    until_stopped,
    workers,
)
from bot.cli.diagnostics import start_logging
from bot.cli.group import RootGroup
from bot.errors import UserError

app = subcommands(cls=RootGroup, pretty_exceptions_enable=False)
_CONFIG = "Default: config.toml in the home, else in this folder."
_HOME = (
    "Holds the database and logs/. Default: $MENTORBOT_HOME, else the config's folder, else your "
    "data folder."
)


@app.callback(invoke_without_command=True)
def classroom(
    ctx: typer.Context,
    config_file: Annotated[Path | None, shared_option("--config", _CONFIG)] = None,
    home_folder: Annotated[Path | None, shared_option("--home", _HOME)] = None,
) -> None:
    """The mentor of a machine-learning study group. Alone: a classroom in the terminal."""
    if ctx.invoked_subcommand:
        return
    config, home = locate(ctx)
    start_logging(config.secrets(), logging.WARNING)
    with lock_home(home), workers(config.workers, warm=True) as pool:
        from bot import app

        async def talk() -> None:
            async with app.running(config, home, pool) as bot:
                await app.classroom(bot)

        until_stopped(talk())


@app.command(context_settings={"ignore_unknown_options": True})
def say(
    ctx: typer.Context,
    messages: Annotated[list[str], typer.Argument(metavar="MESSAGE...")],
    attach: Annotated[Path | None, typer.Option(help="A file for the first message.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a reply.")] = False,
) -> None:
    """Send messages to a throwaway room and print the replies. Exit 1 if any was refused."""
    if unknown := [text for text in messages if text.startswith("--")]:
        ctx.fail(f"No such option: {unknown[0]}")
    with workers(warm=True) as pool:
        from bot import app
        from bot.platforms.terminal import local, shell

        config, home = locate(ctx)
        files = (local.attach(attach),) if attach else ()

        async def talk() -> bool:
            async with app.throwaway(config, home, pool) as bot:
                return await shell.Shell(bot, as_json=as_json).say(messages, files)

        raise typer.Exit(0 if asyncio.run(talk()) else 1)


@app.command()
def run(
    ctx: typer.Context,
    irc: Annotated[
        str | None, typer.Option(metavar="URL", help="As in 'ircs://irc.example.net/#class'.")
    ] = None,
) -> None:
    """Serve every network in the config, or the one in the URL."""
    from pydantic import ValidationError

    from bot.config import explain
    from bot.config.home import make_private
    from bot.config.irc import IrcSettings

    config, home = locate(ctx)
    if irc:
        try:
            only = {"irc": (IrcSettings(url=irc),), "discord": None}
        except ValidationError as error:
            raise UserError(f"--irc {explain(error)}") from None
        config = config.model_copy(update=only)
    if not (config.irc or config.discord):
        raise UserError(
            "There is no network to serve. Run `mentorbot init`, or name one: "
            "mentorbot run --irc 'ircs://irc.example.net/#class'"
        )
    start_logging(config.secrets(), logging.INFO)
    if file := config_path(ctx):
        make_private(file.with_name(".env"))
    with lock_home(home), workers(config.workers, warm=True) as pool:
        from bot import app

        async def serve() -> None:
            await app.wait_for_space(home)
            async with app.running(config, home, pool) as bot:
                await app.serve(bot)

        until_stopped(serve())
