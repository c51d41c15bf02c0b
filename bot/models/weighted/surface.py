"""`!surface`: the cost as a map over two weights, with descent's path across it."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.ml import descent
from bot.ml.descent import Descent, Objective
from bot.ml.functions import Array
from bot.models.curves import cost_axis
from bot.models.model import Model
from bot.models.options import DescentOptions
from bot.models.weighted.formula import weight_values, weighted_sum
from bot.models.weighted.landscape import SAMPLE, Landscape
from bot.models.weighted.outcome import VERBS, better_rate
from bot.models.weighted.problem import Problem
from bot.plots import Axis, Curve, Layer, Marks, Panel, Scene, Surface, grid, span
from bot.text import code, count, exact, number

BUTTONS = (
    Button("Another start", Call("surface"), asks="Weights, such as w=-1 b=2"),
    Button("Animate", Call("animate")),
    Button("Step by step", Call("step")),
)


def show(model: Model, options: DescentOptions) -> Result:
    # The map has its own scaling, and leaves the penalty out.
    problem = Problem.of(replace(model, settings=model.settings.changed(scale=False)))
    land = Landscape.of(problem, options)
    with np.errstate(all="ignore"):  # a typed start or rate may be far out
        result = (_both if model.data.classes else _bowl)(problem, land, options)
    text = "\n".join(filter(None, [result.text, " ".join(_caveats(problem, land))]))
    shared = {"points": len(land.u), "slice": land.is_slice, "rescaled": land.rescaled}
    return replace(result, text=text, buttons=BUTTONS, values={**result.values, **shared})


def _descend(
    land: Landscape, objective: Objective, start: Array, options: DescentOptions
) -> Descent:
    return descent.descend(
        *land.sample(), objective, lr=options.lr, steps=options.steps, start=start
    )


def _race(land: Landscape, options: DescentOptions) -> tuple[Descent, Descent]:
    """Descent on squared error and on log loss, with the same start, rate and steps."""
    starts = [land.typed_place(options)] if options.placed else map(land.wrong_place, (5, 10, 20))
    if land.separable:  # descent would run on, far past all that there is to see
        options = replace(options, steps=options.steps or 200)
    for start in starts:
        log = _descend(land, "logistic", start, options)
        same = DescentOptions(log.lr, log.steps or 1)
        squared = _descend(land, "squared", start, same)
        if _stalled(land, squared, log):
            break
    return squared, log


def _stalled(land: Landscape, squared: Descent, log: Descent) -> bool:
    """Whether squared error has all but stopped, well above where log loss got to."""
    left = squared.costs[-1] - descent.cost(*land.sample(), log.weights, "squared")
    lately = np.interp(squared.steps / 2, squared.at, squared.costs) - squared.costs[-1]
    return bool(left > 0.005 and 0 <= lately + 1e-12 < left / 20)


def _both(problem: Problem, land: Landscape, options: DescentOptions) -> Result:
    squared, log = _race(land, options)
    stalled, m = _stalled(land, squared, log), len(land.u)
    start = log.path[0]
    wrong = [f"{land.errors(run.weights):,} of {m:,} wrong" for run in (squared, log)]
    if stalled:
        race = f"stalls on a flat stretch of squared error with {wrong[0]}, but on log loss"
    else:
        race = f"on squared error {VERBS[squared.outcome]} with {wrong[0]}, and on log loss"
    end = "" if land.is_slice else f", at {_place(land, log.weights)}"
    result = (
        f"On {problem.model.source}, from {_place(land, start)}, descent {race} it "
        f"{VERBS[log.outcome]} with {wrong[1]}{end}."
    )
    text = (
        f"{result} Both took {count(log.steps, 'step')} at rate "
        f"{exact(log.lr)}. Log loss is convex, one valley; squared error through σ levels off "
        "where the model is sure and wrong."
    )
    x, y = _axes(land, squared, log)
    stuck = "stuck here" if stalled else ""
    flat = stalled and squared.costs[-1] > 0.99 * squared.costs[0]
    panels = [
        _side(land, "squared", start, "Squared error: not convex", "no slope" if flat else ""),
        _side(land, "logistic", start, "Log loss: convex"),
        _map(land, "squared", squared, x, y, f"Squared error: {wrong[0]}", stuck),
        _map(land, "logistic", log, x, y, f"Log loss: {wrong[1]}"),
    ]
    alt = f"Log loss is one valley, while squared error has flat stretches. {result}"
    note = "Top row: each cost from the side. Bottom row: from above."
    values = {
        **_setup(land, log),
        "stalled": stalled,
        "squared_error": _end(land, "squared", squared) | {"errors": land.errors(squared.weights)},
        "log_loss": _end(land, "logistic", log) | {"errors": land.errors(log.weights)},
    }
    scene = Scene("Only log loss is convex", panels, alt, note=note)
    return Result(text, result, scene, values=values)


def _bowl(problem: Problem, land: Landscape, options: DescentOptions) -> Result:
    start = land.typed_place(options) if options.placed else np.zeros((2, 1))
    run = _descend(land, "linear", start, options)
    end = _end(land, "linear", run)
    finding = (
        f"From {_place(land, start)}, descent at rate {exact(run.lr)} {VERBS[run.outcome]}: "
        f"after {count(run.steps, 'step')} it is at {_place(land, run.weights)}, with cost "
        f"{number(end['cost'])}."
    )
    bowl = f"On {problem.model.source}, a line's squared error is a convex bowl"
    best = weighted_sum(land.weights(land.best)[:, 0], problem.names)
    text = f"{bowl}, with its bottom at {code(best)}. {finding}"
    if run.overshoots:
        text += f" Try {code(f'!surface {better_rate(run)}')}."
    panels = [
        _side(land, "linear", start, "From the side"),
        _map(land, "linear", run, *_axes(land, run), "From above"),
    ]
    scene = Scene("Squared error is a bowl", panels, f"{bowl}. {finding}")
    values = {**_setup(land, run), "squared_error": end}
    return Result(text, f"{bowl}. {finding}", scene, values=values)


def _place(land: Landscape, place: Array) -> str:
    """On a slice, b and w are not the model's own weights, and must not be taken for them."""
    b, w = (place if land.is_slice else land.weights(place))[:, 0]
    return "the slice's " * land.is_slice + code(f"b = {number(b)}, w = {number(w)}")


