"""k-means: groups in points that have no labels."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.datasets import Dataset, Task
from bot.ml import kmeans
from bot.ml.functions import Array
from bot.ml.prediction import Prediction
from bot.models import report, views
from bot.models.centres import SHOWN, animate, step
from bot.models.curves import cost_axis
from bot.models.family import Cost, Explanation, Family, Fitted, Section, Values
from bot.models.model import Model
from bot.models.options import SEED, K
from bot.models.source import method
from bot.models.wording import bracketed, coordinates
from bot.plots import Bars, Curve, Guide, Layer, Panel, span
from bot.text import code, count, listing, number

BUTTONS = (
    Button("Step by step", Call("step")),
    Button("Animate", Call("animate")),
    Button("Another k", Call("kmeans", options={"k": ""}), asks="k"),
)


@dataclass(eq=False)
class Clusters(Fitted):
    family: Family
    options: Any
    centres: Array  # (k, features)
    elbow_costs: Array | None = None  # of a new fit, if they chose its k
    grid_size = 64

    def predict(self, x: Array) -> Prediction:
        distances = kmeans.squared_distances(x, self.centres).T
        return Prediction(distances.argmin(axis=1), -distances)

    def stored(self) -> Values:
        return {"inner": self.centres.tolist()}  # the name that they have had since format 1

    def values(self, model: Model) -> Values:
        return {"centres": self.centres.tolist()}

    def describe(self, model: Model) -> Result:
        data, k = model.data, len(self.centres)
        values: Values = report.values(model) | {"k": k, "seed": self.options.seed}
        groups = [
            f"#{index + 1} has {count(size, 'point')} around {coordinates(self.centres[index])}"
            for index, size in enumerate(values["sizes"])
        ]
        result = f"{count(k, 'cluster')} in {model.source}: {listing(groups, most=SHOWN)}."
        names = f"Centres are ({', '.join(data.names[:4])}{', …' * (len(data.names) > 4)}). "
        about = (
            f"{names if len(data.names) > 1 else ''}The cost, the sum of squared distances to the "
            f"centres, is {number(values['inertia'])}, the best of {kmeans.RESTARTS} starts."
        )
        scene = replace(views.scene(model), alt=result)
        notes = [*data.remarks, *_scales(data)]
        if self.elbow_costs is not None:
            costs, bend = self.elbow_costs.copy(), kmeans.bend(self.elbow_costs)
            costs[k - 1] = values["inertia"]
            values |= {"elbow": bend, "elbow_costs": costs.tolist()}
            finding = f"The elbow is at k = {k}" if bend else f"No clear elbow, so here is k = {k}"
            another = f" {code(f'!kmeans k={k + 1}')} tries another." * (k < len(costs))
            notes.insert(0, f"{finding}{': more clusters gain little' if bend else ''}.{another}")
            panels = [_elbow_panel(costs, bend), *scene.panels[:1]]
            scene = replace(scene, title=finding, panels=panels, alt=f"{finding}. {result}")
        text = f"{result} {about}\n{' '.join(notes)}".strip()
        return Result(text, result, scene, buttons=BUTTONS, values=values)

    def explain(self, model: Model, point: Array) -> Explanation:
        gaps = (point - self.centres) ** 2
        distances = np.sqrt(gaps.sum(axis=1))
        nearest, *rivals = np.argsort(distances, kind="stable").tolist()
        squares = [
            f"({number(x, 10)} - {bracketed(number(centre, _digits_to_subtract(x, centre)))})²"
            for x, centre in zip(point, self.centres[nearest], strict=True)
        ]
        if len(squares) > SHOWN + 1:
            squares[SHOWN:] = [f"{len(squares) - SHOWN} more"]
        names = [f"centre {name}" for name in report.class_names(model)]
        distance = code(f"√({' + '.join(squares)}) = {number(distances[nearest])}")
        others = listing((f"{names[c]} is {number(distances[c])} away" for c in rivals), most=4)
        return Explanation(
            f"its distance to {names[nearest]} is {distance}",
            f"None is nearer: {others}." * bool(rivals),
            Bars(names, distances, "Distance to each centre"),
            {"contributions": gaps.tolist()},
        )


def _digits_to_subtract(x: float, centre: float) -> int:
    """Four, and one more for each leading digit that the two have in common."""
    return min(15, 4 + int(math.log10(max(abs(centre) / (abs(x - centre) or math.inf), 1))))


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


@dataclass(frozen=True)
class KMeansOptions:
    k: Annotated[int | None, K] = None  # without it, the elbow picks one
    seed: Annotated[int, SEED] = 0


class KMeans(Family):
    name = "kmeans"
    called = "k-means"
    tasks = frozenset({Task.CLUSTER})
    Options = KMeansOptions

    step = staticmethod(step)
    animate = staticmethod(animate)

    def cost(self, data: Dataset, options: KMeansOptions) -> Cost:
        k, (rows, features) = options.k or 2, data.x.shape
        what = f"{count(k, 'cluster')} on {count(rows, 'point')} with {count(features, 'feature')}"
        return Cost(kmeans.seconds(data.x, k), what)

    def fit(self, data: Dataset, options: KMeansOptions) -> Clusters:
        X, costs, k = data.x, None, options.k
        if k is None:
            costs = kmeans.elbow(X, options.seed)
            k = kmeans.bend(costs) or kmeans.distinct(X, 2)
        centres = kmeans.cluster(X, k, options.seed).centres
        return Clusters(self, replace(options, k=k), centres, costs)

    def restore(self, stored: Values, data: Dataset, options: KMeansOptions) -> Clusters:
        return Clusters(self, options, np.array(stored["inner"], float))

    def usual_comparison(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        return {"k": (2, 3, 4)}

    def notebook(self, model: Model) -> tuple[list[Section], list[str]]:
        options = model.settings.options
        most = kmeans.most_moves(model.data.x, options.k)
        fit = f"centres = k_means(X, k={options.k}, seed={options.seed}, most={most}).centres"
        result = [
            "D = squared_distances(X, centres)",
            "sizes = np.bincount(D.argmin(axis=0), minlength=len(centres))",
            "inertia = D.min(axis=0).sum()",
        ]
        sections = [
            method(kmeans.k_means),
            ("## The fit\n\nIt tries several k-means++ starts, and goes on from the best.", fit),
            ("## The result", "\n".join(result)),
        ]
        return sections, ["centres", "sizes", "inertia"]
