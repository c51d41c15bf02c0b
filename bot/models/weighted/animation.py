"""`!animate`: the model as it learns, beside its cost."""

from dataclasses import replace

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.ml import descent
from bot.ml.scaling import deviations
from bot.models import views
from bot.models.curves import CostCurve
from bot.models.model import Model
from bot.models.options import DescentOptions
from bot.models.views import FRAMES, drawn_points
from bot.models.weighted import equation_of, family_of, outcome
from bot.models.weighted.formula import weight_values
from bot.models.weighted.problem import Problem, is_awkward
from bot.plots import Curve, Panel, span
from bot.text import exact, number


def _run(problem: Problem, options: DescentOptions) -> tuple[descent.Descent, str, bool]:
    """The descent to film, on `problem.X`, the words for its start, and whether it is staged.

    A model that came from descent is replayed, and a typed rate or start is followed to the letter.
    """
    own, model = problem.options, problem.model
    start, origin = problem.start(options)
    lr, steps = options.lr or own.lr, options.steps or own.steps
    if lr is None and own.solver == "exact" and not options.placed:
        has_boundary = len(model.data.names) == 2 and bool(model.data.classes)
        if any(equation_of(model).penalties):  # it would never settle
            steps = steps or 2_000
        if has_boundary or is_awkward(problem.X):
            origin = "random weights" if has_boundary else origin
            return _staged(problem, steps, has_boundary), origin, True
    own = replace(own, lr=lr, steps=steps)
    run = family_of(model).descend(problem.X, problem.Y, own, start if options.placed else None)
    return run, origin, False


def _staged(problem: Problem, steps: int | None, has_boundary: bool) -> descent.Descent:
    """A descent with something to see: on scaled features, where it does not crawl, at an easy
    rate, and from a random boundary, as the first step from zero all but finds the last one."""
    shift, sizes = problem.X.mean(axis=0), deviations(problem.X)
    scale = np.ones_like(sizes) if problem.l2 else sizes  # scaling would change the penalty
    scaled = replace(problem, X=(problem.X - shift) / scale)
    draws = np.random.default_rng(problem.options.seed).normal(
        size=(9, len(sizes) + 1, problem.Y.shape[1])
    )
    draws[:, 1:] *= (scale / sizes)[:, None]
    start = sorted(draws, key=scaled.cost)[-3] if has_boundary else np.zeros_like(draws[0])
    run = descent.descend(
        scaled.X, scaled.Y, scaled.objective, lr=float(f"{scaled.safe_rate() / 10:.1g}"),
        steps=steps, l2=scaled.l2, start=start,
    )  # fmt: skip
    path = run.path.copy()
    path[:, 1:] /= scale[:, None]
    path[:, 0] -= shift @ path[:, 1:]
    return replace(run, path=path)


def show(model: Model, options: DescentOptions) -> Result:
    problem = Problem.of(model)
    run, origin, staged = _run(problem, options)
    m = len(model.data)
    curve = CostCurve.of(run.at, run.costs, "cost", log_steps=True)
    moments, frames = _moments(run), []
    for index, panel in zip(moments, _panels(problem, run, moments), strict=True):
        errors = problem.errors(run.path[index])
        score = "" if errors is None else f", {errors:,} of {m:,} wrong"
        title = f"Step {run.at[index]:,}: cost {number(run.costs[index])}{score}"
        frames.append((title, [panel, curve.panel(index)]))
    result = f"Descent on {model.source}: {outcome.progress(problem, run)}{score}."
    rate = Button("Another rate", Call("animate", options={"lr": ""}), "Rate")
    buttons = (
        Button("A smaller rate", Call("animate", options={"lr": outcome.safer_lr(run)}))
        if run.overshoots
        else rate,
        Button("Step by step", Call("step")),
        Button("The cost's shape", Call("surface")),
    )
    values = {
        "model": model.family.name,
        "frames": len(frames),
        "cost_before": float(run.costs[0]),
        "errors": errors,
        "points": m,
        **outcome.values(run),
        **weight_values(problem.scaler.raw_weights(run.weights)),
    }
    ending = outcome.ending(problem, run, scaled=staged)
    if problem.options.scale:
        origin += ", on standardised terms"
    elif staged:
        origin += f", on {'centred' if problem.l2 else 'scaled'} features"
    text = f"{result} It starts from {origin}, at rate {exact(run.lr)}. {ending}"
    return Result(
        text, result, views.animation(model, frames, result), buttons=buttons, values=values
    )


def _panels(problem: Problem, run: descent.Descent, moments: list[int]) -> list[Panel]:
    """The model at each moment, all on the axes of its best one."""
    view = views.View(drawn_points(problem.model.data))
    panels = [view.panel(problem.fit(run.path[index])) for index in moments]
    best = panels[int(run.costs[moments].argmin())]
    if best.x == view.x:
        return [replace(panel, y=best.y) for panel in panels]
    # Many features are drawn against their score. There the points move and the curve stays.
    x = span(best.x.name, best.x.low, best.x.high, 0, pad=0.02)
    curves = [layer for layer in best.layers if isinstance(layer, Curve)]
    return [
        Panel(x, best.y, [*curves, *(it for it in panel.layers if not isinstance(it, Curve))])
        for panel in panels
    ]


def _moments(run: descent.Descent) -> list[int]:
    """Entries of the history to show: spaced by how much time has passed and the cost has moved."""
    if len(run.at) <= FRAMES:
        return list(range(len(run.at)))
    moved = np.abs(np.diff(run.costs, prepend=run.costs[0])).cumsum()
    time = np.log1p(run.at)
    progress = time / time[-1] + (run.outcome != "diverged") * moved / (moved[-1] or 1) / 2
    chosen = progress.searchsorted(np.linspace(0, progress[-1], FRAMES))
    # Where the first steps are long ones, several frames would fall on each: push those on.
    frame = np.arange(FRAMES)
    spare = np.maximum.accumulate(chosen - frame).clip(max=len(run.at) - FRAMES)
    return [*(frame + spare)[:-1].tolist(), len(run.at) - 1]
