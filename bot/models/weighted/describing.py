"""The reply to a new fit of weights, with the story of its descent if it had one."""

from dataclasses import replace

from bot.chat import Result
from bot.errors import UserError
from bot.ml.descent import Descent
from bot.models import fitting, report, training, views
from bot.models.curves import CostCurve
from bot.models.model import Model
from bot.models.weighted import fit_of, formula, outcome
from bot.models.weighted.problem import Problem
from bot.models.weighted.remarks import remarks
from bot.models.wording import change
from bot.plots import Scene
from bot.text import code, exact


def describe(model: Model) -> Result:
    fit, data = fit_of(model), model.data
    run = fit.run
    story = _story(model, run) if run else ""
    before, after = (story, fit.note) if fit.diverged else ("", f"{fit.note} {story}".strip())
    notes = [*remarks(model), _advice(model)]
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
