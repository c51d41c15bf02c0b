"""`!predict` and `!plot`."""

from typing import Annotated

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.core.options import Option
from bot.datasets import Dataset
from bot.datasets.files.query import Query, read_query_file
from bot.datasets.given import File
from bot.datasets.typed.query import read_query
from bot.errors import UserError
from bot.models import predicting, store, training
from bot.models.commands.current import latest
from bot.models.commands.sources import brought
from bot.text import code, listing, number, quote

MOST_POINTS = 1000


@command(
    "Models",
    access=OWN,
    uses=Uses.MODEL,
    takes_file=True,
    examples=[
        Example("!predict 4.5 1", "is red", given=("!train flowers",)),
        Example("!predict length=2 width=1", "is blue", given=("!train flowers",)),
    ],
)
async def predict(
    ctx: Context, point: Annotated[str, Option("A value for each feature")] = ""
) -> Result:
    """Ask the model about a new point, and mark it on the plot.

    It uses your latest model, or else the room's. Split several points with `;`, or attach a file.
    """
    model = await latest(ctx)
    data = model.data
    if not (point or ctx.message.attachments):
        typical = (
            column.levels[0] if column.levels else number(data.x[0, data.names.index(column.name)])
            for column in data.columns
        )
        example = f", as in {code('!predict ' + ' '.join(typical))}" if len(data.names) < 9 else ""
        names = listing((column.name for column in data.columns), most=8)
        raise UserError(f"Give me a point: its {names}{example}.")
    query = await _read(ctx, data, point)
    points = query.points
    if (rows := len(points) + len(query.unanswered)) > MOST_POINTS:
        raise UserError(f"That is {rows:,} points, and my limit is {MOST_POINTS:,} at once.")
    result = await ctx.env.workers.run(predicting.predict, model, query)
    store.save_prediction(ctx.env.db, ctx.message, ctx.env.now(), model.id, points[-1].tolist())
    return result


async def _read(ctx: Context, data: Dataset, text: str) -> Query:
    given = brought(ctx, text) if ctx.message.attachments else None
    if isinstance(given, File):
        return await ctx.env.workers.run(read_query_file, data.columns, given)
    return Query(read_query(data.columns, text))


@command(
    "Models",
    uses=Uses.MODEL,
    examples=[
        Example("!plot", "8 of 8", given=("!train flowers",)),
        Example("!plot each", "one-vs-all", given=("!train vehicles",)),
    ],
)
async def plot(
    ctx: Context,
    view: Annotated[str, Option("`each` for one panel a class", suggest=lambda _: ["each"])] = "",
) -> Result:
    """Draw your latest model again, or else the room's.

    `!plot each` shows the one-vs-all models one by one.
    """
    if view.lower() not in ("", "each"):
        raise UserError(
            f"{code('!plot')} draws the latest model, and has no use for {quote(view)}. "
            f"To fit and draw data, give it to {code('!train')}."
        )
    return await ctx.env.workers.run(training.plot, await latest(ctx), bool(view))
