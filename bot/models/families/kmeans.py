"""k-means: groups in points that have no labels."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from bot.data import Dataset, Task
from bot.ml import kmeans
from bot.models.clustering import fitted, watching
from bot.models.family import Cost, Family, Section, Values
from bot.models.model import Model
from bot.models.options import SEED, K
from bot.models.source import method
from bot.text import count


@dataclass(frozen=True)
class KMeansOptions:
    k: Annotated[int | None, K] = None  # without it, the elbow picks one
    seed: Annotated[int, SEED] = 0


class KMeans(Family):
    name = "kmeans"
    called = "k-means"
    tasks = frozenset({Task.CLUSTER})
    Options = KMeansOptions

    step = staticmethod(watching.step)
    animate = staticmethod(watching.animate)

    def cost(self, data: Dataset, options: KMeansOptions) -> Cost:
        k, (rows, features) = options.k or 2, data.x.shape
        what = f"{count(k, 'cluster')} on {count(rows, 'point')} with {count(features, 'feature')}"
        return Cost(kmeans.seconds(data.x, k), what)

    def fit(self, data: Dataset, options: KMeansOptions) -> fitted.Clusters:
        X, costs, k = data.x, None, options.k
        if k is None:
            costs = kmeans.elbow(X, options.seed)
            k = kmeans.bend(costs) or kmeans.distinct(X, 2)
        centres = kmeans.cluster(X, k, options.seed).centres
        return fitted.Clusters(self, replace(options, k=k), centres, costs)

    def restore(self, stored: Values, data: Dataset, options: KMeansOptions) -> fitted.Clusters:
        return fitted.Clusters(self, options, np.array(stored["inner"], float))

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
