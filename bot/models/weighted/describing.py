"""The reply to a new fit of weights, with its descent and what a learner should know about it."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.core.messages import Result
from bot.errors import UserError
from bot.ml import terms
from bot.ml.descent import Descent
from bot.ml.functions import Array
from bot.ml.scaling import deviations
from bot.models import fitting, report, training, views
from bot.models.curves import CostCurve
from bot.models.model import Model
from bot.models.weighted import equation_of, fit_of, formula, outcome
from bot.models.weighted.problem import Problem
from bot.models.wording import change
from bot.plots import Scene
from bot.text import code, count, exact, listing, number


def describe(model: Model) -> Result:
    fit, data = fit_of(model), model.data
    run = fit.run
    story = _story(model, run) if run else ""
    before, after = (story, fit.note) if fit.diverged else ("", f"{fit.note} {story}".strip())
    notes = [_penalty(model), idle_penalty(model), *_odd_columns(model), _advice(model)]
    result = training.describe(model, *notes, before=before, after=after)
    result = replace(result, file=formula.in_full(model))
    if run is None:
        return result
    values = outcome.values(run) | {"solver": fit.options.solver, "diverged": fit.diverged}
    values |= {"first_cost": float(run.costs[0])}
    result = replace(result, values={**result.values, **values})
    falling = CostCurve.of(run.at, run.costs, "cost").panel()
    falling = replace(falling, title=f"Cost: {change(run.costs[0], run.costs[-1])}")
    title = f"lr={exact(run.lr)} is too high"
    if run.outcome == "diverged":  # its weights and scores mean nothing
        read = " ".join(filter(None, [f"Read {data.summary()}.", *data.remarks, *notes]))
        short = " ".join([f"{data.source}: {story}", *data.remarks])
        scene = Scene(f"{title}: it diverges", [falling], f"{title}. {falling.title}")
        return replace(result, text=f"{story}\n{read}", short=short, scene=scene)
    scene = views.scene(model, title=title if fit.diverged else "")
    panels = [falling, *scene.panels] if fit.diverged else [*scene.panels, falling]
    return replace(result, scene=replace(scene, panels=panels, alt=f"{scene.alt}. {falling.title}"))


def _story(model: Model, run: Descent) -> str:
    options, problem = model.settings.options, Problem.of(model)
    name = "Gradient descent" if options.solver == "gd" else "Stochastic descent"
    rate = code(f"lr={exact(run.lr)}") + (" (my choice)" if options.lr is None else "")
    return f"{name} at {rate}: {outcome.progress(problem, run)}. {outcome.ending(problem, run)}"


def _advice(model: Model) -> str:
    """One thing to try, where a straight boundary does little better than guessing."""
    data, options = model.data, model.settings.options
    straight = options.degree == 1 and options.solver == "exact" and not options.l2
    if not (straight and data.classes and len(data.names) <= 2 and 4 <= len(data) <= 5000):
        return ""
    if (errors := report.values(model)["errors"]) < 0.6 * (len(data) - max(data.sizes)):
        return ""
    try:
        curved = fitting.fit_model(data, model.settings.changed(degree=2))
    except UserError:  # values too large to square
        return ""
    if report.values(curved)["errors"] > errors / 2:
        return ""
    return f"A curved boundary does better here: try it with {code('degree=2')}."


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
    if len(data) > len(data.names) and sum(~constant) > 1 and (twins := _twins(data.x, ~constant)):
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
    alike = np.abs(np.corrcoef(x[:, columns].T)) > 1 - 1e-13
    return [int(columns[each[0]]) for each in np.triu(alike, 1).nonzero() if len(each)]
