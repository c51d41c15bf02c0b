"""`!step`, `!surface` and `!animate`: watching a model learn."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

from bot.core.access import OWN
from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.core.options import Option, number, several
from bot.datasets import Dataset, Task
from bot.errors import UserError
from bot.models import families, fitting
from bot.models.commands import current
from bot.models.commands.options import Data, model_options
from bot.models.commands.sources import get_data, is_given
from bot.models.family import USUAL, Family, Values
from bot.models.model import Model, Settings
from bot.models.options import DescentOptions
from bot.models.store import digest
from bot.text import code

_WEIGHT = number(-1e15, 1e15)
_DESCENT = model_options("lr steps") | {
    "w": Option("The weights to start from", several(_WEIGHT), many=True),
    "b": Option("The bias to start from", _WEIGHT),
}
Options = Annotated[Any, _DESCENT | model_options("k degree l2 scale seed label features", *Task)]
SurfaceOptions = Annotated[Any, _DESCENT | model_options("label features", *Task)]


@command(
    "Seeing it learn",
    examples=[
        Example("!step", "∂cost/∂h = 2(h - y)", given=("!neuron",)),
        Example("!step spam lr=0.01", "0.6931 →"),
        Example("!step steps=100", "Step 101", given=("!step flowers",)),
    ],
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
    reruns=False,
)
async def step(ctx: Context, data: Data = "", **typed: Options) -> Result:
    """One update of your model, with each factor of the chain rule. Repeat it for the next.

    It retraces the learning from its start, or from `w=` and `b=`, and leaves your fit as it is.
    `steps=100` goes further and shows the last; `!step reset` starts over. For k-means a step
    is one assign-and-move.
    """
    reset = data.lower() in ("reset", "restart")
    if reset or data.lower() in ("again", "next"):
        data = ""
    elif data.isdecimal():
        raise UserError(f"For several steps at once, type {code(f'!step steps={data[:7]}')}.")
    subject, options, remarks = await _subject(ctx, data, typed, fitting.with_steps)
    subject = replace(subject, walk={}) if reset else subject
    job = fitting.with_steps(subject.family).step
    result, walk = await ctx.env.workers.run(job, subject, options)
    await current.save(ctx, replace(subject, walk=walk))
    return _with(result, remarks)


@command(
    "Seeing it learn",
    examples=[
        Example("!surface spam", "stalls on a flat stretch of squared error with 8 of 15 wrong"),
        Example("!surface spam w=1 b=-1", "convex"),
    ],
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
)
async def surface(ctx: Context, data: Data = "", **typed: SurfaceOptions) -> Result:
    """Squared error beside log loss over the weights, with descent's path on each.

    Only log loss is convex. Descent starts sure and wrong, or at `w=` and `b=`. With more than
    one feature you see a slice, and for a regression, its bowl.
    """
    subject, options, remarks = await _subject(ctx, data, typed, fitting.with_weights)
    job = fitting.with_weights(subject.family).surface
    return _with(await ctx.env.workers.run(job, subject, options), remarks)


@command(
    "Seeing it learn",
    examples=[
        Example("!animate spam lr=0.3 steps=5000", "settled"),
        Example("!animate", "k-means", given=("!kmeans iris k=3",)),
    ],
    access=OWN,
    uses=Uses.DATA,
    takes_file=True,
)
async def animate(ctx: Context, data: Data = "", **typed: Options) -> Result:
    """A GIF of your model learning, beside its falling cost.

    It shows the boundary, the line or the centres moving. Try a large `lr=` to see it overshoot.
    """
    subject, options, remarks = await _subject(ctx, data, typed, fitting.with_steps)
    job = fitting.with_steps(subject.family).animate
    return _with(await ctx.env.workers.run(job, subject, options), remarks)


async def _subject(
    ctx: Context, text: str, typed: Values, check: Callable[[Family], object]
) -> tuple[Model, DescentOptions, tuple[str, ...]]:
    """The model to show, how it is to descend, and the remarks on data that has just been read.

    Other data or other settings than those of the speaker's model make a new model, and save it.
    """
    options = DescentOptions(**{key: typed.pop(key, None) for key in _DESCENT})
    label, features = typed.get("label", ""), typed.get("features", ())
    name = typed.pop("model", USUAL[Task.CLUSTER] if "k" in typed else "")
    family = families.named(name) if name else None
    mine = await (current.peek if is_given(ctx, text) else current.find)(ctx)
    remarks: tuple[str, ...] = ()
    if mine and not is_given(ctx, text) and not (label or features):
        data = _recast(mine.data, family or mine.family)
        settings = mine.settings if name in ("", mine.settings.model) else Settings.of(name)
    else:
        task = min(family.tasks) if family and len(family.tasks) == 1 else None
        data = await get_data(ctx, text, task, label=label, features=features)
        settings = Settings.of(name) if name else current.usual_settings(ctx, data)
        remarks = data.remarks
    settings = settings.changed(settings.model, **typed)
    check(settings.family)
    if not (mine and (mine.own or not is_given(ctx, text)) and _same(data, mine.data)):
        mine = None
    if not mine or settings != mine.settings:
        model = await ctx.env.workers.run(fitting.fit_model, data, settings)
        if not mine or model.settings != mine.settings:  # a fit may fill options in, such as k
            await current.save(ctx, mine := model)
    return mine, options, remarks


def _recast(data: Dataset, family: Family) -> Dataset:
    """A model's data, for a model of another family."""
    if data.task in family.tasks:
        return data
    if Task.CLUSTER in family.tasks:
        return fitting.without_labels(data)
    raise UserError(f"For {code(f'model={family.name}')}, send the points or the set's name too.")


def _same(one: Dataset, other: Dataset) -> bool:
    return one.source == other.source and digest(one) == digest(other)


def _with(result: Result, remarks: tuple[str, ...]) -> Result:
    return replace(result, text=" ".join([result.text, *remarks]))