def _setup(land: Landscape, run: Descent) -> dict[str, Any]:
    return {
        "start": weight_values(land.weights(run.path[0])),
        "best": weight_values(land.weights(land.best)),
        "lr": run.lr,
        "steps": run.steps,
    }


def _end(land: Landscape, objective: Objective, run: Descent) -> dict[str, Any]:
    cost = descent.cost(land.u, land.y, run.weights, objective)
    return {**weight_values(land.weights(run.weights)), "cost": cost, "outcome": run.outcome}


def _caveats(problem: Problem, land: Landscape) -> list[str]:
    data, said = problem.model.data, []
    if problem.Y.shape[1] > 1:
        said.append(f"This is {data.classes[0]} against the rest.")
    if land.is_slice:
        said.append(
            f"{len(land.direction) + 1} weights do not fit on a page, so descent stays in the "
            f"slice {code('z = b + w·u')}, where u is the best fit's mix of the features, scaled."
        )
    elif land.rescaled:
        said.append(
            f"Descent and the picture use {data.names[0]} scaled to mean 0 and spread 1, as its "
            "valley is otherwise too narrow to see. The numbers above are in your units."
        )
    if land.separable:
        said.append("The classes separate, so the valley falls for ever; the star is a good fit.")
    if problem.l2:
        said.append("The l2 penalty is left out.")
    if len(land.u) > SAMPLE:
        said.append(f"Descent and the picture use an even sample of {SAMPLE} points.")
    return said


def _axes(land: Landscape, *runs: Descent) -> tuple[Axis, Axis]:
    """Room for the start, the best fit and its far side, and for paths that do not run away."""
    start = runs[0].path[0]
    paths = [run.path[: 4 if run.outcome == "diverged" else None] for run in runs]
    places = np.concatenate([[land.best, 1.6 * land.best - 0.6 * start, 0 * start], *paths])
    scaled = " (scaled)" * land.rescaled
    x = span(f"weight w{scaled}", places[:, 1], pad=0.15)
    return x, span(f"bias b{scaled}", places[:, 0], pad=0.3)


def _map(
    land: Landscape,
    objective: Objective,
    run: Descent,
    x: Axis,
    y: Axis,
    title: str,
    stuck: str = "",
) -> Panel:
    w, b = grid(x, y, 48).T
    layers: list[Layer] = [
        Surface(land.costs(objective, b, w)),
        Curve(run.path[:, 1, 0], run.path[:, 0, 0], "descent", ink="second"),
        Marks(run.path[0, 1], run.path[0, 0], "dot", "start"),
        Marks(land.best[1], land.best[0], "query", "best fit"),
    ]
    if stuck:
        layers.append(Marks(run.weights[1], run.weights[0], "dot", note=stuck))
    return Panel(x, y, layers, title)


def _side(land: Landscape, objective: Objective, start: Array, title: str, note: str = "") -> Panel:
    """The cost along the straight line through the start, at 0, and the best fit, at 1."""
    way = np.arange(-25, 201) / 100
    b, w = start + way * (land.best - start)
    costs = land.costs(objective, b, w)
    layers = (
        Curve(way, costs),
        Marks([0], costs[way == 0], "dot", "start", note=note),
        Marks([1], costs[way == 1], "query", "best fit"),
    )
    x = Axis("weights", way[0], way[-1], ticks=((0, "start"), (1, "best")))
    return Panel(x, cost_axis("cost", costs), layers, title)
