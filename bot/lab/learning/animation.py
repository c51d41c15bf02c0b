"""`!animate`: the model as it learns, beside its cost."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.chat import Button, Reply
from bot.data import Dataset
from bot.data.model import Model
from bot.lab import views
from bot.lab.formula import change
from bot.lab.learning import kmeans, outcome
from bot.lab.learning.curves import CostCurve
from bot.lab.learning.problem import DescentOptions, Problem, is_awkward
from bot.lab.report import weight_values
from bot.ml import descent, neuron
from bot.ml.fit import Fit, Kind
from bot.ml.scaling import deviations
from bot.plots import Animation, Curve, Panel, Scene, span
from bot.text import code, count, exact, number

FRAMES = 40
DRAWN = 5_000  # the most points in a frame


def show(model: Model, options: DescentOptions) -> Reply:
    return _centres(model) if model.fit.kind is Kind.KMEANS else _weights(model, options)


def _run(problem: Problem, options: DescentOptions) -> tuple[descent.Descent, str, bool]:
    """The descent to film, on `problem.X`, the words for its start, and whether it is staged.

    A model that came from descent is replayed, and a typed rate or start is followed to the letter.
    """
    settings, X = problem.model.settings, problem.X
    start, origin = problem.start(options)
    lr, steps = options.lr or settings.lr, options.steps or settings.steps
    if problem.objective == "squared":
        lr, steps = lr or neuron.RATE, steps or neuron.STEPS
        if not options.placed:
            return neuron.train(X, problem.Y[:, 0], lr, steps, settings.seed), origin, False
    elif lr is None and settings.solver == "exact" and not options.placed:
        data = problem.model.data
        has_boundary = len(data.names) == 2 and bool(data.classes)
        if any(problem.model.fit.penalties):  # it would never settle
            steps = steps or 2_000
        if has_boundary or is_awkward(X):
            origin = "random weights" if has_boundary else origin
            return _staged(problem, steps, has_boundary), origin, True
    run = descent.descend(
        X, problem.Y, problem.objective, solver=problem.solver, lr=lr, steps=steps,
        l2=problem.l2, seed=settings.seed, start=start,
    )  # fmt: skip
    return run, origin, False


def _staged(problem: Problem, steps: int | None, has_boundary: bool) -> descent.Descent:
    """A descent with something to see: on scaled features, where it does not crawl, at an easy
    rate, and from a random boundary, as the first step from zero all but finds the last one."""
    shift, sizes = problem.X.mean(axis=0), deviations(problem.X)
    scale = np.ones_like(sizes) if problem.l2 else sizes  # scaling would change the penalty
    scaled = replace(problem, X=(problem.X - shift) / scale)
    draws = np.random.default_rng(problem.model.settings.seed).normal(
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


def _weights(model: Model, options: DescentOptions) -> Reply:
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
    rate = Button("Another rate", "animate lr=", "Rate")
    buttons = (
        Button("A smaller rate", f"animate {outcome.better_rate(run)}") if run.overshoots else rate,
        Button("Step by step", "step"),
        Button("The cost's shape", "surface"),
    )
    values = {
        "model": model.fit.kind.value,
        "frames": len(frames),
        "cost_before": float(run.costs[0]),
        "errors": errors,
        "points": m,
        **outcome.values(run),
        **weight_values(problem.scaler.raw_weights(run.weights)),
    }
    ending = outcome.ending(problem, run, scaled=staged)
    if model.settings.scale:
        origin += ", on standardised terms"
    elif staged:
        origin += f", on {'centred' if problem.l2 else 'scaled'} features"
    text = f"{result} It starts from {origin}, at rate {exact(run.lr)}. {ending}"
    return Reply(text, result, _film(model, frames, result), buttons=buttons, values=values)


def _panels(problem: Problem, run: descent.Descent, moments: list[int]) -> list[Panel]:
    """The model at each moment, all on the axes of its best one."""
    view = _view(problem.model.data)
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


def _centres(model: Model) -> Reply:
    run = kmeans.history(model)
    steps, (k, features) = len(run.moves) - 1, run.centres.shape
    view = _view(model.data)
    # k-means jumps, and needs few steps. The frames in between slide each centre along its jump.
    times = np.linspace(0, steps, min(FRAMES, 8 * steps + 1))
    curve = CostCurve.of(times, np.interp(times, range(steps + 1), run.costs), "cost")
    frames = []
    for index, time in enumerate(times):
        done, part = int(time), time % 1
        centres = (1 - part) * run.moves[done] + part * run.moves[min(done + 1, steps)]
        panel = view.panel(Fit.of(Kind.KMEANS, centres, features))
        trails = kmeans.trails(view, np.array([*run.moves[: done + 1], centres]))
        title = f"Step {done}: cost {number(run.costs[done])}"
        frames.append(
            (title, [replace(panel, layers=[*panel.layers, *trails]), curve.panel(index)])
        )
    result = (
        f"k-means on {model.source}: with k = {k}, in {count(steps, 'step')} the "
        f"cost (the sum of squared distances) goes {change(run.costs[0], run.costs[-1])}."
    )
    values = {
        "model": Kind.KMEANS.value,
        "frames": len(frames),
        "steps": steps,
        "cost_before": float(run.costs[0]),
        "cost": run.inertia,
        "centres": run.centres.tolist(),
        "sizes": run.sizes.tolist(),
    }
    text = f"{result} {code('!step')} goes through it with the numbers."
    buttons = (Button("Step by step", "step"),)
    return Reply(text, result, _film(model, frames, result), buttons=buttons, values=values)


def _view(data: Dataset) -> views.View:
    if len(data) <= DRAWN:
        return views.View(data)
    rows = np.random.default_rng(0).choice(len(data), DRAWN, replace=False)
    return views.View(replace(data, x=data.x[rows], y=data.y[rows]))


def _film(model: Model, frames: Sequence[tuple[str, list[Panel]]], alt: str) -> Animation:
    still = views.scene(replace(model, data=_view(model.data).data))
    sample = f"Shows {DRAWN:,} of the points" * (len(model.data) > DRAWN)
    note = ". ".join(filter(None, [still.note, sample]))
    return Animation([Scene(title, panels, alt, still.classes, note) for title, panels in frames])
