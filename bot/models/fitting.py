"""From data and settings to a model of any family, and what is refused before it starts."""

import math
from dataclasses import replace

import numpy as np

from bot import limits
from bot.datasets import Dataset, Task
from bot.errors import UserError
from bot.models.family import Family, TakesSteps, TakesWeights
from bot.models.model import Model, Settings
from bot.models.wording import capitalised
from bot.text import code

_JOBS = {
    Task.CLASSIFY: f"predicts classes ({code('!train')})",
    Task.REGRESS: f"predicts numbers ({code('!regress')})",
    Task.CLUSTER: f"finds groups ({code('!kmeans')})",
}


def fit_model(data: Dataset, settings: Settings) -> Model:
    check(data, settings)
    fit = settings.family.fit(data, settings.options)
    return Model(fit, data, replace(settings, model=fit.family.name, options=fit.options))


def check(data: Dataset, settings: Settings, times: int = 1) -> None:
    """Refuse, by estimate, what is over a limit. `times` is how many such fits the job makes."""
    check_task(settings.family, data.task)
    cost = settings.family.cost(data, settings.options)
    if (needed := times * cost.seconds) > limits.WORK_SECONDS:
        what = cost.what + f", {times} times over," * (times > 1)
        raise UserError(
            f"{what} would take about {math.ceil(needed):,} seconds, and my limit is "
            f"{limits.WORK_SECONDS:.0f} seconds of work. {cost.advice}"
        )


def check_task(family: Family, task: Task) -> None:
    if task not in family.tasks:
        raise UserError(
            f"{capitalised(family.called)} {_JOBS[min(family.tasks)]}, and here I need a model "
            f"that {_JOBS[task]}."
        )


def with_steps(family: Family) -> TakesSteps:
    if isinstance(family, TakesSteps):
        return family
    raise _lacking(family, "does not learn by small updates, so it has no steps to show")


def with_weights(family: Family) -> TakesWeights:
    if isinstance(family, TakesWeights):
        return family
    raise _lacking(family, "has no weights to set, or to draw a cost over")


def _lacking(family: Family, why: str) -> UserError:
    return UserError(
        f"{capitalised(family.called)} {why}. {code('!explain')} shows how it answers."
    )


def is_cheap(data: Dataset, settings: Settings) -> bool:
    """Whether a reply can afford this further fit, just to give advice."""
    return settings.family.cost(data, settings.options).seconds <= 1


def without_labels(data: Dataset) -> Dataset:
    return replace(data, task=Task.CLUSTER, y=np.zeros(len(data)), classes=(), label="", remarks=())
