"""`!step` and `!animate` for k-means: its centres as they move."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.errors import UserError
from bot.ml import kmeans
from bot.ml.functions import Array
from bot.models import views
from bot.models.curves import CostCurve
from bot.models.family import Values
from bot.models.model import Model
from bot.models.options import DescentOptions
from bot.models.views import FRAMES, drawn_points
from bot.models.wording import change, coordinates
from bot.plots import Curve, Panel
from bot.text import code, count, listing, number

SHOWN = 6  # clusters, or terms of a distance, that are spelled out


def _history(model: Model, options: DescentOptions) -> kmeans.Clustering:
    """A run that ends at this model's centres.

    k-means++ often starts so well that there is nothing to watch, so a longer way from random
    points is taken where one is found.
    """
    if options != DescentOptions():
        raise UserError(
            "k-means has no weights and no rate: its centres go straight to their points' means, "
            "until they stop. Leave those options out."
        )
    X, k, seed = model.data.x, model.fit.options.k, model.fit.options.seed
    best, rng = kmeans.cluster(X, k, seed), np.random.default_rng(seed)
    if len(best.moves) > 3 or len(X) > kmeans.TRIAL_POINTS:
        return best
    runs = (kmeans.lloyd(X, rng.choice(X, k, replace=False)) for _ in range(kmeans.RESTARTS))
    alike = (run for run in runs if np.array_equal(run.labels, best.labels))
    return max([best, *alike], key=lambda run: len(run.moves))


def _panel(view: views.View, fit: Any, moves: Array) -> Panel:
    """The centres after their `moves`, (h, k, features), and the way that each has come."""
    panel = view.panel(replace(fit, centres=moves[-1]))
    places = (view.place(moves[:, index]) for index in range(moves.shape[1]))
    return replace(panel, layers=[*panel.layers, *(Curve(x, y) for x, y in places)])


def step(model: Model, options: DescentOptions) -> tuple[Result, Values]:
    """One assign-and-move, and the `Model.walk` from which the next goes on."""
    X, run = model.data.x, _history(model, replace(options, steps=None))
    last = len(run.moves) - 1
    at = model.walk.get("step", 0) + (options.steps or 1)
    before, after = run.moves[min(at - 1, last)], run.moves[min(at, last)]
    labels = kmeans.nearest(X, before)
    sizes = np.bincount(labels, minlength=len(before)).tolist()
    costs = [float(((X - centres[labels]) ** 2).sum()) for centres in (before, after)]
    relabelled = kmeans.nearest(X, after)
    switching = int((relabelled != labels).sum())
    index = int(((X - before[labels]) ** 2).sum(axis=1).argmax())
    distances = np.linalg.norm(X[index] - before, axis=1)
    origin = ", starting from centres picked among the points" if at == 1 else ""
    opening = f"Step {at:,} of k-means on {model.source}{origin}"
    moves = [
        f"#{n + 1} {coordinates(old)} → {coordinates(new)}"
        for n, (old, new) in enumerate(zip(before, after, strict=True))
    ]
    ending = (
        f"Now {count(switching, 'point')} would change centre, which brings it to "
        f"{number(kmeans.inertia(X, after))}, so {code('!step')} again."
        if switching
        else f"No point would change centre now, so it is done. {code('!step reset')} starts over."
    )
    gaps = (f"{number(gap)} from #{n + 1}" for n, gap in enumerate(distances))
    lines = [
        f"{opening}. Assign: each point joins its nearest centre. {coordinates(X[index])} is "
        f"{listing(gaps, most=SHOWN)}, so it joins #{labels[index] + 1}. "
        f"That makes {'groups' if len(sizes) > 1 else 'one group'} of "
        f"{listing((f'{size:,}' for size in sizes), most=SHOWN)}.",
        f"Move: each centre goes to its group's mean: {listing(moves, most=4)}. The cost (the "
        f"sum of squared distances) goes {change(*costs)}. {ending}",
    ]
    values = {
        "step": at,
        "model": model.family.name,
        "point": X[index].tolist(),
        "distances": distances.tolist(),
        "sizes": sizes,
        "centres_before": before.tolist(),
        "centres": after.tolist(),
        "cost_before": costs[0],
        "cost": costs[1],
        "switching": switching,
        "done": not switching,
    }
    title = f"Step {at:,}: cost {change(*costs)}"
    panel = _panel(views.View(model.data), model.fit, run.moves[: at + 1])
    alt = f"{title}. The centres moved: {listing(moves, most=4)}."
    scene = replace(views.scene(model), title=title, panels=[panel], alt=alt)
    first = (
        Button("Next step", Call("step"))
        if switching
        else Button("Start over", Call("step", "reset"))
    )
    short = f"{opening}: {listing(moves, most=3)}; cost {change(*costs)}."
    buttons = (first, Button("Animate", Call("animate")))
    return Result("\n".join(lines), short, scene, buttons=buttons, values=values), {"step": at}


def animate(model: Model, options: DescentOptions) -> Result:
    run = _history(model, options)
    steps, k, moves = len(run.moves) - 1, len(run.centres), run.moves
    view = views.View(drawn_points(model.data))
    # k-means jumps, and needs few steps. The frames in between slide each centre along its jump.
    times = np.linspace(0, steps, min(FRAMES, 8 * steps + 1))
    curve = CostCurve.of(times, np.interp(times, range(steps + 1), run.costs), "cost")
    frames = []
    for index, time in enumerate(times):
        done, part = int(time), time % 1
        centres = (1 - part) * moves[done] + part * moves[min(done + 1, steps)]
        panel = _panel(view, model.fit, np.array([*moves[: done + 1], centres]))
        frames.append((f"Step {done}: cost {number(run.costs[done])}", [panel, curve.panel(index)]))
    result = (
        f"k-means on {model.source}: with k = {k}, in {count(steps, 'step')} the "
        f"cost (the sum of squared distances) goes {change(run.costs[0], run.costs[-1])}."
    )
    values = {
        "model": model.family.name,
        "frames": len(frames),
        "steps": steps,
        "cost_before": float(run.costs[0]),
        "cost": run.inertia,
        "centres": moves[-1].tolist(),
        "sizes": run.sizes.tolist(),
    }
    text = f"{result} {code('!step')} goes through it with the numbers."
    buttons = (Button("Step by step", Call("step")),)
    return Result(
        text, result, views.animation(model, frames, result), buttons=buttons, values=values
    )
