"""The arguments that several commands share. Use each as a parameter's annotation."""

from dataclasses import replace
from typing import Annotated

from bot.core.options import Option, number, one_of, options_of, several
from bot.datasets import Task
from bot.models import families
from bot.models.commands.sources import set_names
from bot.models.options import DEGREE, L2, LR, SCALE, SEED, SOLVER, STEPS, K
from bot.text import listing


def _share(text: str) -> float:
    try:
        value = number()(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0
    if not 0 < value < 1:
        raise ValueError("a share between 0 and 1, such as 0.3 or 30%")
    return value


def _name(text: str) -> str:
    if not text.strip():
        raise ValueError("a name")
    return text


Data = Annotated[str, Option("Points, or the name of a data set", suggest=set_names)]
Degree = Annotated[int | None, DEGREE]
Scale = Annotated[bool | None, SCALE]
Seed = Annotated[int | None, SEED]
_LABEL = Option("The column to predict, by name or number", _name)
_FEATURES = Option("The columns to learn from, by name or number", several(_name), many=True)
_POSITIVE = Option("Which of two classes the probability is of", _name)
Label = Annotated[str, _LABEL]
Features = Annotated[tuple[str, ...], _FEATURES]
Test = Annotated[float | None, Option("The share of points to hold out, such as 0.3", _share)]
Threshold = Annotated[
    float | None, Option("The probability from which a point counts as positive", _share)
]
Positive = Annotated[str, _POSITIVE]
_MULTI = Option(
    "For three classes or more: `ova` (one-vs-all) or `softmax`",
    one_of("ova", "ovr", "one-vs-all", "softmax"),
    suggest=lambda _: ("ova", "softmax"),
)
Multi = Annotated[str | None, _MULTI]
_SHARED = {"degree": DEGREE, "l2": L2, "scale": SCALE, "solver": SOLVER, "lr": LR, "steps": STEPS}
_SHARED |= {"seed": SEED, "multi": _MULTI, "k": K}
_SHARED |= {"label": _LABEL, "features": _FEATURES, "positive": _POSITIVE}


def model_options(names: str, *tasks: Task) -> dict[str, Option]:
    """For `**options`: these shared ones, and for any `tasks`, `model=` and each family's own."""
    options = {name: _SHARED[name] for name in names.split()}
    offered = {name: it for name, it in families.load().items() if it.tasks.intersection(tasks)}
    own: dict[str, Option] = {}
    for model, family in offered.items():
        for name, option in options_of(family.Options).items():
            if option not in _SHARED.values() and name not in options:
                first = own.get(name, option)
                own[name] = replace(first, models=(*first.models, model))
    about = f"The kind of model: {listing((f'`{name}`' for name in offered), 'or')}"
    choice = Option(about, one_of(*families.load()), suggest=lambda _: offered)
    return ({"model": choice} if offered else {}) | options | own
