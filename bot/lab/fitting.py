"""From data and settings to a fit of any kind, and what is refused before it starts."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from bot import limits
from bot.data import Dataset, Task
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import outliers
from bot.ml import budget, descent, kmeans, linear, logistic, neuron, softmax, terms
from bot.ml.budget import Solver
from bot.ml.descent import Descent, Objective
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, targets
from bot.ml.scaling import Scaler
from bot.text import code, count, number

MOST_NUMBERS = 20_000_000  # in one table of terms; a fit holds about four such tables
USUAL = {Task.CLASSIFY: Kind.LOGISTIC, Task.REGRESS: Kind.LINEAR, Task.CLUSTER: Kind.KMEANS}
_WIDEST_POWER = 120  # a term may reach 10^±120, so that sums of its squares still fit in a float


def fit_model(kind: Kind, data: Dataset, settings: Settings) -> Model:
    return fit_with_history(kind, data, settings)[0]


def fit_with_history(kind: Kind, data: Dataset, how: Settings) -> tuple[Model, Descent | None]:
    """The model, and for gradient descent the way there."""
    if kind is Kind.SOFTMAX and len(data.classes) == 2:
        kind = Kind.LOGISTIC  # which is what softmax comes to
    check(kind, data, how)
    x, features = data.x, data.x.shape[1]
    if kind is Kind.KMEANS:
        centres = kmeans.cluster(x, how.k or 2, how.seed).centres
        return Model(Fit.of(kind, centres, features), data, how), None
    if kind is Kind.NEURON or how.solver in ("gd", "sgd"):
        expanded = terms.expand(x, how.degree)[:, 1:]
        scaler = Scaler.of(expanded, how.scale)
        run = _descend(kind, scaler.transform(expanded), data, how)
        fit = Fit.of(kind, scaler.raw_weights(run.weights), features, how.degree)
        return Model(
            replace(fit, astray=run.overshoots and kind is not Kind.NEURON), data, how
        ), run

    def train(part: Dataset) -> Fit:
        if kind is Kind.LINEAR:
            return linear.train(part.x, part.y, how.degree, how.l2, how.scale)
        method = softmax.train if kind is Kind.SOFTMAX else logistic.train
        return method(part.x, part.labels, len(part.classes), how.degree, how.l2, how.scale)

    return Model(outliers.fit_despite(data, how, train), data, how), None


def wanted(data: Dataset) -> Array:
    """What a model should answer for each point, with a column for each of its outputs."""
    return targets(data.labels, len(data.classes)) if data.classes else data.y[:, None]


def without_labels(data: Dataset) -> Dataset:
    return replace(data, task=Task.CLUSTER, y=np.zeros(len(data)), classes=(), label="", remarks=())


def outputs(data: Dataset) -> int:
    return len(data.classes) if len(data.classes) > 2 else 1


def _descend(kind: Kind, x: Array, data: Dataset, how: Settings) -> Descent:
    if kind is Kind.NEURON:
        if len(data.classes) != 2:
            raise UserError(
                f"One neuron tells two classes apart, and {data.source} has {len(data.classes)}. "
                f"Try {code('!train')}."
            )
        return neuron.train(x, data.y, how.lr or neuron.RATE, how.steps or neuron.STEPS, how.seed)
    return descent.descend(
        x,
        wanted(data),
        cast(Objective, kind.value),
        solver=cast(Solver, how.solver),
        lr=how.lr,
        steps=how.steps,
        l2=how.l2 or 0.0,
        seed=how.seed,
    )


def refit(model: Model, data: Dataset) -> Fit:
    """The same kind of fit on other data."""
    return fit_model(model.fit.kind, data, model.settings).fit


def check(kind: Kind, data: Dataset, how: Settings, times: int = 1) -> None:
    """Refuse, by estimate, what is over a limit. `times` is how many such fits the job makes."""
    rows, features = data.x.shape
    lower = "a lower degree or " * (how.degree > 1)
    less = f"Try {lower}less data."
    if kind is Kind.KMEANS:
        what = f"{count(how.k or 2, 'cluster')} on {count(rows, 'point')} with {features} features"
    else:
        width = terms.count(features, how.degree)
        if width > limits.TERMS:
            raise UserError(
                f"{count(features, 'feature')} at degree {how.degree} make "
                f"{count(width, 'term')}, and my limit is {limits.TERMS} terms. "
                f"Try {lower}fewer features."
            )
        _check_sizes(data, how.degree)
        what = f"{count(rows, 'point')} with {count(width, 'term')}"
        what += f" and {len(data.classes)} classes" if len(data.classes) > 2 else ""
        pairs = math.comb(len(data.classes), 2) if kind is Kind.SOFTMAX else 0
        if max(rows * (width + pairs), pairs * width**2 * 4) > MOST_NUMBERS:
            raise UserError(f"{what} are over my limit on memory for one fit. {less}")
    if (needed := times * seconds(kind, data, how)) > limits.WORK_SECONDS:
        if how.steps and how.solver != "exact":
            what, less = f"{count(how.steps, 'step')} on {what}", "Try fewer steps or less data."
        what += f", {times} times over," if times > 1 else ""
        raise UserError(
            f"{what} would take about {math.ceil(needed):,} seconds, and my limit is "
            f"{limits.WORK_SECONDS:.0f} seconds of work. {less}"
        )


def _check_sizes(data: Dataset, degree: int) -> None:
    sizes = np.maximum(data.x.max(axis=0), -data.x.min(axis=0)).tolist()
    columns = [(name, size, degree) for name, size in zip(data.names, sizes, strict=True)]
    for name, size, power in [*columns, (data.label or "y", float(np.abs(data.y).max()), 1)]:
        if size and abs(math.log10(size)) * power > _WIDEST_POWER:
            at = f" at degree {power}" if power > 1 else ""
            too = "large" if size > 1 else "small"
            raise UserError(
                f"Values of {name} around {number(size, 2)} are too {too} to work with{at}. "
                "Try them in other units."
            )


def seconds(kind: Kind, data: Dataset, how: Settings) -> float:
    """Roughly how long the fit takes, on the slow side."""
    rows, models = len(data), outputs(data)
    width = terms.count(len(data.names), how.degree) + 1
    if kind is Kind.KMEANS:
        return kmeans.seconds(data.x, how.k or 2)
    if kind is Kind.NEURON:
        return neuron.seconds(rows, width - 1, how.steps or neuron.STEPS)
    if how.solver in ("gd", "sgd"):
        return budget.seconds(rows, width - 1, models, cast(Solver, how.solver), how.steps or 20)
    untangling = 2.5e-10 * width**2 * (rows + 4 * width) + 2e-8 * rows * width
    if kind is Kind.LINEAR:
        return untangling
    tables, solving = models, models * width**3
    if kind is Kind.SOFTMAX:
        tables, solving = math.comb(max(models, 2), 2), (models * width) ** 3
    step = tables * rows * (4e-11 * width**2 + 1e-9 * width + 2e-8) + 3e-11 * solving
    return untangling + (25 + 3 * how.degree) * step
