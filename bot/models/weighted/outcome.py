"""How a descent went, in words and in values, for every command that runs one."""

from typing import Any

from bot.ml.descent import Descent, Outcome
from bot.models import fitting
from bot.models.weighted import equation_of, family_of
from bot.models.weighted.problem import Problem, is_awkward
from bot.models.wording import change
from bot.text import code, count, exact, number

VERBS: dict[Outcome, str] = {
    "converged": "reaches the bottom",
    "unfinished": "is still on its way",
    "oscillating": "bounces around",
    "diverged": "diverges",
    "stalled": "stalls",
}
_TOO_HIGH: dict[Outcome, str] = {
    "oscillating": "each step overshoots the lowest point, so the cost jumps up and down",
    "diverged": "each step overshoots further than the last, so it diverges",
    "stalled": "it throws σ onto its flat ends, where learning stalls",
}


def values(run: Descent) -> dict[str, Any]:
    return {
        "lr": run.lr,
        "safe_lr": run.safe_lr,
        "steps": run.steps,
        "outcome": run.outcome,
        "cost": float(run.costs[-1]),
    }


def progress(problem: Problem, run: Descent) -> str:
    cost = f"the cost ({problem.cost_name})"
    if not run.steps:
        return f"the first step sends {cost} out of range"
    return f"in {count(run.steps, 'step')} {cost} goes {change(run.costs[0], run.costs[-1])}"


def safer_lr(run: Descent) -> str:
    """For a run whose rate was too high."""
    return exact(run.safe_lr if run.safe_lr < run.lr else run.lr / 10)


def better_rate(run: Descent) -> str:
    return f"lr={safer_lr(run)}"


def ending(problem: Problem, run: Descent, *, scaled: bool = False) -> str:
    """What the end means, and what to try. `scaled` is for a run on standardised features."""
    if run.overshoots:
        return f"That rate is too high: {_TOO_HIGH[run.outcome]}. Try {code(better_rate(run))}."
    if run.outcome == "converged":
        return "It has settled."
    model = problem.model
    if not family_of(model).solvers:
        return "It has not settled yet."
    settings = model.settings.changed(solver="exact")
    if not fitting.is_cheap(model.data, settings):
        return "It has not settled yet."
    best = equation_of(fitting.fit_model(model.data, settings))
    weights = problem.scaler.scaled_weights(best.weights)
    if any(best.penalties):
        if problem.errors(run.weights) in (0, problem.errors(weights)):
            return "The classes separate, so the cost will never quite stop falling."
        said = "It has not settled yet."
    else:
        lowest = problem.cost(weights)
        if number(lowest) == number(run.costs[-1]):
            return "That is very near the bottom."
        lowest = lowest if lowest > 1e-20 * run.costs[0] else 0  # an exact fit, but for rounding
        said = f"It has not settled: the lowest possible is {number(lowest)}."
    crawls = not (scaled or problem.options.scale) and is_awkward(problem.X)
    hint = f" Descent crawls on features of these sizes; scaling them helps: {code('scale=yes')}."
    return said + hint * crawls
