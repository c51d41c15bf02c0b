"""`!train` and `!regress`."""

from dataclasses import replace
from typing import Annotated, Any

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.datasets import Dataset, Origin, Task
from bot.datasets.sets import SETS
from bot.errors import UserError
from bot.models import fitting, store
from bot.models.commands import current
from bot.models.commands.options import Data, model_options
from bot.models.commands.sources import get_data, is_given, named_sets
from bot.models.family import USUAL, Values
from bot.models.model import MULTI, Settings
from bot.whiteboard.boards import Boards
from bot.whiteboard.replies import after_change, board_data, get_data_or_board, now_tuned
from bot.whiteboard.store.boards import load

_FIT = "degree l2 scale solver lr steps seed label features"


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
    **options: Annotated[Any, model_options(f"{_FIT} multi positive", Task.CLASSIFY)],
) -> Result:
    """Fit logistic regression to points, a file or a data set, and draw it.

    It becomes your model, for `!predict`. Three classes or more get one model each (one-vs-all).
    `model=` fits another kind of classifier. With no data it fits the room's board, and `degree=`,
    `l2=`, `scale=` and `multi=` then stay set for the board.
    """
    settings = _settings(Task.CLASSIFY, options)
    given = await _own_data(ctx, data, Task.CLASSIFY, settings) or await get_data_or_board(
        ctx, boards, data, **settings.columns
    )
    if isinstance(given, Dataset) and given.origin is not Origin.BOARD:
        return await current.train(ctx, given, settings)
    if isinstance(given, Dataset):
        return await _train_board(ctx, boards, given, settings, options)
    # The points went on the board, as with !add.
    if isinstance(points := await board_data(ctx, settings.positive), str):
        return replace(given, text=f"{given.text} {points}")
    if not options:
        return await after_change(given, fit_board(ctx, points, keep=True))
    return await after_change(given, _train_board(ctx, boards, points, settings, options))


async def _train_board(
    ctx: Context, boards: Boards, data: Dataset, settings: Settings, typed: Values
) -> Result:
    """Fit the board, and keep the settings for everyone if this is a fit that its page can show."""
    tuning = before = boards.get(ctx.room).tuning
    if settings.model in MULTI.values():
        multi = settings.model if typed.keys() & {"model", "multi"} else None
        tuning = before.changed(typed.get("degree"), typed.get("l2"), typed.get("scale"), multi)
        settings = Settings.of_board(tuning, data, settings)
    result = await current.train(ctx, data, settings)
    if replace(settings, positive="") != Settings.of_board(tuning, data):
        note = "With these options the fit is yours alone: the board keeps its own."
    elif tuning == before:
        return result
    elif boards.may_change(ctx.message):
        boards.tune(ctx.message, tuning)
        note = now_tuned(tuning)
    else:
        why = "This is off the record" if ctx.message.off_record else "The board is locked"
        note = f"{why}, so the fit is yours alone: the board keeps its own."
    return replace(result, text=f"{result.text} {note}", short=f"{result.short} {note}")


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
    **options: Annotated[Any, model_options(_FIT, Task.REGRESS)],
) -> Result:
    """Fit linear regression, which predicts a number, and draw it with its residuals.

    Each point ends in the number to predict. Alone, it fits the room's board. `model=` fits another
    kind of model.
    """
    settings = _settings(Task.REGRESS, options)
    given = await _own_data(ctx, data, Task.REGRESS, settings) or await get_data(
        ctx, data, Task.REGRESS, **settings.columns
    )
    return await current.train(ctx, given, settings)


async def fit_board(ctx: Context, data: Dataset, *, keep: bool) -> Result:
    """What a bare `!train` does, for a command that has just changed the board.

    With `keep`, a speaker who fitted the board with options of their own keeps those.
    """
    if keep and (own := current.board_model(ctx)):
        data = replace(await current.board_of(ctx, own), remarks=data.remarks)
        return await current.train(ctx, data, current.settings_now(ctx, data, own))
    return await current.train(ctx, data, current.usual_settings(ctx, data))


def _settings(task: Task, typed: Values) -> Settings:
    settings = Settings.of(USUAL[task]).changed(**typed)
    fitting.check_task(settings.family, task)
    return settings


async def _own_data(ctx: Context, text: str, task: Task, settings: Settings) -> Dataset | None:
    """With an empty board, options by themselves can only mean the speaker's last data again."""
    options_only = ctx.call.typed.strip() or ctx.call.options
    if not options_only or is_given(ctx, text):
        return None
    if load(ctx.env.db, ctx.room).points:
        return None
    own = store.find(ctx.env.db, ctx.room, ctx.person.id)
    data = current.data_of(ctx, own) if own and not own.on_board else None
    if data is None or not any(settings.columns.values()):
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
    return await get_data(ctx, names[0], task, **settings.columns)
