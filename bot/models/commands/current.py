"""Whose model a command uses: the speaker's latest in this room, else the room's latest."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.core.context import Context
from bot.core.messages import Quotation, Result
from bot.datasets import Dataset, Origin, Task
from bot.errors import UserError
from bot.models import fitting, store, training
from bot.models.commands.sources import get_data
from bot.models.family import USUAL
from bot.models.model import MULTI, Model, Settings
from bot.models.store import Saved
from bot.text import code
from bot.whiteboard.replies import board_data
from bot.whiteboard.store import boards

_PACKED_AT_ONCE = 1_000_000  # bytes of features; more would hold up everyone else


async def latest(ctx: Context) -> Model:
    if model := await find(ctx):
        return model
    if isinstance(data := await board_data(ctx), Dataset):
        model = await ctx.env.workers.run(fitting.fit_model, data, usual_settings(ctx, data))
        return replace(model, point=_last_point(ctx, model.id, data))
    raise UserError(
        f"There is no model here yet. Make one with {code('!train flowers')}, or with your own "
        f"points, as in {code('!train 1 1 blue; 3 2 red')}."
    )


async def find(ctx: Context) -> Model | None:
    """Like `latest`. A model of the board is fitted again first, if the board has changed."""
    db, room, person = ctx.env.db, ctx.room, ctx.person.id
    saved = store.find(db, room, person)
    if saved is None or saved.on_board:
        await ctx.catch_up()
        saved = store.find(db, room, person) or store.find(db, room, None)
    if saved is None:
        return None
    data = await board_of(ctx, saved) if saved.on_board else data_of(ctx, saved)
    own = saved.person == person
    if not own and data.origin is Origin.TYPED:
        data = replace(data, source=data.source.replace("your", "their", 1))
    settings = settings_now(ctx, data, saved) if saved.on_board else saved.settings
    is_stale = saved.on_board and (settings, store.digest(data)) != (saved.settings, saved.digest)
    if saved.fit and not is_stale:
        fit = settings.family.restore(saved.fit, data, settings.options)
        model = Model(fit, data, settings, saved.walk, id=saved.id)
    else:
        model = await ctx.env.workers.run(fitting.fit_model, data, settings)
        store.save_refit(db, model := replace(model, id=saved.id, refitted=True))
    plain = Settings.of(MULTI["ova"], positive=settings.positive, chosen=settings.chosen)
    point = _last_point(ctx, saved.id, data)
    return replace(model, point=point, own=own, apart=_departs(ctx, model, plain))


def _last_point(ctx: Context, model_id: int, data: Dataset) -> tuple[float, ...] | None:
    point = store.prediction(ctx.env.db, ctx.message, model_id)
    return point if point and len(point) == len(data.names) else None


def usual_settings(ctx: Context, data: Dataset, own: Settings | None = None) -> Settings:
    """How data is fitted unless someone says otherwise. For the board, its settings say."""
    if data.origin is Origin.BOARD and data.task is Task.CLASSIFY:
        return Settings.of_board(boards.load(ctx.env.db, ctx.room).tuning, data, own)
    return Settings.of(USUAL[data.task])


def settings_now(ctx: Context, data: Dataset, saved: Saved) -> Settings:
    """How a stored model of the board is to be fitted now."""
    if saved.fit and (saved.settings.chosen or not saved.classifies_board):
        return saved.settings
    return usual_settings(ctx, data, saved.settings)


def _departs(ctx: Context, model: Model, own: Settings) -> bool:
    """Whether it classifies the board in another way than by `own` and the board's settings."""
    if model.data.origin is not Origin.BOARD or model.settings.model not in MULTI.values():
        return False
    return model.settings != usual_settings(ctx, model.data, own)


def board_model(ctx: Context) -> Saved | None:
    """The speaker's model, if it classifies the board and may be carried into a recorded change."""
    saved = store.find(ctx.env.db, ctx.room, ctx.person.id)
    return saved if saved and saved.classifies_board and not saved.off_record else None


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
    if (data := store.data_of(ctx.env.db, ctx.room, saved.person)) is None:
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
    if saved.off_record:  # the points are everyone's, but its options and weights are not
        ctx.go_off_record()
    message = replace(ctx.message, attachments=(), quoted="")
    bare = replace(ctx, message=message)
    try:
        return await get_data(bare, "", saved.task, **saved.settings.columns)
    except UserError as error:
        raise UserError(f"The model follows the board, which has changed. {error}") from None


async def train(ctx: Context, data: Dataset, settings: Settings) -> Result:
    """Fit a new model for the speaker, and describe it."""
    fitting.check(data, settings)
    model, result = await ctx.env.workers.run(training.train, data, settings)
    await save(ctx, model)
    return result


async def save(ctx: Context, model: Model) -> None:
    """Make it the speaker's model in this room."""
    chosen = _departs(ctx, model, model.settings)
    model = replace(model, settings=replace(model.settings, chosen=chosen))
    slow = model.data.x.nbytes > _PACKED_AT_ONCE
    packed = await asyncio.to_thread(store.pack, model.data) if slow else None
    store.save(ctx.env.db, ctx.message, ctx.env.now(), model, packed, *ctx.quotations)
