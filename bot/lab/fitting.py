"""From data and settings to a fit of any kind, and what is refused before it starts."""

import math
from dataclasses import replace
from typing import cast

import numpy as np

from bot import limits
from bot.data import Dataset
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.ml import descent, kmeans, linear, logistic, neuron, softmax, terms
from bot.ml.descent import Descent, Objective, Solver
from bot.ml.fit import Fit, Kind
from bot.ml.functions import targets
from bot.text import code, count, number

MOST_NUMBERS = 20_000_000  # in one table of terms; a fit holds about four such tables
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
        run = _descend(kind, data, how)
        fit = Fit.of(kind, run.weights, features, how.degree)
        astray = kind is not Kind.NEURON and run.outcome in ("diverged", "oscillating")
        return Model(replace(fit, astray=astray), data, how), run
    if kind is Kind.LINEAR:
        fit = linear.train(x, data.y, how.degree, how.l2)
    else:
        train = softmax.train if kind is Kind.SOFTMAX else logistic.train
        fit = train(x, data.labels, len(data.classes), how.degree, how.l2)
    return Model(fit, data, how), None


def _descend(kind: Kind, data: Dataset, how: Settings) -> Descent:
    x = terms.expand(data.x, how.degree)[:, 1:]
    if kind is Kind.NEURON:
        if len(data.classes) != 2:
            raise UserError(
                f"One neuron tells two classes apart, and {data.source} has {len(data.classes)}. "
                f"Try {code('!train')}."
            )
        return neuron.train(x, data.y, how.lr or neuron.RATE, how.steps or neuron.STEPS, how.seed)
    return descent.descend(
        x,
        data.y[:, None] if kind is Kind.LINEAR else targets(data.labels, len(data.classes)),
        cast(Objective, kind.value),
        solver=cast(Solver, how.solver),
        lr=how.lr,
        steps=how.steps,
        l2=how.l2 or 0.0,
        seed=how.seed,
    )


def refit(model: Model, data: Dataset) -> Fit:
    """The same kind of fit on other data. Weights that were set by hand stay as they are."""
    fit = model.fit
    if model.settings.solver != "hand":
        return fit_model(fit.kind, data, model.settings).fit
    if (len(fit.shift), fit.inner.shape[1]) != (len(data.names), _outputs(data)):
        raise UserError(
            f"The weights that were set by hand no longer suit {data.source}. "
            f"{code('!train')} fits it afresh."
        )
    return fit


def _outputs(data: Dataset) -> int:
    return len(data.classes) if len(data.classes) > 2 else 1


def check(kind: Kind, data: Dataset, how: Settings, times: int = 1) -> None:
    """Refuse, by estimate, what is over a limit. `times` is how many such fits the job makes."""
    if kind is Kind.KMEANS:
        return  # it has no terms, and checks its own work
    rows, features = data.x.shape
    width = terms.count(features, how.degree)
    less = "Try a lower degree or fewer features." if how.degree > 1 else "Try fewer features."
    if width > limits.TERMS:
        raise UserError(
            f"{count(features, 'feature')} at degree {how.degree} make {count(width, 'term')}, "
            f"and my limit is {limits.TERMS} terms. {less}"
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
        raise UserError(
            f"{what} would take about {number(needed, 2)} seconds, and my limit is "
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
    rows, outputs = len(data), _outputs(data)
    width = terms.count(len(data.names), how.degree) + 1
    if how.solver in ("gd", "sgd"):
        return descent.seconds(rows, width - 1, outputs, cast(Solver, how.solver), how.steps or 20)
    untangling = 2.5e-10 * width**2 * (rows + 4 * width) + 2e-8 * rows * width
    if kind is Kind.LINEAR:
        return untangling
    tables, solving = outputs, outputs * width**3
    if kind is Kind.SOFTMAX:
        tables, solving = math.comb(max(outputs, 2), 2), (outputs * width) ** 3
    step = tables * rows * (4e-11 * width**2 + 1e-9 * width + 2e-8) + 3e-11 * solving
    return untangling + (25 + 3 * how.degree) * step
