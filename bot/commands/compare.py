"""Commands that set fits side by side: `!try` and `!compare`. Neither changes anyone's model."""

import re
from dataclasses import replace
from typing import Annotated, Any, get_args

from bot.chat import Reply
from bot.commands import options
from bot.commands.current import find
from bot.commands.options import Data, Degree, Features, Label, Positive, classifier
from bot.data import Dataset, Task
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import fitting, trying
from bot.lab.comparing import line, values
from bot.lab.comparing.values import Trial
from bot.ml import terms
from bot.ml.fit import Kind
from bot.services.arguments import number, several
from bot.services.context import Context
from bot.services.declaration import Example, Option, Uses, command
from bot.services.sources import get_data, is_given
from bot.store import boards
from bot.text import code, exact, listing

_MOST_VALUES = 6
_STEPS = 1000  # for descents that are compared, which must all be given the same number
_NUMBERED = re.compile(r"(?<!\S)(?:w|θ|theta)_?(\d{1,3}) *= *([^\s,;]+)[,;]?", re.I)
_WEIGHT = number(-1e100, 1e100)


async def _subject(
    ctx: Context, text: str, task: Task | None, default: str = "", **columns: Any
) -> tuple[Dataset, Model | None]:
    """The data that came with the command, else that of the speaker's model, else the board."""
    if not is_given(ctx, text) and (model := await find(ctx)):
        if not any(columns.values()):
            return replace(model.data, remarks=()), model
        raise UserError(f"To choose columns, name the data too, as in {code('iris features=1,2')}.")
    default = "" if boards.load(ctx.hub.db, ctx.room).points else default
    return await get_data(ctx, text, task, default=default, **columns), None


def _kind(data: Dataset, model: Model | None) -> Kind:
    return model.fit.kind if model else fitting.USUAL[data.task]


@command(
    "Seeing it learn",
    name="try",
    uses=Uses.DATA,
    takes_file=True,
    examples=[
        Example("!try w=6.9,3.2 b=-24.5", "Yours: 8 of 8", given=("!train flowers",)),
        Example("!try spam w=1 b=-3.5", "Best fit: 13 of 15"),
    ],
)
async def try_weights(
    ctx: Context,
    data: Data = "",
    *,
    w: Annotated[
        tuple[float, ...], Option("Your weights, split by commas", several(_WEIGHT), many=True)
    ] = (),
    b: Annotated[
        tuple[float, ...], Option("Your bias, if not 0", several(_WEIGHT), many=True)
    ] = (),
    degree: Degree = None,
    label: Label = "",
    features: Features = (),
    positive: Positive = "",
) -> Reply:
    """Draw and score weights of your own, beside the best fit.

    With three classes or more, give each class's weights in turn, and a bias for each.
    """
    data, w, b = _with_numbered(data, w, b)
    if not w or re.fullmatch(r"[-+]?[\d.]+", data.strip()):
        raise UserError(f"Give your weights with commas between them: {code('!try w=2,-1 b=0.5')}.")
    used, model = await _subject(ctx, data, None, label=label, features=features, positive=positive)
    kind = _kind(used, model)
    if kind is Kind.KMEANS:
        raise UserError(f"k-means has centres, not weights. {code('!train')} a model first.")
    if degree is None:  # the model's own, unless the weights are too few for that
        degree = model.fit.degree if model else 1
        degree = degree if len(w) >= terms.count(len(used.names), degree) else 1
    yours = trying.by_hand(Kind.LOGISTIC if kind is Kind.NEURON else kind, used, degree, w, b)
    # `!step` starts from the same weights if it has the same model in hand.
    same = model is not None and (model.fit.kind, model.fit.degree) == (yours.fit.kind, degree)
    return await ctx.hub.workers.run(trying.judge, replace(yours, own=not model or model.own), same)


def _with_numbered(
    text: str, w: tuple[float, ...], b: tuple[float, ...]
) -> tuple[str, tuple[float, ...], tuple[float, ...]]:
    """Take `w1=6.9 w2=3.2` out of the text, as courses write it. `w0` is the bias."""
    found = sorted((int(index), value) for index, value in _NUMBERED.findall(text))
    if not found:
        return text, w, b
    first = 0 if found[0][0] == 0 and not b else 1
    if w or [index for index, _ in found] != list(range(first, first + len(found))):
        raise UserError(f"Give each weight once, as in {code('!try w1=2 w2=-1 b=0.5')}.")
    try:
        numbers = tuple(_WEIGHT(value) for _, value in found)
    except ValueError:
        raise UserError(
            f"Each weight is a number, as in {code('!try w1=2 w2=-1 b=0.5')}."
        ) from None
    return _NUMBERED.sub("", text).strip(), numbers[1 - first :], b or numbers[: 1 - first]


def _listed(annotation: Any) -> Option:
    """A shared option, taking several values."""
    option: Option = get_args(annotation)[1]
    return replace(option, parse=several(option.parse), many=True)


Values = tuple[Any, ...]


