"""`!eval`."""

from dataclasses import replace
from typing import Annotated, Any

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.datasets import Task
from bot.errors import UserError
from bot.models import evaluating, fitting
from bot.models.commands import current
from bot.models.commands.options import (
    Data,
    Features,
    Label,
    Positive,
    Seed,
    Test,
    Threshold,
    model_options,
)
from bot.models.commands.sources import get_data, is_given
from bot.text import code


@command(
    "Models",
    name="eval",
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
    examples=[
        Example("!eval", "precision", given=("!train spam",)),
        Example("!eval threshold=0.8", "at threshold 0.8", given=("!train spam",)),
        Example("!eval iris test=0.3", "45 held-out points"),
    ],
)
async def evaluate(
    ctx: Context,
    data: Data = "",
    *,
    test: Test = None,
    threshold: Threshold = None,
    positive: Positive = "",
    seed: Seed = None,
    label: Label = "",
    features: Features = (),
    **typed: Annotated[Any, model_options("degree l2 scale multi", Task.CLASSIFY, Task.REGRESS)],
) -> Result:
    """Score a model: confusion matrix, precision, recall, F1 and ROC.

    It uses your latest model, or trains one on the data that you give it. With `test=0.3` it
    learns again from 70% of the points, and is scored on the 30% that it has not seen.
    """
    if seed is not None and not test:
        raise UserError(
            f"{code('seed=')} picks the points to hold out, so it needs {code('test=')}, as in "
            f"{code(f'!eval test=0.3 seed={seed}')}."
        )
    options = evaluating.EvalOptions(test, seed or 0, threshold, positive)
    model = None if is_given(ctx, data) or label or features else await current.find(ctx)
    if model is None:
        used = await get_data(ctx, data, None, label=label, features=features)
        settings = current.usual_settings(ctx, used).changed(label=label, features=features)
    elif model.data.task is Task.CLUSTER:
        raise UserError(
            f"Clusters have no right answers to be scored against. {code('!plot')} shows them."
        )
    elif not typed:
        fitting.check(model.data, model.settings, times=int(bool(test)))
        return await ctx.env.workers.run(evaluating.evaluate, model, options)
    else:
        used, settings = replace(model.data, remarks=()), model.settings
    if not used.classes:
        typed.pop("multi", None)
    settings = settings.changed(**typed)
    fitting.check(used, settings, times=2 if test else 1)
    model, result = await ctx.env.workers.run(evaluating.fit_and_evaluate, used, settings, options)
    await current.save(ctx, model)
    notes = " ".join([f"This is now your model. Read {used.summary()}.", *used.remarks])
    return replace(result, text=f"{result.text}\n{notes}")
