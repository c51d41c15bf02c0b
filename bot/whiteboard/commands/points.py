"""`!add`, `!points`, `!undo` and `!clear`: the room's board."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from bot.core.access import SHARED
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Attachment, Result
from bot.core.options import Option, number, whole
from bot.datasets.board import Board, Point
from bot.datasets.columns import Choice
from bot.datasets.given import points_of
from bot.datasets.tables.cells import is_number
from bot.datasets.tuning import AUTO
from bot.errors import UserError
from bot.models import data_views
from bot.models.commands.options import Degree, Features, Label, Multi, Scale
from bot.models.commands.sources import brought, read, set_names
from bot.models.commands.train import fit_board
from bot.text import code, count, inert, listing, quote
from bot.whiteboard.boards import Boards, in_charge
from bot.whiteboard.replies import (
    after_change,
    board_data,
    in_brief,
    now_tuned,
    put_on_board,
    quoted,
)

LISTED_CHARACTERS = 700  # two lines on IRC


def _penalty(text: str) -> float:
    return AUTO if text.lower() == "auto" else number(0)(text)


def _point_id(text: str) -> int:
    return whole(1, 10**9)(text.removeprefix("#"))


Move = Annotated[int | None, Option("The number of a point to replace", _point_id)]
Penalty = Annotated[float | None, Option("The board's penalty, or `auto`", _penalty)]


@command(
    "Data",
    access=SHARED,
    uses=Uses.BOARD,
    takes_file=True,
    examples=[
        Example("!add 2 1 blue", "#1 (2, 1) blue"),
        Example("!add flowers", "8 points"),
        Example("!add 2.5 1 blue move=1", "(2.5, 1) blue", given=("!add 2 1 blue",)),
    ],
)
async def add(
    ctx: Context,
    boards: Boards,
    points: Annotated[str, Option("Points, or a data set's name", suggest=set_names)] = "",
    *,
    move: Move = None,
    label: Label = "",
    features: Features = (),
    degree: Degree = None,
    l2: Penalty = None,
    scale: Scale = None,
    multi: Multi = None,
) -> Result:
    """Put points on the room's shared board.

    I fit the board as soon as it has two classes. `degree=`, `l2=`, `scale=` and `multi=` stay set
    for the board.
    """
    boards.check_open(ctx.message, before := boards.get(ctx.room))
    given, tuned = brought(ctx, points), {degree, l2, scale, multi} != {None}
    tuning = before.tuning.changed(degree, l2, scale, multi)
    if given:
        new_points, remarks = await read(
            ctx, points_of, given, Choice(label=label, features=features)
        )
        if move is None:
            reply = put_on_board(ctx, boards, new_points, remarks)
        elif len(new_points) == 1:
            moved = boards.move(ctx.message, move, new_points[0])
            reply = Result(f"Point #{move} is now {moved}.", values={"ids": [move]})
        else:
            raise UserError(f"{code('move=')} takes one point, and that is {len(new_points)}.")
    elif tuned and move is None:
        reply = Result(now_tuned(tuning))
    else:
        raise UserError(f"Add what? Try {code('!add 2 1 blue')} or {code('!add flowers')}.")
    if tuned:
        boards.tune(ctx.message, tuning)
    if isinstance(data := await board_data(ctx), str):
        return replace(reply, text=f"{reply.text} {data}", short=reply.short or reply.text)
    return await after_change(reply, fit_board(ctx, data, keep=not tuned))


@command(
    "Data",
    uses=Uses.BOARD,
    examples=[Example("!points", "#2 (3, 1.5) red", given=("!add 2 1 blue; 3 1.5 red",))],
)
async def points(ctx: Context, boards: Boards) -> Result:
    """List the board's points, each as I read it, and draw them with no fit."""
    board = boards.get(ctx.room)
    values = {
        "ids": [point.id for point in board.points],
        "points": [list(point.x) for point in board.points],
        "labels": [point.label for point in board.points],
        "features": list(board.names),
        "locked": board.locked,
    }
    if not board.points:
        return Result(f"The board is empty. Try {code('!add 2 1 blue')}.", values=values)
    has = f"The {'locked ' * board.locked}board has {count(len(board.points), 'point')}"
    sizes = (f"{name}: {n}" for name, n in Counter(p.label for p in board.points).items())
    summary = f"{has} ({listing(sizes, most=6)})."
    shown = quoted(board.points[: LISTED_CHARACTERS // 8])
    scene = await ctx.env.workers.run(data_views.draw_board, board)
    if len(listed := "; ".join(each.text for each in shown)) <= LISTED_CHARACTERS:
        text = f"{has} ({', '.join(board.names)}): {listed}"
        return Result(text, summary, scene, quotations=shown, values=values)
    shown = quoted(board.points[-3:])
    latest = "; ".join(each.text for each in shown)
    text = f"{summary} The latest: {latest}. The file has them all."
    return Result(text, summary, scene, _as_file(board), quotations=shown, values=values)


def _cell(text: str) -> str:
    return text if is_number(text) else inert(text)


def _as_file(board: Board) -> Attachment:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["id", *map(_cell, board.names), _cell(board.label or "label")])
    writer.writerows([point.id, *point.x, _cell(point.label)] for point in board.points)
    return Attachment("board.csv", text.getvalue().encode("utf-8-sig"))


@command(
    "Data",
    access=SHARED,
    uses=Uses.BOARD,
    reruns=False,
    examples=[Example("!undo", "(2, 1) blue", given=("!add 2 1 blue",))],
)
async def undo(ctx: Context, boards: Boards) -> Result:
    """Take back your own last change to the board, `!clear` included."""
    change = boards.undo(ctx.message)
    if change.kind == "add" and change.added:
        done = f"Took {in_brief(change.added)} off the board."
    elif change.removed and (change.added or change.kind == "clear"):
        done = f"Put {in_brief(change.removed)} back on the board."
    else:
        done = "Took back your last change, though others had changed those points since."
    return _with_size(boards.get(ctx.room), done, change.removed)


@command(
    "Data",
    access=SHARED,
    uses=Uses.BOARD,
    reruns=False,
    examples=[
        Example("!clear", "8 points", given=("!add flowers",)),
        Example("!clear #3", "7 points", given=("!add flowers",)),
    ],
)
async def clear(
    ctx: Context,
    boards: Boards,
    which: Annotated[str, Option("`mine`, `all`, or points' numbers")] = "",
) -> Result:
    """Take points off the board: your own, or all of them if you are a mentor.

    `!clear #3` takes one off, and `!clear mine` only yours. `!undo` brings them back.
    """
    word = which.lower()
    boards.check_open(ctx.message, board := boards.get(ctx.room))
    everyone = word in ("all", "board") or (not word and in_charge(ctx.message))
    if everyone or word in ("", "mine"):
        ids = [point.id for point in board.points if everyone or point.person == ctx.person.id]
    elif re.fullmatch(r"(?:#?\d{1,9}(?:[\s,;]+|\Z))+", word):
        ids = list(dict.fromkeys(map(int, re.findall(r"\d+", word))))
    else:
        raise UserError(
            f"I can clear {code('mine')}, {code('all')} or {code('#3')}, not {quote(which)}."
        )
    if not board.points:
        return _with_size(boards.get(ctx.room), "There was nothing to clear.")
    if not ids:
        raise UserError("None of the points are yours. Only a mentor can clear other people's.")
    boards.clear(ctx.message, ids)
    wanted = set(ids)
    cleared = [point for point in board.points if point.id in wanted]
    some_left = not word and len(ids) < len(board.points)
    yours = " (only a mentor can clear other people's)" if some_left else ""
    done = f"Cleared {in_brief(cleared)}{yours}; {code('!undo')} takes that back."
    return _with_size(boards.get(ctx.room), done, cleared)


def _with_size(board: Board, done: str, named: Sequence[Point] = ()) -> Result:
    left = len(board.points)
    now = f"The board has {count(left, 'point')}." if left else "The board is empty."
    return Result(f"{done} {now}", quotations=quoted(named[:3]), values={"points": left})
