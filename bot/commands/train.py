"""`!train` and `!regress`."""

from dataclasses import replace

from bot.chat import Reply
from bot.commands import current
from bot.commands.options import (
    L2,
    Data,
    Degree,
    Features,
    Label,
    Lr,
    Multi,
    Positive,
    Scale,
    Seed,
    Solver,
    Steps,
    classifier,
)
from bot.data import Dataset, Origin, Task
from bot.data.model import Model, Settings
from bot.data.sets import SETS
from bot.data.tuning import Tuning
from bot.errors import UserError
from bot.lab import fitting, training
from bot.ml.fit import Kind
from bot.services.access import OWN
from bot.services.adding import after_change, board_data, get_data_or_board, now_tuned
from bot.services.boards import Boards
from bot.services.context import Context
from bot.services.declaration import Example, Uses, command
from bot.services.sources import get_data, is_given, named_sets
from bot.store import models
from bot.store.boards import load
from bot.text import code


@command(
    "Models",
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
    examples=[
        Example("!train flowers", "8 of 8"),
        Example("!train 1 1 blue; 2 1 blue; 3 2 red; 4 2 red", "P(red)"),
        Example("!train circles degree=2", "²"),
        Example("!train spam solver=gd lr=0.3 steps=5000", "-3.953"),
    ],
)
async def train(
    ctx: Context,
    boards: Boards,
    data: Data = "",
    *,
    degree: Degree = None,
    l2: L2 = None,
    scale: Scale = None,
    solver: Solver = None,
    lr: Lr = None,
    steps: Steps = None,
    seed: Seed = None,
    multi: Multi = None,
    label: Label = "",
    features: Features = (),
    positive: Positive = "",
) -> Reply:
    """Fit logistic regression to points, a file or a data set, and draw it.

    It becomes your model, for `!predict`. Three classes or more get one model each (one-vs-all).
    With no data it fits the room's board, and `degree=`, `l2=`, `scale=` and `multi=` then stay
    set for the board.
    """
    solver = _solver(solver, lr, steps)
    how = Settings(solver=solver, lr=lr, steps=steps, seed=seed or 0)
    how = replace(how, label=label, features=features, positive=positive)
    found = await _own_data(ctx, data, Task.CLASSIFY, how) or await get_data_or_board(
        ctx, boards, data, label=label, features=features, positive=positive
    )
    if isinstance(found, Dataset) and found.origin is not Origin.BOARD:
        how = replace(how, degree=degree or 1, l2=l2, scale=bool(scale))
        return await _fit(ctx, classifier(multi), found, how)
    tuning = boards.get(ctx.room).tuning.changed(degree, l2, scale, multi)
    if isinstance(found, Dataset):
        return await _train_board(ctx, boards, found, how, tuning)
    # The points went on the board, as with !add.
    if isinstance(points := await board_data(ctx, positive), str):
        return replace(found, text=f"{found.text} {points}")
    if how == Settings() and {degree, l2, scale, multi} == {None}:
        return await after_change(found, fit_board(ctx, points, keep=True))
    return await after_change(found, _train_board(ctx, boards, points, how, tuning))


async def _train_board(
    ctx: Context, boards: Boards, data: Dataset, how: Settings, tuning: Tuning
) -> Reply:
    """Fit the board, and keep the settings for everyone if this is a fit that its page can show."""
    is_new = tuning != boards.get(ctx.room).tuning
    kind, settings = tuning.applied(data, how)
    reply = await _fit(ctx, Kind.SOFTMAX if tuning.softmax else kind, data, settings)
    if how != Settings(positive=how.positive):
        note = "With these options the fit is yours alone: the board keeps its own."
    elif not is_new:
        return reply
    elif boards.may_change(ctx.message):
        boards.tune(ctx.message, tuning)
        note = now_tuned(tuning)
    else:
        why = "This is off the record" if ctx.message.off_record else "The board is locked"
        note = f"{why}, so the fit is yours alone: the board keeps its own."
    return replace(reply, text=f"{reply.text} {note}", short=f"{reply.short} {note}")


@command(
    "Models",
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
    examples=[
        Example("!regress 1 3; 2 5; 3 7.5; 4 9", "R²"),
        Example("!regress 1 1; 2 4; 3 9; 4 16 degree=2", "R² = 1"),
    ],
)
async def regress(
    ctx: Context,
    data: Data = "",
    *,
    degree: Degree = None,
    l2: L2 = None,
    scale: Scale = None,
    solver: Solver = None,
    lr: Lr = None,
    steps: Steps = None,
    seed: Seed = None,
    label: Label = "",
    features: Features = (),
) -> Reply:
    """Fit linear regression, which predicts a number, and draw it with its residuals.

    Each point ends in the number to predict. Alone, it fits the room's board.
    """
    solver = _solver(solver, lr, steps)
    how = Settings(degree or 1, l2, solver, lr, steps, seed or 0, None, label, features)
    how = replace(how, scale=bool(scale))
    found = await _own_data(ctx, data, Task.REGRESS, how) or await get_data(
        ctx, data, Task.REGRESS, label=label, features=features
    )
    return await _fit(ctx, Kind.LINEAR, found, how)


async def fit_board(ctx: Context, data: Dataset, *, keep: bool) -> Reply:
    """What a bare `!train` does, for a command that has just changed the board.

    With `keep`, a speaker who fitted the board with options of their own keeps those.
    """
    if keep and (own := current.board_model(ctx)):
        data = replace(await current.board_of(ctx, own), remarks=data.remarks)
        kind, how = current.method_of(ctx, data, own)
    else:
        kind, how = current.method(ctx, data, Settings())
    return await _fit(ctx, kind, data, how)


async def _fit(ctx: Context, kind: Kind, data: Dataset, how: Settings) -> Reply:
    fitting.check(kind, data, how)
    fit, reply = await ctx.hub.workers.run(training.train, kind, data, how)
    await current.save(ctx, Model(fit, data, how))
    return reply


def _solver(solver: str | None, lr: float | None, steps: int | None) -> str:
    descending = lr is not None or steps is not None
    if solver == "exact" and descending:
        raise UserError(
            f"{code('lr=')} and {code('steps=')} are for gradient descent, and the exact fit takes "
            f"neither. Try {code('solver=gd')}."
        )
    return solver or ("gd" if descending else "exact")


async def _own_data(ctx: Context, text: str, task: Task, how: Settings) -> Dataset | None:
    """With an empty board, options by themselves can only mean the speaker's last data again."""
    options_only = ctx.call.typed.strip() or ctx.call.options
    if not options_only or is_given(ctx, text):
        return None
    if load(ctx.hub.db, ctx.room).points:
        return None
    own = models.find(ctx.hub.db, ctx.room, ctx.person.id)
    data = current.data_of(ctx, own) if own and not own.on_board else None
    if data is None or not (how.label or how.features or how.positive):
        return replace(data, remarks=()) if data and data.task is task else None
    # Only the chosen columns were kept, so others have to come from where those did.
    names = [
        name
        for name, each in named_sets(ctx).items()
        if each.source == data.source and (name in SETS) == (data.origin is Origin.SET)
    ]
    if not names:
        raise UserError(
            f"I kept only what I used of {data.source}. To choose other columns or classes, send "
            "the data again with those options."
        )
    return await get_data(
        ctx, names[0], task, label=how.label, features=how.features, positive=how.positive
    )
