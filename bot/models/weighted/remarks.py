"""What a learner should know about a fit's penalty and its columns."""

from typing import Any

import numpy as np

from bot.ml import terms
from bot.ml.functions import Array
from bot.ml.scaling import deviations
from bot.models.model import Model
from bot.models.weighted import equation_of, fit_of
from bot.text import code, count, exact, listing, number


def remarks(model: Model) -> list[str]:
    return [text for text in (_penalty(model), idle_penalty(model), *_odd_columns(model)) if text]


def _penalty(model: Model) -> str:
    fit, data, options = equation_of(model), model.data, model.settings.options
    if options.l2:
        return f"Penalty λ = {exact(options.l2)}{', on the standardised terms' * options.scale}."
    if not any(fit.penalties):
        if options.scale and options.solver == "exact":
            return f"Without {code('l2=')}, scaling does not change this fit."
        return "Descent ran on standardised terms; the formula is in your units." * bool(
            options.scale
        )
    used = {name: p for name, p in zip(data.classes[::-1], fit.penalties[::-1], strict=False) if p}
    strengths = listing(dict.fromkeys(number(p) for p in reversed(used.values())), most=3)
    predicted = model.fit.predict(data.x)
    if predicted.one_vs_all:
        verb = "separates" if len(used) == 1 else "each separate"
        who = f"{listing(reversed(used), most=4)} {verb} from the rest"
    elif (predicted.answers == data.labels).all():
        who = "The classes separate"
    else:
        who = "The classes partly separate"
    return f"{who}, so a light penalty (λ = {strengths}, standardised) keeps the weights finite."


def idle_penalty(model: Model) -> str:
    """A warning where large terms need such tiny weights that a typed penalty hardly feels them.

    The measure is the cost of a model with no weights. The fit pays under 1% of that as penalty.
    On standardised terms the same fit would pay over 1%, and over 1,000 times as much as now.
    """
    fit, data, options = equation_of(model), model.data, model.settings.options
    if not options.l2 or options.scale or fit_of(model).diverged:
        return ""
    if data.classes:
        shares = np.array(data.sizes) / len(data)
        unfitted = -len(data) * shares @ np.log(shares, where=shares > 0, out=np.zeros_like(shares))
    else:
        unfitted = len(data) * data.y.var() / 2
    weights = fit.weights[1:]
    spread = deviations(terms.expand(data.x, fit.degree)[:, 1:])[:, None]
    paid, standardised = (options.l2 / 2 * (w**2).sum() for w in (weights, weights * spread))
    if not (paid < unfitted / 100 and standardised > max(unfitted / 100, 1000 * paid)):
        return ""
    return (
        f"Here {code(f'l2={exact(options.l2)}')} does almost nothing: the terms are so large that "
        f"tiny weights are enough. Add {code('scale=yes')} to put the penalty on standardised "
        "terms."
    )


def _odd_columns(model: Model) -> list[str]:
    data, fit = model.data, equation_of(model)
    said = []
    constant = (data.x == data.x[0]).all(axis=0)
    if names := [name for name, same in zip(data.names, constant, strict=True) if same]:
        verb = "never changes, so it tells" if len(names) == 1 else "never change, so they tell"
        said.append(f"{listing(names, most=4)} {verb} me nothing.")
    if len(data) > len(data.names) > 1 and (twins := _twins(data.x, ~constant)):
        pair = listing(data.names[column] for column in twins)
        said.append(f"{pair} carry the same information, so their weights can't be told apart.")
    if terms.count(int((~constant).sum()), fit.degree) >= len(data):
        said.append(
            f"{count(len(fit.scaled_weights), 'weight')} for {count(len(data), 'point')} can fit "
            "almost anything, so don't trust it on new points."
        )
    return said


def _twins(x: Array, varying: Any) -> list[int]:
    """The first two columns of which one is the other, perhaps in other units."""
    columns = varying.nonzero()[0]
    centred = x.take(columns, axis=1)
    centred -= centred.sum(axis=0) / len(x)
    overlap = centred.T.dot(centred)
    lengths = np.sqrt(overlap.diagonal())
    alike = np.abs(overlap) > (1 - 1e-13) * lengths * lengths[:, None]
    pairs = zip(*(columns[each].tolist() for each in alike.nonzero()), strict=True)
    return next(([one, other] for one, other in pairs if one < other), [])
