"""Whose model a command uses: the speaker's latest in this room, else the room's latest."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.chat import Quotation
from bot.data import Dataset, Origin, Task
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import fitting
from bot.ml.fit import Kind
from bot.services.adding import board_data
from bot.services.context import Context
from bot.services.sources import get_data
from bot.store import boards, models
from bot.store.models import Saved
from bot.text import code

_PACKED_AT_ONCE = 1_000_000  # bytes of features; more would hold up everyone else


async def latest(ctx: Context) -> Model:
    if model := await find(ctx):
        return model
    if isinstance(data := await board_data(ctx), Dataset):
        kind, how = method(ctx, data, Settings())
        model = await ctx.hub.workers.run(fitting.fit_model, kind, data, how)
        return replace(model, point=_last_point(ctx, model.id, data))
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
    own = saved.person == person
    if not own and data.origin is Origin.TYPED:
        data = replace(data, source=data.source.replace("your", "their", 1))
    fit, how, walk, refitted = saved.fit, saved.settings, saved.walk, False
    if fit is None or saved.on_board:
        kind, how = method_of(ctx, data, saved)
        if not fit or (kind, how, models.digest(data)) != (fit.kind, saved.settings, saved.digest):
            fit = (await ctx.hub.workers.run(fitting.fit_model, kind, data, how)).fit
            walk, refitted = {}, True
            models.save_refit(db, Model(fit, data, how, id=saved.id))
    model = Model(fit, data, how, walk, _last_point(ctx, saved.id, data), saved.id, own, refitted)
    plain = Settings(positive=how.positive, chosen=how.chosen)
    return replace(model, apart=_departs(ctx, model, plain))


def _last_point(ctx: Context, model_id: int, data: Dataset) -> tuple[float, ...] | None:
    point = models.prediction(ctx.hub.db, ctx.message, model_id)
    return point if point and len(point) == len(data.names) else None


def method(ctx: Context, data: Dataset, how: Settings) -> tuple[Kind, Settings]:
    """How data is fitted unless someone says otherwise. For the board, its settings say."""
    if data.origin is Origin.BOARD and data.task is Task.CLASSIFY:
        return boards.load(ctx.hub.db, ctx.room).tuning.applied(data, how)
    return fitting.USUAL[data.task], how


def method_of(ctx: Context, data: Dataset, saved: Saved) -> tuple[Kind, Settings]:
    """How a stored model of the board is to be fitted now."""
    if saved.fit and (saved.settings.chosen or not saved.classifies_board):
        return saved.fit.kind, saved.settings
    return method(ctx, data, saved.settings)


def _departs(ctx: Context, model: Model, how: Settings) -> bool:
    """Whether it classifies the board in another way than by `how` and the board's settings."""
    if model.data.origin is not Origin.BOARD or model.fit.kind not in models.BOARD_KINDS:
        return False
    return (model.fit.kind, model.settings) != method(ctx, model.data, how)


def board_model(ctx: Context) -> Saved | None:
    """The speaker's model, if it classifies the board."""
    saved = models.find(ctx.hub.db, ctx.room, ctx.person.id)
    return saved if saved and saved.classifies_board else None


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
    bare = replace(ctx, message=message)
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
    chosen = _departs(ctx, model, model.settings)
    model = replace(model, settings=replace(model.settings, chosen=chosen))
    slow = model.data.x.nbytes > _PACKED_AT_ONCE
    packed = await asyncio.to_thread(models.pack, model.data) if slow else None
    models.save(ctx.hub.db, ctx.message, ctx.hub.now(), model, packed, *ctx.quotations)
