"""`mentorbot logs`."""

import math
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import people
from bot.cli.common import subcommands
from bot.cli.records import RoomArgument, open_records, print_table, rooms_named
from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.course.store import classes
from bot.errors import UserError
from bot.transcript.publishing import site
from bot.transcript.publishing.export import FORMS, lines_in
from bot.transcript.publishing.store import Period
from bot.transcript.store import lines
from bot.transcript.store.lines import Line

app = subcommands(help="Transcripts as files, and the people in them.", no_args_is_help=True)


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSONL = "jsonl"
    SITE = "site"


_BY_SUFFIX = {".md": Format.MARKDOWN, ".jsonl": Format.JSONL}
Day = Annotated[
    datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="Inclusive.")
]


@app.command("list")
def list_rooms(ctx: typer.Context) -> None:
    """The rooms that have a transcript."""
    with open_records(ctx) as env:
        rows: list[list[str | int]] = [["room", "lines", "classes", "from", "to"]]
        for room in rooms_named(env, ""):
            size, *ends = lines.extent(env.db, room)
            days = (people.day(env, at) if at else "" for at in ends)
            class_count = len(classes.lessons_in(env.db, room))
            rows.append([lines.folder(env.db, room) or "", size, class_count, *days])
        print_table(rows)


@app.command()
def export(
    ctx: typer.Context,
    room: RoomArgument = "",
    form: Annotated[
        Format | None, typer.Option("--format", "-f", help="Default: by --out's ending, else text.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="A new file; for a site, a folder. Default: print it."),
    ] = None,
    since: Day = None,
    until: Day = None,
) -> None:
    """Write out one room's transcript, or every room's. The bot may be running."""
    form = form or _BY_SUFFIX.get(out.suffix.lower() if out else "", Format.TEXT)
    if since and until and since > until:
        raise UserError("--since is later than --until.")
    with open_records(ctx) as env:
        zone, rooms = env.config.timezone, rooms_named(env, room)
        start = since.replace(tzinfo=zone).timestamp() if since else -math.inf
        end = (until.replace(tzinfo=zone) + timedelta(days=1)).timestamp() if until else math.inf
        if form is Format.SITE:
            out = _write_site(env, rooms, out or Path("site"), (start, end))
        else:
            _write_lines(env, rooms, form, out, (start, end))
    if out:
        print(f"Wrote {out}")


def _write_site(env: Environment, rooms: list[RoomId], folder: Path, period: Period) -> Path:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is not an empty folder. Name a new one with --out.")
    if len(rooms) == 1:
        site.write(env, rooms[0], folder, [period])
    else:
        site.write_all(env, {room: [period] for room in rooms}, folder)
    return folder / "index.html"


def _write_lines(
    env: Environment, rooms: list[RoomId], form: Format, out: Path | None, period: "Period"
) -> None:
    titles = lines.titles(env.db)
    with out.open("x", encoding="utf-8") if out else nullcontext(sys.stdout) as file:
        for room in rooms:
            transcript = lines_in(env.db, room, [period])
            transcript = _with_files(
                transcript, env.home.logs / (lines.folder(env.db, room) or ""), out
            )
            file.writelines(FORMS[form](titles[room], transcript, env.config.timezone))


def _with_files(transcript: Iterable[Line], source: Path, out: Path | None) -> Iterator[Line]:
    """Plots and files are copied to a folder beside `out`. With no `out`, they stay in logs/."""

    def placed(name: str) -> str:
        if out is None:
            return (source / name).as_posix()
        copy = Path(f"{out.stem}-files", name)
        (out.parent / copy).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # erased just now
            shutil.copyfile(source / name, out.parent / copy)
        return copy.as_posix()

    for line in transcript:
        picture, file = (name and placed(name) for name in (line.picture, line.file))
        yield line._replace(picture=picture, file=file) if picture or file else line


for tool in (people.people, people.data, people.erase):
    app.command()(tool)
