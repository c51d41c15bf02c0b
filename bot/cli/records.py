"""What the commands on the record share: the database, a room by its name, and tables."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.cli.common import locate, require_database, workers
from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.errors import UserError
from bot.storage import database
from bot.text import listing, one_line, quote
from bot.transcript.store import lines

RoomArgument = Annotated[
    str, typer.Argument(metavar="[ROOM]", help="As in 'mentorbot logs list'.", show_default=False)
]


@contextmanager
def open_records(ctx: typer.Context) -> Iterator[Environment]:
    """The home's database, whether or not a bot is running on it."""
    config, home = locate(ctx)
    require_database(home)
    try:
        with workers() as pool, closing(database.connect(home.database)) as db:
            yield Environment(config, home, db, pool, time.time)
    except BrokenPipeError:
        raise
    except FileExistsError as error:
        raise UserError(f"{error.filename} exists already. Give a new name.") from None
    except (OSError, sqlite3.Error) as error:
        raise UserError(f"That failed: {error}.") from None


def rooms_named(env: Environment, name: str) -> list[RoomId]:
    """The one room of this name, or every room for none. A shell makes `#` awkward to type."""
    titles = lines.titles(env.db)
    if not titles:
        raise UserError(f"No room has been logged in {env.home.state} yet.")
    if not name:
        return list(titles)
    folders = {room: lines.folder(env.db, room) or "" for room in titles}
    wanted = name.casefold().rstrip("/")
    for names in (
        lambda room: (folders[room],),
        lambda room: (titles[room], room.name),
        lambda room: (titles[room].lstrip("#&"), folders[room].replace("#", "")),
    ):
        matches = [room for room in titles if wanted in map(str.casefold, names(room))]
        if len(matches) == 1:
            return matches
        if matches:
            choice = listing((f"'{folders[room]}'" for room in matches), "or")
            raise UserError(f"Several rooms are called {quote(name)}. Write {choice}.")
    raise UserError(f"There is no room {quote(name)}. I have {listing(folders.values(), most=12)}.")


def print_table(rows: Iterable[Sequence[str | int]]) -> None:
    """The first row is the header. No cell is markup."""
    header, *body = ([Text(one_line(str(cell))) for cell in row] for row in rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in body:
        table.add_row(*row)
    console = Console()
    console.width = console.width if console.is_terminal else 200
    console.print(table)
