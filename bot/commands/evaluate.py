"""`!eval`."""

from dataclasses import replace

from bot.chat import Reply
from bot.commands import current
from bot.commands.options import (
    L2,
    Data,
    Degree,
    Features,
    Label,
    Multi,
    Positive,
    Scale,
    Seed,
    Test,
    Threshold,
    classifier,
)
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import evaluating, fitting
from bot.ml.fit import Kind
from bot.services.access import OWN
from bot.services.context import Context
from bot.services.declaration import Example, Uses, command
from bot.services.sources import get_data, is_given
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
    degree: Degree = None,
    l2: L2 = None,
    scale: Scale = None,
    multi: Multi = None,
    label: Label = "",
    features: Features = (),
) -> Reply:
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
        found = await get_data(ctx, data, None, label=label, features=features)
        kind, how = current.method(ctx, found, Settings(label=label, features=features))
    elif {degree, l2, scale, multi} == {None} or model.fit.kind is Kind.KMEANS:
        fitting.check(model.fit.kind, model.data, model.settings, times=int(bool(test)))
        return await ctx.hub.workers.run(evaluating.evaluate, model, options)
    else:
        found, kind, how = replace(model.data, remarks=()), model.fit.kind, model.settings
        if kind is Kind.NEURON:
            kind = Kind.LOGISTIC
            how = replace(how, solver="exact", lr=None, steps=None)
    if multi and found.classes:
        kind = classifier(multi)
    how = replace(how, degree=degree or how.degree, l2=how.l2 if l2 is None else l2)
    how = replace(how, scale=how.scale if scale is None else scale)
    fitting.check(kind, found, how, times=2 if test else 1)
    fit, reply = await ctx.hub.workers.run(evaluating.fit_and_evaluate, kind, found, how, options)
    await current.save(ctx, Model(fit, found, how))
    notes = " ".join([f"This is now your model. Read {found.summary()}.", *found.remarks])
    return replace(reply, text=f"{reply.text}\n{notes}")
