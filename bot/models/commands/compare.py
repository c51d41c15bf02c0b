"""Commands that set fits side by side: `!try` and `!compare`. Neither changes anyone's model."""

import re
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from bot.core.context import Context
from bot.core.declaration import Example, Uses, command
from bot.core.messages import Result
from bot.core.options import Option, number, options_of, several
from bot.datasets import Dataset, Task
from bot.errors import UserError
from bot.models import comparing, families, fitting
from bot.models.commands.current import find
from bot.models.commands.options import Data, Degree, Features, Label, Positive, model_options
from bot.models.commands.sources import get_data, is_given
from bot.models.comparing import Trial
from bot.models.family import USUAL
from bot.models.model import Model, Settings
from bot.models.weighted import line
from bot.text import code, exact, listing
from bot.whiteboard.store import boards

_MOST_VALUES = 6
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
    default = "" if boards.load(ctx.env.db, ctx.room).points else default
    return await get_data(ctx, text, task, default=default, **columns), None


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
) -> Result:
    """Draw and score weights of your own, beside the best fit.

    With three classes or more, give each class's weights in turn, and a bias for each.
    """
    data, w, b = _with_numbered(data, w, b)
    if not w or re.fullmatch(r"[-+]?[\d.]+", data.strip()):
        raise UserError(f"Give your weights with commas between them: {code('!try w=2,-1 b=0.5')}.")
    used, model = await _subject(ctx, data, None, label=label, features=features, positive=positive)
    family = model.family if model else families.named(USUAL[used.task])
    job = fitting.with_weights(family).try_weights
    return await ctx.env.workers.run(job, used, model, degree, np.array(w), np.array(b))


def _with_numbered(
    text: str, w: tuple[float, ...], b: tuple[float, ...]
) -> tuple[str, tuple[float, ...], tuple[float, ...]]:
    """Take `w1=6.9 w2=3.2` out of the text, as courses write it. `w0` is the bias."""
    numbered = sorted((int(index), value) for index, value in _NUMBERED.findall(text))
    if not numbered:
        return text, w, b
    first = 0 if numbered[0][0] == 0 and not b else 1
    if w or [index for index, _ in numbered] != list(range(first, first + len(numbered))):
        raise UserError(f"Give each weight once, as in {code('!try w1=2 w2=-1 b=0.5')}.")
    try:
        numbers = tuple(_WEIGHT(value) for _, value in numbered)
    except ValueError:
        raise UserError(
            f"Each weight is a number, as in {code('!try w1=2 w2=-1 b=0.5')}."
        ) from None
    return _NUMBERED.sub("", text).strip(), numbers[1 - first :], b or numbers[: 1 - first]


Choices = dict[str, tuple[Any, ...]]  # each option's values
_COMPARED = model_options("degree l2 scale lr steps solver multi k seed", *Task)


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
    label: Label = "",
    features: Features = (),
    positive: Positive = "",
    **typed: Annotated[Any, {name: option.listed() for name, option in _COMPARED.items()}],
) -> Result:
    """Fits side by side: a line against logistic regression, or several values of one option.

    Give one option up to six values, as in `degree=1,2,6` or `model=logistic,neuron`. Any others
    hold for all the fits.
    """
    given = {name: tuple(dict.fromkeys(each)) for name, each in typed.items()}
    option = _varying(given)
    if "k" in given:
        given.setdefault("model", (USUAL[Task.CLUSTER],))
    tasks = set(Task).intersection(*(families.named(it).tasks for it in given.get("model", ())))
    task = min(tasks) if len(tasks) == 1 else Task.CLASSIFY if "multi" in given else None
    used, model = await _subject(
        ctx, data, task, "spam", label=label, features=features, positive=positive
    )
    if task is Task.CLUSTER:
        used = replace(fitting.without_labels(used), remarks=used.remarks)
    own, usual = not model or model.own, Settings.of(USUAL[used.task])
    if not option and used.classes:
        fitting.check(used, usual, times=3)
        return await ctx.env.workers.run(line.compare, used, own)
    base = model.settings if model else usual
    if not option:
        (option,) = given = base.family.usual_comparison(used)
    trials = [_trial(base, given, option, value) for value in given[option]]
    for trial in trials:
        fitting.check(used, trial.settings, times=len(trials))
    return await ctx.env.workers.run(comparing.compare, used, option, trials, own)


def _varying(given: Choices) -> str:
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


def _trial(base: Settings, given: Choices, option: str, value: Any) -> Trial:
    typed = {name: value if name == option else each[0] for name, each in given.items()}
    if option == "model":  # an option is for those of the families that have it
        names = {model: options_of(families.named(model).Options) for model in given[option]}
        others = {name for each in names.values() for name in each} - names[value].keys()
        typed = {name: each for name, each in typed.items() if name not in others}
    word = ("no", "yes")[value] if isinstance(value, bool) else value
    name = f"{option}={word if isinstance(word, str) else exact(word)}"
    return Trial(value, name, base.changed(varied=option, **typed))
