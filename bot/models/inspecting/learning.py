"""How a model's descent went. A stored fit has no history, so the same run is made again."""

from dataclasses import replace

from bot.core.messages import Result
from bot.datasets import Task
from bot.models import fitting
from bot.models.curves import CostCurve
from bot.models.inspecting import Inquiry
from bot.models.model import Model
from bot.models.weighted import outcome
from bot.models.weighted.family import Weighted
from bot.models.weighted.problem import Problem
from bot.models.wording import capitalised, change
from bot.plots import Scene
from bot.text import code, exact

_EXACT = "I solved for the best weights directly, so this fit needed no steps of descent."


def convergence(asked: Inquiry) -> Result:
    if _is_exact(asked.model):
        return Result(f"Yes. {_EXACT}")
    return replace(cost_curve(asked), scene=None)


def cost_curve(asked: Inquiry) -> Result:
    model = asked.model
    if model.data.task is Task.CLUSTER:
        return Result(
            "k-means moves its centres until no point changes cluster, and I keep the best of "
            f"several starts. {code('!animate')} shows one of them, beside its falling cost."
        )
    if not isinstance(model.fit, Weighted):
        return Result(f"{asked.family} is built in one go, so it has no steps and no cost curve.")
    opening = ""
    if _is_exact(model):
        opening = f"{_EXACT} Here is gradient descent on the same data. "
        model = replace(model, settings=model.settings.changed(solver="gd"))
    model = fitting.fit_model(model.data, model.settings)
    run, problem = model.fit.run, Problem.of(model)
    assert run is not None
    progress = f"At {code(f'lr={exact(run.lr)}')}, {outcome.progress(problem, run)}."
    if model.family.name == "neuron" and run.outcome != "stalled":
        ending = "Each step follows one random point, so the cost never quite stops moving."
    else:
        ending = capitalised(outcome.ending(problem, run))
    title = f"Cost: {change(run.costs[0], run.costs[-1])}"
    scene = Scene(title, [CostCurve.of(run.at, run.costs, "cost").panel()])
    values = outcome.values(run) | {"first_cost": float(run.costs[0])}
    text = f"{opening}{progress} {ending}" if opening else f"{ending} {progress}"
    return Result(text, scene=scene, values=values)


def _is_exact(model: Model) -> bool:
    return isinstance(model.fit, Weighted) and model.settings.options.solver == "exact"
