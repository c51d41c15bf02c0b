"""`!neuron` and `!kmeans`."""

import random
from typing import Annotated, Any

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.datasets import Task
from bot.errors import UserError
from bot.models import fitting
from bot.models.commands import current
from bot.models.commands.options import Data, Features, model_options
from bot.models.commands.sources import get_data, is_given
from bot.models.model import Settings
from bot.text import code


@command(
    "Models",
    examples=[
        Example("!neuron", "The unknown flower (4.5, 1) is red"),
        Example("!neuron spam lr=0.1 steps=5000 seed=1", "squared error"),
    ],
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
)
async def neuron(
    ctx: Context,
    data: Data = "",
    **options: Annotated[Any, model_options("lr steps seed scale label features positive")],
) -> Result:
    """Train one neuron on squared error, one random point at a time.

    With no data it learns the flowers. It takes 50,000 steps at rate 0.2 from small random
    weights, so runs differ a little unless you give a `seed=`. `!step` shows one update.
    """
    settings = Settings.of("neuron", **{"seed": random.randrange(1, 100)} | options)
    points = await get_data(ctx, data, Task.CLASSIFY, default="flowers", **settings.columns)
    return await current.train(ctx, points, settings)


@command(
    "Models",
    examples=[
        Example("!kmeans 1 1; 1 2; 2 1; 8 8; 9 8; 8 9 k=2", "3 points around (1.333, 1.333)"),
        Example("!kmeans iris", "elbow"),
    ],
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
)
async def kmeans(
    ctx: Context,
    data: Data = "",
    *,
    features: Features = (),
    **options: Annotated[Any, model_options("k seed")],
) -> Result:
    """Find groups in points that have no labels.

    Without `k=` it draws the cost for each k, and takes the one at the curve's elbow. With no
    data it groups your model's points, else the board's. `!step` shows one assign-and-move.
    """
    if data.isdecimal():
        raise UserError(f"For a number of clusters, type {code(f'!kmeans k={data[:2]}')}.")
    model = None if is_given(ctx, data) or features else await current.find(ctx)
    if model:
        points, features = fitting.without_labels(model.data), model.settings.features
    else:
        points = await get_data(ctx, data, Task.CLUSTER, features=features)
    return await current.train(ctx, points, Settings.of("kmeans", features=features, **options))
