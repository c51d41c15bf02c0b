"""`mentorbot logs people`, `data` and `erase`: what people cannot prove to be theirs in chat."""

import asyncio
import time
from contextlib import closing, suppress
from datetime import datetime
from typing import Annotated

import typer

from bot.app import build
from bot.cli.common import HomeInUse, lock_home
from bot.cli.records import open_records, print_table
from bot.core.environment import Environment
from bot.errors import UserError
from bot.privacy import personal_data, store
from bot.privacy.store import KnownPerson
from bot.storage import erasures
from bot.text import clean, count, listing, quote

TIMEOUT_SECONDS = 120
_WHO = "A nick, an account, a Discord user id, or an id from 'mentorbot logs people'."


def day(env: Environment, at: float) -> str:
    return f"{datetime.fromtimestamp(at, env.config.timezone):%Y-%m-%d}"


def people(ctx: typer.Context) -> None:
    """Everyone about whom anything is stored."""
    with open_records(ctx) as env:
        _show(env, store.everyone(env.db))


def data(ctx: typer.Context, who: Annotated[str, typer.Argument(help=_WHO)]) -> None:
    """Print all that is stored about a person, as JSON."""
    with open_records(ctx) as env:
        person = _find(env, who).id
        print(personal_data.as_json(person, personal_data.of(env, person)), end="")


def erase(
    ctx: typer.Context,
    who: Annotated[list[str], typer.Argument(help=_WHO)],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Erase people from the database, logs/ and the published site. The bot may be running."""
    with open_records(ctx) as env:
        matches = [_find(env, name) for name in who]
        _show(env, matches)
        if not yes:
            typer.confirm("Erase all that is stored about them? It cannot be undone.", abort=True)
        for person in matches:
            erasures.request_erasure(env.db, person.id)
        _wait_for_erasure(env, f"Erased {count(len(matches), 'person', 'people')}.")


def _wait_for_erasure(env: Environment, message: str) -> None:
    """Only whoever holds the home writes its files: a running bot, or else this process."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while erasures.is_erasing(env.db):
        if time.monotonic() > deadline:
            raise UserError(
                "The erasure is not finished, as another program is holding the home or reading "
                "the database. It is saved, and the bot finishes it as soon as it can."
            )
        with suppress(HomeInUse), lock_home(env.home):
            if asyncio.run(_erase_here(env, message)):
                return
        time.sleep(0.2)
    pushing = " The running bot takes them off the published site with its next push."
    print(message + (pushing if env.config.record.publish else ""))


async def _erase_here(env: Environment, message: str) -> bool:
    bot = build(env)
    await bot.eraser.catch_up()
    if erasures.is_erasing(env.db):
        return False
    print(message)
    try:
        with closing(bot.publisher) as publisher:
            if env.config.record.publish and await publisher.publish():
                print("The published site is up to date.")
    except UserError as error:
        raise UserError(f"{error} The bot tries again when it next runs.") from None
    return True


def _find(env: Environment, who: str) -> KnownPerson:
    everyone, wanted = store.everyone(env.db), who.casefold()
    matches = [each for each in everyone if each.id in (who, f"discord/{who}")]
    matches = matches or [each for each in everyone if wanted in map(str.casefold, each.names)]
    if not matches:
        raise UserError(f"Nothing is stored about {quote(who)}. See 'mentorbot logs people'.")
    if len(matches) > 1:
        ids = (f"{clean(each.id)} (last seen {day(env, each.last)})" for each in matches)
        raise UserError(f"Several people went by {quote(who)}. Name the id: {listing(ids, 'or')}.")
    return matches[0]


def _show(env: Environment, matches: list[KnownPerson]) -> None:
    rows = ((each.id, ", ".join(each.names), each.lines, day(env, each.last)) for each in matches)
    print_table([("id", "names", "lines", "last seen"), *rows])
