"""`!step`, `!surface` and `!animate`: watching a model learn."""

from dataclasses import replace
from typing import Annotated, Any

from bot.chat import Reply
from bot.commands import current
from bot.commands.options import L2, Data, Degree, Features, K, Label, Lr, Scale, Seed, Steps
from bot.data import Dataset, Task
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import fitting
from bot.lab.learning import animation, kmeans
from bot.lab.learning import step as stepping
from bot.lab.learning import surface as mapping
from bot.lab.learning.problem import DescentOptions
from bot.ml.fit import Kind
from bot.services.access import OWN
from bot.services.arguments import number, one_of, several
from bot.services.context import Context
from bot.services.declaration import Example, Option, Uses, command
from bot.services.sources import get_data, is_given
from bot.store.models import digest
from bot.text import code

TASKS = {Kind.LINEAR: Task.REGRESS, Kind.KMEANS: Task.CLUSTER}

Which = Annotated[
    str | None,
    Option(
        "The kind of model: `logistic`, `softmax`, `linear`, `neuron` or `kmeans`",
        one_of(*Kind),
        suggest=lambda _: list(Kind),
    ),
]
W = Annotated[
    tuple[float, ...] | None,
    Option("The weights to start from", several(number(-1e15, 1e15)), many=True),
]
B = Annotated[float | None, Option("The bias to start from", number(-1e15, 1e15))]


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
async def step(
    ctx: Context,
    data: Data = "",
    *,
    lr: Lr = None,
    steps: Steps = None,
    w: W = None,
    b: B = None,
    model: Which = None,
    k: K = None,
    degree: Degree = None,
    l2: L2 = None,
    scale: Scale = None,
    seed: Seed = None,
    label: Label = "",
    features: Features = (),
) -> Reply:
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
    typed = _given(k=k, degree=degree, l2=l2, scale=scale, seed=seed)
    subject, remarks = await _subject(ctx, data, model, label, features, typed)
    if reset:
        subject = replace(subject, walk={})
    if subject.fit.kind is Kind.KMEANS:
        _refuse_weights(DescentOptions(lr, None, w, b))
        reply, walk = await ctx.hub.workers.run(kmeans.step, subject, steps or 1)
    else:
        reply, walk = await ctx.hub.workers.run(
            stepping.take, subject, DescentOptions(lr, steps, w, b)
        )
    await current.save(ctx, replace(subject, walk=walk))
    return _with(reply, remarks)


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
async def surface(
    ctx: Context,
    data: Data = "",
    *,
    w: W = None,
    b: B = None,
    lr: Lr = None,
    steps: Steps = None,
    model: Which = None,
    label: Label = "",
    features: Features = (),
) -> Reply:
    """Squared error beside log loss over the weights, with descent's path on each.

    Only log loss is convex. Descent starts sure and wrong, or at `w=` and `b=`. With more than
    one feature you see a slice, and for a regression, its bowl.
    """
    subject, remarks = await _subject(ctx, data, model, label, features, {})
    if subject.fit.kind is Kind.KMEANS:
        raise UserError(
            f"k-means has centres, not weights to draw a cost over. {code('!animate')} shows "
            f"them move, or try {code('!surface spam')}."
        )
    reply = await ctx.hub.workers.run(mapping.show, subject, DescentOptions(lr, steps, w, b))
    return _with(reply, remarks)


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
async def animate(
    ctx: Context,
    data: Data = "",
    *,
    lr: Lr = None,
    steps: Steps = None,
    w: W = None,
    b: B = None,
    model: Which = None,
    k: K = None,
    degree: Degree = None,
    l2: L2 = None,
    scale: Scale = None,
    seed: Seed = None,
    label: Label = "",
    features: Features = (),
) -> Reply:
    """A GIF of your model learning, beside its falling cost.

    It shows the boundary, the line or the centres moving. Try a large `lr=` to see it overshoot.
    """
    typed = _given(k=k, degree=degree, l2=l2, scale=scale, seed=seed)
    subject, remarks = await _subject(ctx, data, model, label, features, typed)
    options = DescentOptions(lr, steps, w, b)
    if subject.fit.kind is Kind.KMEANS:
        _refuse_weights(options)
    return _with(await ctx.hub.workers.run(animation.show, subject, options), remarks)


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


async def _subject(
    ctx: Context,
    text: str,
    which: str | None,
    label: str,
    features: tuple[str, ...],
    typed: dict[str, Any],
) -> tuple[Model, tuple[str, ...]]:
    """The model to show, and the remarks on its data if that has just been read.

    Other data or other settings than those of the speaker's model make a new model, and save it.
    """
    kind = Kind(which) if which else Kind.KMEANS if "k" in typed else None
    mine = await (current.peek if is_given(ctx, text) else current.find)(ctx)
    remarks: tuple[str, ...] = ()
    if mine and not is_given(ctx, text) and not (label or features):
        kind = kind or mine.fit.kind
        data = _recast(mine.data, kind)
        settings = replace(mine.settings if kind is mine.fit.kind else Settings(), **typed)
    else:
        task = TASKS.get(kind, Task.CLASSIFY) if kind else None
        data = await get_data(ctx, text, task, label=label, features=features)
        columns = Settings(label=label, features=features)
        kind, settings = (kind, columns) if kind else current.method(ctx, data, columns)
        settings, remarks = replace(settings, **typed), data.remarks
    _check(kind, typed)
    if kind is Kind.KMEANS and settings.k is None:
        _, bend = await ctx.hub.workers.run(kmeans.elbow, data.x, settings.seed)
        settings = replace(settings, k=bend or 2)
    usable = mine and (mine.own or not is_given(ctx, text)) and _same(data, mine.data)
    if mine and usable and (kind, settings) == (mine.fit.kind, mine.settings):
        return mine, remarks
    model = await ctx.hub.workers.run(fitting.fit_model, kind, data, settings)
    await current.save(ctx, model)
    return model, remarks


def _recast(data: Dataset, kind: Kind) -> Dataset:
    """A model's data, for a model of another kind."""
    task = TASKS.get(kind, Task.CLASSIFY)
    if data.task is task:
        return data
    if task is Task.CLUSTER:
        return fitting.without_labels(data)
    raise UserError(f"For {code(f'model={kind}')}, send the points or the set's name too.")


def _same(one: Dataset, other: Dataset) -> bool:
    return one.source == other.source and digest(one) == digest(other)


def _check(kind: Kind, typed: dict[str, Any]) -> None:
    useless = {"degree", "l2"} if kind in (Kind.NEURON, Kind.KMEANS) else set()
    if odd := typed.keys() & (useless | {"scale"} if kind is Kind.KMEANS else useless | {"k"}):
        raise UserError(f"A {kind} model has no use for {code(min(odd) + '=')}.")


def _refuse_weights(options: DescentOptions) -> None:
    if options != DescentOptions():
        raise UserError(
            "k-means has no weights and no rate: its centres go straight to their points' means, "
            "until they stop. Leave those options out."
        )


def _with(reply: Reply, remarks: tuple[str, ...]) -> Reply:
    return replace(reply, text=" ".join([reply.text, *remarks]))
