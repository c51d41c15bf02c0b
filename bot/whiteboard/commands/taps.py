"""What the whiteboard calls to place a point or move a slider. Nobody types these."""

import sqlite3
from contextlib import suppress
from typing import Annotated

from bot import limits
from bot.core.access import SHARED
from bot.core.context import Context
from bot.core.declaration import Uses, command
from bot.core.messages import Result
from bot.core.options import Option, number, several
from bot.datasets.board import Point
from bot.errors import UserError
from bot.models import store
from bot.models.commands import current
from bot.models.commands.options import Degree, Scale
from bot.text import clean, one_line
from bot.whiteboard.boards import Boards
from bot.whiteboard.commands.points import Move, Penalty
from bot.whiteboard.replies import board_data

_values = several(number(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER))


@command("Data", examples=(), access=SHARED, uses=Uses.BOARD)
async def place(
    ctx: Context,
    boards: Boards,
    *,
    x: Annotated[tuple[float, ...], Option("A value for each feature", _values)],
    label: Annotated[str, Option("Its class")],
    move: Move = None,
) -> Result:
    """Add one point, or give one new values."""
    if not (label := one_line(clean(label)).strip()):
        raise UserError("Give the class a name.")
    if move is None:
        (point,), _ = boards.add(ctx.message, [Point(x, label)])
    else:
        point = boards.move(ctx.message, move, Point(x, label))
    await _follow_board(ctx, keep=True)
    return Result(str(point), values={"ids": [point.id]})


@command("Data", examples=(), access=SHARED, uses=Uses.BOARD)
async def tune(
    ctx: Context, boards: Boards, *, degree: Degree = None, l2: Penalty = None, scale: Scale = None
) -> Result:
    """Change how the board is fitted."""
    tuning = boards.get(ctx.room).tuning.changed(degree, l2, scale, None)
    boards.tune(ctx.message, tuning)
    await _follow_board(ctx, keep=False)
    return Result(str(tuning))


async def _follow_board(ctx: Context, *, keep: bool) -> None:
    """Make the board the speaker's model. It is fitted when used, as a tap must not wait."""
    if not isinstance(await board_data(ctx), str):
        with suppress(sqlite3.OperationalError):  # the change is stored, so it is not refused
            earlier = current.board_model(ctx) if keep else None
            store.save_unfitted(ctx.env.db, ctx.message, ctx.env.now(), earlier)