@command(
    "Seeing it learn",
    uses=Uses.DATA,
    takes_file=True,
    examples=[
        Example("!compare spam", "cuts at 4.0"),
        Example("!compare circles degree=1,2", "degree=2"),
        Example("!compare lr=0.01,0.3,10", "bounces", given=("!train flowers",)),
        Example("!compare blobs k=2,3,4", "inertia"),
    ],
)
async def compare(
    ctx: Context,
    data: Data = "",
    *,
    degree: Annotated[Values, _listed(options.Degree)] = (),
    l2: Annotated[Values, _listed(options.L2)] = (),
    scale: Annotated[Values, _listed(options.Scale)] = (),
    lr: Annotated[Values, _listed(options.Lr)] = (),
    steps: Annotated[Values, _listed(options.Steps)] = (),
    solver: Annotated[Values, _listed(options.Solver)] = (),
    multi: Annotated[Values, _listed(options.Multi)] = (),
    k: Annotated[Values, _listed(options.K)] = (),
    seed: Annotated[Values, _listed(options.Seed)] = (),
    label: Label = "",
    features: Features = (),
    positive: Positive = "",
) -> Reply:
    """Fits side by side: a line against logistic regression, or several values of one option.

    Give one option up to six values, as in `degree=1,2,6`. Any others hold for all the fits.
    """
    typed = {"degree": degree, "l2": l2, "lr": lr, "steps": steps, "solver": solver}
    typed |= {"multi": multi, "k": k, "seed": seed, "scale": scale}
    given = {name: tuple(dict.fromkeys(each)) for name, each in typed.items() if each}
    option = _varying(given)
    task = Task.CLUSTER if k else Task.CLASSIFY if multi else None
    used, model = await _subject(
        ctx, data, task, "spam", label=label, features=features, positive=positive
    )
    own, kind = not model or model.own, Kind.KMEANS if k else _kind(used, model)
    if kind is Kind.KMEANS:
        used = replace(fitting.without_labels(used), remarks=used.remarks)
    if not option and used.classes:
        fitting.check(Kind.LOGISTIC, used, Settings(), times=3)
        return await ctx.hub.workers.run(line.compare, used, own)
    if not option:
        option = "k" if kind is Kind.KMEANS else "degree"
        degrees = (1, 2, 3) if len(used.names) <= 2 else (1, 2)
        given[option] = (2, 3, 4) if kind is Kind.KMEANS else degrees
    base = model.settings if model else Settings()
    trials = [_trial(kind, base, given, option, value) for value in given[option]]
    for trial in trials:
        fitting.check(trial.kind, used, trial.settings, times=len(trials))
    return await ctx.hub.workers.run(values.compare, used, option, trials, own)


def _varying(given: dict[str, Values]) -> str:
    """The one option that has several values; none if there are no options."""
    varying = [name for name, each in given.items() if len(each) > 1]
    if len(varying) > 1:
        names = listing(code(name + "=") for name in varying)
        raise UserError(f"I vary one option at a time, and {names} each have several values.")
    if given and not varying:
        raise UserError(
            f"Give one option two or more different values, as in {code('!compare degree=1,2')}."
        )
    if varying and len(given[varying[0]]) > _MOST_VALUES:
        raise UserError(f"I compare up to {_MOST_VALUES} values at a time.")
    return "".join(varying)


def _trial(
    kind: Kind, base: Settings, given: dict[str, Values], option: str, value: float | str
) -> Trial:
    chosen: dict[str, Any] = {
        name: value if name == option else each[0] for name, each in given.items()
    }
    _check_options(kind, chosen)
    if multi := chosen.pop("multi", None):
        kind = classifier(multi)
    if kind is Kind.NEURON and not chosen.keys() <= {"lr", "steps", "seed", "scale"}:
        kind, base = Kind.LOGISTIC, Settings()  # the neuron has no other options
    how = replace(base, **chosen)
    if kind not in (Kind.NEURON, Kind.KMEANS):
        if how.solver == "exact" and "solver" not in chosen and chosen.keys() & {"lr", "steps"}:
            how = replace(how, solver="gd")
        if option in ("lr", "steps") and how.solver == "exact":
            raise UserError(f"{code(option + '=')} is for {code('solver=gd')} or {code('sgd')}.")
        if option == "seed" and how.solver != "sgd":
            raise UserError(f"That fit is not random. Seeds matter for {code('solver=sgd')}.")
        if how.solver != "exact":
            how = replace(how, steps=how.steps or _STEPS)
    word = ("no", "yes")[value] if isinstance(value, bool) else value
    name = f"{option}={word if isinstance(word, str) else exact(word)}"
    return Trial(value, name, kind, how)


def _check_options(kind: Kind, chosen: dict[str, Any]) -> None:
    if kind is Kind.KMEANS and (odd := sorted(chosen.keys() - {"k", "seed"})):
        raise UserError(f"k-means has no {code(odd[0] + '=')}. Try {code('!compare k=2,3,4')}.")
    if kind is Kind.LINEAR and "multi" in chosen:
        raise UserError(f"{code('multi=')} is for classes, and this model predicts a number.")
