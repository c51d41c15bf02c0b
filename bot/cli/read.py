"""`mentorbot read`: how a sentence is understood, for authors of notes and wordings."""

import asyncio
from typing import Annotated

import typer

from bot.app import throwaway
from bot.cli.common import locate, subcommands, workers
from bot.core.messages import Call
from bot.platforms.terminal import local
from bot.text import plain

app = subcommands()


@app.command()
def read(
    ctx: typer.Context, sentences: Annotated[list[str], typer.Argument(metavar="SENTENCE...")]
) -> None:
    """Show how the last sentence is understood. Earlier ones are said first, as its context."""
    config, home = locate(ctx)

    async def show() -> None:
        async with throwaway(config, home, pool) as bot:
            for text in sentences[:-1]:
                line = text if text.startswith(config.prefix) else f"mentor: {text}"
                if task := bot.dispatcher.receive(local.message(line)):
                    await task
            call = Call("interpret", options={"text": sentences[-1]})
            print(plain((await bot.runner.run(local.message(""), call)).text))

    with workers() as pool:
        asyncio.run(show())
