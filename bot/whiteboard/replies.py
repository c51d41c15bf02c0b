"""Points that a command puts on the board, and what is said about them."""

import sqlite3
from collections.abc import Awaitable, Sequence
from dataclasses import replace

from bot.core.context import Context
from bot.core.messages import Quotation, Result
from bot.datasets import Dataset, Task
from bot.datasets.board import Point
from bot.datasets.classes import OneClass
from bot.datasets.columns import Choice
from bot.datasets.given import Text, dataset_of, points_of
from bot.datasets.tuning import Tuning
from bot.errors import UserError
from bot.models.commands.sources import brought, get_data, read
from bot.text import code, count, listing
from bot.whiteboard.boards import Boards
from bot.whiteboard.store.boards import load


async def get_data_or_board(
    ctx: Context,
    boards: Boards,
    text: str,
    *,
    label: str = "",
    features: Sequence[str] = (),
    positive: str = "",
) -> Dataset | Result:
    """As `get_data`, but typed points of one class go on the board, and the reply says so."""
    try:
        return await get_data(
            ctx, text, Task.CLASSIFY, label=label, features=features, positive=positive
        )
    except OneClass:
        given = brought(ctx, text)
        if not isinstance(given, Text):
            raise
    await ctx.catch_up()
    points, remarks = await read(ctx, points_of, given, Choice(label=label, features=features))
    return put_on_board(ctx, boards, points, remarks)


def put_on_board(
    ctx: Context, boards: Boards, points: Sequence[Point], remarks: Sequence[str]
) -> Result:
    added, replaced = boards.add(ctx.message, points)
    instead = f", in place of {count(replaced, 'point')} before your edit" if replaced else ""
    text = f"Added {in_brief(added)} to the board{instead}."
    return Result(" ".join([text, *remarks]), short=text, values={"ids": [p.id for p in added]})


def now_tuned(tuning: Tuning) -> str:
    return f"The board's settings are now {code(str(tuning))}."


async def after_change(done: Result, fitting: Awaitable[Result]) -> Result:
    """A change to the board and then its fit. The change stands whatever becomes of the fit."""
    try:
        fitted = await fitting
    except UserError as error:
        return replace(done, text=f"{done.text} I could not fit the board. {error}")
    except sqlite3.OperationalError:
        return replace(done, text=f"{done.text} Its fit was not kept: my disk is probably full.")
    return replace(
        fitted,
        text=f"{done.text} {fitted.text}",
        short=f"{done.short or done.text} {fitted.short}",
        values={**fitted.values, **done.values},
    )


def quoted(points: Sequence[Point]) -> tuple[Quotation, ...]:
    """Points as a reply lists them."""
    return tuple(Quotation(point.person, point.at, f"#{point.id} {point}") for point in points)


def in_brief(points: Sequence[Point]) -> str:
    if len(points) <= 3 and len(points[0].x) <= 4:
        return listing(each.text for each in quoted(points))
    return count(len(points), "point")


async def board_data(ctx: Context, positive: str = "") -> Dataset | str:
    """The board's data, or a sentence on why it cannot be fitted yet."""
    board = load(ctx.env.db, ctx.room)
    try:
        return await read(ctx, dataset_of, board, Choice(positive=positive))
    except OneClass:
        return "I will fit it as soon as it has a point of another class."
    except UserError as error:
        return str(error)
