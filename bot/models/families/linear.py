"""Linear regression."""

from typing import Any

from bot.datasets import Dataset, Task
from bot.ml import linear
from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.models.weighted.family import WeightedFamily
from bot.models.weighted.step import Link


class Linear(WeightedFamily):
    name = "linear"
    called = "linear regression"
    tasks = frozenset({Task.REGRESS})
    Equation = Fit
    solvers = (linear.least_squares, linear.train)
    objective = "linear"
    cost_name = "half the mean squared error"

    def usual_comparison(self, data: Dataset) -> dict[str, tuple[Any, ...]]:
        return {"degree": (1, 2, 3) if len(data.names) <= 2 else (1, 2)}

    def formulas(self, data: Dataset, sums: list[str]) -> list[str]:
        return [f"{data.label or 'y'} = {sums[0]}"]

    def chain_rule(self, Z: Array, Y: Array) -> Link:
        h, y = float(Z[0, 0]), float(Y[0, 0])
        return Link("", h, "½(h - y)²", (h - y) ** 2 / 2, [("dcost_dh", "∂cost/∂h = h - y", h - y)])
