"""Whose model a command uses: the speaker's latest in this room, else the room's latest."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.chat import Quotation
from bot.data import Dataset, Origin, Task
from bot.data.model import Model
from bot.errors import UserError
from bot.lab import fitting
from bot.services.context import Context
from bot.services.sources import get_data
from bot.store import models
from bot.store.models import Saved
from bot.text import code

_PACKED_AT_ONCE = 1_000_000  # bytes of features; more would hold up everyone else


async def latest(ctx: Context) -> Model:
    if model := await find(ctx):
        return model
    raise UserError(
        f"There is no model here yet. Make one with {code('!train flowers')}, or with your own "
        f"points, as in {code('!train 1 1 blue; 3 2 red')}."
    )


async def find(ctx: Context) -> Model | None:
    """Like `latest`. A model of the board is fitted again first, if the board has changed."""
    db, room, person = ctx.hub.db, ctx.room, ctx.person.id
    saved = models.find(db, room, person)
    if saved is None or saved.on_board:
        await ctx.catch_up()
        saved = models.find(db, room, person) or models.find(db, room, None)
    if saved is None:
        return None
    data = await board_of(ctx, saved) if saved.on_board else data_of(ctx, saved)
    point = models.prediction(db, ctx.message, saved.id)
    point = point if point and len(point) == len(data.names) else None
    own = saved.person == person
    if not own and data.origin is Origin.TYPED:
        data = replace(data, source=data.source.replace("your", "their", 1))
    model = Model(saved.fit, data, saved.settings, saved.walk, point, saved.id, own)
    if saved.on_board and models.digest(data) != saved.digest:
        fit = await ctx.hub.workers.run(fitting.refit, model, data)
        model = replace(model, fit=fit, walk={}, refitted=True)
        models.save_refit(db, model)
    return model


async def peek(ctx: Context) -> Model | None:
    """The model, only to compare with data that the command brought. The command stays as it is."""
    with suppress(UserError):
        apart = replace(ctx)
        model = await find(apart)
        return model if apart.message == ctx.message else None
    return None


def data_of(ctx: Context, saved: Saved) -> Dataset:
    """A stored model's data. What the command makes of it is as private, and is erased with it."""
    if saved.off_record:
        ctx.go_off_record()
    if (data := models.data_of(ctx.hub.db, ctx.room, saved.person)) is None:
        raise UserError(
            "I dropped your model to save space: I keep only the newest ones of very large data. "
            "Send the data again to get it back."
        )
    author = saved.author or Quotation(saved.person, saved.at)
    if author.person != ctx.person.id and data.origin is not Origin.SET:
        ctx.quotations = (author,)
    return data


async def board_of(ctx: Context, saved: Saved) -> Dataset:
    """The board as it is now, read the way that this model read it."""
    message = replace(ctx.message, attachments=(), quoted="")
    bare = replace(ctx, invocation=replace(ctx.invocation, message=message))
    how = saved.settings
    positive = how.positive if saved.task is Task.CLASSIFY else ""
    try:
        return await get_data(
            bare, "", saved.task, label=how.label, features=how.features, positive=positive
        )
    except UserError as error:
        raise UserError(f"The model follows the board, which has changed. {error}") from None


async def save(ctx: Context, model: Model) -> None:
    """Make it the speaker's model in this room."""
    slow = model.data.x.nbytes > _PACKED_AT_ONCE
    packed = await asyncio.to_thread(models.pack, model.data) if slow else None
    models.save(ctx.hub.db, ctx.message, ctx.hub.now(), model, packed, *ctx.quotations)
