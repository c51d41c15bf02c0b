"""`mentorbot lessons`, for authors."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from bot.app import Bot, throwaway
from bot.cli.common import locate, subcommands, workers
from bot.cli.preview import preview_lines
from bot.config import SHIPPED_LESSONS
from bot.course.classroom.dry_run import DryRun, dry_run
from bot.course.engine.lesson import LessonError
from bot.course.lessons.course import name_of, source_of
from bot.course.lessons.parser import parse
from bot.errors import UserError
from bot.text import count, plain, with_prefix

app = subcommands(help="Write and check lessons.", no_args_is_help=True)
Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command("list")
def list_(ctx: typer.Context) -> None:
    """List the course, with each lesson's file."""

    async def show(bot: Bot) -> bool:
        course = bot.course
        paths, lessons = course.files(), course.lessons()
        width = max(map(len, paths), default=0)
        for name in (*lessons, *sorted(paths.keys() - lessons.keys())):
            title = lessons[name].title if name in lessons else "has faults: run lessons check"
            print(f"{name:{width}}  {title}  ({paths[name]})")
        return True

    _with_bot(ctx, show)


@app.command()
def new(ctx: typer.Context, name: Name) -> None:
    """Start a lesson in the home's lessons folder: a small example, or a shipped one to reword."""
    name = "-".join(name.lower().removesuffix(".md").split())
    if not re.fullmatch(r"\w[\w-]{0,59}", name):
        raise UserError("A lesson's name is a few letters, digits and hyphens, as in my-lesson.")
    path = locate(ctx)[1].lessons / f"{name}.md"
    shipped = SHIPPED_LESSONS / path.name
    model = shipped if shipped.is_file() else files("bot.course.lessons") / "template.md"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(model.read_text("utf-8"))
    except OSError as error:
        raise UserError(f"Cannot make {path}: {error.strerror}.") from None
    print(f"Wrote {path}. Edit it, then run: mentorbot lessons preview {name}")


@app.command()
def check(
    ctx: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
) -> None:
    """Run every block of these lessons or files, or of all. Exit 1 if any has a fault."""

    async def check_all(bot: Bot) -> bool:
        paths = [_path(bot, name) for name in names or bot.course.files()]
        all_fine = True
        for path in paths:
            outcome = await _dry_run(bot, path)
            fine = f"{path}: fine, about {count(outcome.minutes, 'minute')}"
            print("\n".join(map(str, outcome.faults)) or fine)
            all_fine &= not outcome.faults
        return all_fine

    _with_bot(ctx, check_all)


@app.command()
def preview(ctx: typer.Context, name: Name) -> None:
    """Print the whole class at once, with its length in minutes."""

    async def show(bot: Bot) -> bool:
        outcome = await _dry_run(bot, _path(bot, name))
        for line in (*preview_lines(outcome), *map(str, outcome.faults)):
            print(plain(with_prefix(line, bot.config.prefix)))
        return not outcome.faults

    _with_bot(ctx, show)


def _with_bot(ctx: typer.Context, work: Callable[[Bot], Awaitable[bool]]) -> None:
    config, home = locate(ctx)

    async def run() -> bool:
        async with throwaway(config, home, pool) as bot:
            return await work(bot)

    with workers() as pool:
        raise typer.Exit(0 if asyncio.run(run()) else 1)


def _path(bot: Bot, name: str) -> Path:
    course = bot.course
    if name.endswith(".md") and Path(name).is_file():
        return Path(name)
    return course.files().get(name) or course.files()[course.find(name).name]


async def _dry_run(bot: Bot, path: Path) -> DryRun:
    try:
        return await dry_run(
            bot.runner,
            bot.classroom.builtin_steps,
            parse(name_of(path), source_of(path), str(path)),
        )
    except LessonError as error:
        return DryRun(faults=[error])
