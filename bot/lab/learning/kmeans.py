"""`!kmeans`, and `!step` for its models."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.chat import Button, Reply
from bot.data import Dataset
from bot.data.model import Model, Settings
from bot.lab import report, views
from bot.lab.formula import change, coordinates
from bot.lab.learning.curves import cost_axis
from bot.ml import kmeans
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array
from bot.plots import Curve, Guide, Layer, Panel, span
from bot.text import code, count, listing, number

SHOWN = 6  # clusters spelled out


def cluster(data: Dataset, settings: Settings) -> tuple[Reply, Model]:
    """With no k in the settings, the elbow picks one."""
    costs, bend = (None, None) if settings.k else elbow(data.x, settings.seed)
    k = settings.k or bend or kmeans.distinct(data.x, 2)
    found = kmeans.cluster(data.x, k, settings.seed)
    model = Model(Fit.of(Kind.KMEANS, found.centres, len(data.names)), data, replace(settings, k=k))
    groups = [
        f"#{index + 1} has {count(size, 'point')} around {coordinates(found.centres[index])}"
        for index, size in enumerate(found.sizes.tolist())
    ]
    result = f"{count(k, 'cluster')} in {model.source}: {listing(groups, most=SHOWN)}."
    names = f"Centres are ({', '.join(data.names[:4])}{', …' * (len(data.names) > 4)}). "
    about = (
        f"{names if len(data.names) > 1 else ''}The cost, the sum of squared distances to the "
        f"centres, is {number(found.inertia)}, the best of {kmeans.RESTARTS} starts."
    )
    values = report.values(model) | {
        "k": k,
        "seed": settings.seed,
    }
    scene = replace(views.scene(model), alt=result)
    notes = [*data.remarks, *_scales(data)]
    if costs is not None:
        costs[k - 1] = found.inertia
        values |= {"elbow": bend, "elbow_costs": costs.tolist()}
        finding = f"The elbow is at k = {k}" if bend else f"No clear elbow, so here is k = {k}"
        another = f" {code(f'!kmeans k={k + 1}')} tries another." * (k < len(costs))
        notes.insert(0, f"{finding}{': more clusters gain little' if bend else ''}.{another}")
        panels = [_elbow_panel(costs, bend), *scene.panels[:1]]
        scene = replace(scene, title=finding, panels=panels, alt=f"{finding}. {result}")
    buttons = (
        Button("Step by step", "step"),
        Button("Animate", "animate"),
        Button("Another k", "kmeans k=", asks="k"),
    )
    text = "\n".join(filter(None, [f"{result} {about}", " ".join(notes)]))
    return Reply(text, result, scene, buttons=buttons, values=values), model


def elbow(X: Array, seed: int) -> tuple[Array, int | None]:
    costs = kmeans.elbow(X, seed)
    return costs, kmeans.bend(costs)


def _elbow_panel(costs: Array, bend: int | None) -> Panel:
    ks = np.arange(1, len(costs) + 1)
    layers: list[Layer] = [Guide("x", bend)] if bend else []
    layers.append(Curve(ks, costs, dots=True))
    return Panel(span("clusters, k", ks, whole=True), cost_axis("cost", costs), layers)


def _scales(data: Dataset) -> list[str]:
    spreads = data.x.std(axis=0)
    varying = np.flatnonzero((np.ptp(data.x, axis=0) > 0) & (spreads > 0)).tolist()
    wide, narrow = (pick(varying, key=spreads.__getitem__, default=0) for pick in (max, min))
    if spreads[wide] <= 5 * spreads[narrow]:
        return []
    times = number(spreads[wide] / spreads[narrow], 2)
    return [
        f"The scales differ: {data.names[wide]} varies {times} times as much as "
        f"{data.names[narrow]}, so it counts for far more in the distances."
    ]


def history(model: Model) -> kmeans.Clustering:
    """A run that ends at this model's centres.

    k-means++ often starts so well that there is nothing to watch, so a longer way from random
    points is taken where one is found.
    """
    X, k, seed = model.data.x, len(model.fit.centres), model.settings.seed
    best, rng = kmeans.cluster(X, k, seed), np.random.default_rng(seed)
    if len(best.moves) > 3 or len(X) > kmeans.TRIAL_POINTS:
        return best
    runs = (kmeans.lloyd(X, rng.choice(X, k, replace=False)) for _ in range(kmeans.RESTARTS))
    alike = (run for run in runs if np.array_equal(run.labels, best.labels))
    return max([best, *alike], key=lambda run: len(run.moves))


def trails(view: views.View, moves: Array) -> list[Layer]:
    """The way that each centre has come. `moves` is (h, k, features)."""
    places = (view.place(moves[:, index]) for index in range(moves.shape[1]))
    return [Curve(x, y, ink="main") for x, y in places]


def step(model: Model, steps: int) -> tuple[Reply, dict[str, Any]]:
    """One assign-and-move, and the `Model.walk` from which the next goes on."""
    X, run = model.data.x, history(model)
    last = len(run.moves) - 1
    at = model.walk.get("step", 0) + steps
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
        "model": Kind.KMEANS.value,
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
    view, title = views.View(model.data), f"Step {at:,}: cost {change(*costs)}"
    panel = view.panel(Fit.of(Kind.KMEANS, after, X.shape[1]))
    panel = replace(panel, layers=[*panel.layers, *trails(view, run.moves[: at + 1])])
    alt = f"{title}. The centres moved: {listing(moves, most=4)}."
    picture = replace(views.scene(model), title=title, panels=[panel], alt=alt)
    first = Button("Next step", "step") if switching else Button("Start over", "step reset")
    short = f"{opening}: {listing(moves, most=3)}; cost {change(*costs)}."
    buttons = (first, Button("Animate", "animate"))
    return Reply("\n".join(lines), short, picture, buttons=buttons, values=values), {"step": at}
