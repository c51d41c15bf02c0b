"""Commands that open a model up: `!explain` and `!notebook`."""

from typing import Annotated

import numpy as np

from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.core.options import Option
from bot.datasets.typed.query import read_query
from bot.errors import UserError
from bot.models import notebook as notebooks
from bot.models import predicting
from bot.models.commands.current import latest
from bot.text import code


@command(
    "Models",
    uses=Uses.MODEL,
    examples=[
        Example("!explain", "P(red) = σ(", given=("!train flowers", "!predict 4.5 1")),
        Example("!explain 2 1", "below 0.5", given=("!train flowers",)),
    ],
)
async def explain(
    ctx: Context, point: Annotated[str, Option("A point, if not the last one predicted")] = ""
) -> Result:
    """Your last prediction, term by term, with its numbers."""
    model, opening = await latest(ctx), ""
    if point:
        row, *more = read_query(model.data.columns, point)
        if more:
            raise UserError(f"I explain one point at a time, and that is {len(more) + 1}.")
    elif model.point:
        row = np.array(model.point)
    else:
        row = model.data.x[0]
        opening = f"There is no {code('!predict')} to explain yet, so I take the first point."
    return await ctx.env.workers.run(predicting.explain, model, row, opening)


@command(
    "Seeing it learn",
    uses=Uses.MODEL,
    examples=[Example("!notebook", "as a notebook", given=("!train flowers",))],
)
async def notebook(ctx: Context) -> Result:
    """Your model as a Jupyter notebook: its data, and code that gives the same numbers."""
    return await ctx.env.workers.run(notebooks.notebook, await latest(ctx))
