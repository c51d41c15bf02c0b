"""Softmax regression: one model for all classes."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.datasets import Dataset, Task
from bot.ml import softmax
from bot.ml.functions import Array, log_softmax
from bot.models.families.logistic import Logistic
from bot.models.family import Cost
from bot.models.weighted import costs
from bot.models.weighted.family import Weighted, WeightedFamily
from bot.models.weighted.step import Link
from bot.models.wording import bracketed
from bot.text import number


class Softmax(WeightedFamily):
    name = "softmax"
    called = "softmax regression"
    tasks = frozenset({Task.CLASSIFY})
    Equation = softmax.SoftmaxFit
    solvers = (softmax.softmax_regression, softmax.train)
    objective = "softmax"
    cost_name = "log loss"
    footnote = "P = e^z/Σe^z"

    def fit(self, data: Dataset, options: Any) -> Weighted:
        if len(data.classes) > 2:
            return super().fit(data, options)
        note = "With two classes, softmax is logistic regression."
        return replace(Logistic().fit(data, options), note=note)

    def cost(self, data: Dataset, options: Any) -> Cost:
        return costs.estimate(data, options, joint=True)

    def formulas(self, data: Dataset, sums: list[str]) -> list[str]:
        return [f"z({name}) = {total}" for name, total in zip(data.classes, sums, strict=True)]

    def chance(self, z: float) -> str:
        return f"e^{bracketed(number(z))}/Σe^z"

    def chain_rule(self, Z: Array, Y: Array) -> Link:
        logs = log_softmax(Z)
        h = float(np.exp(logs[0, 0]))
        factors = [("dcost_dz", "∂cost/∂z = h - y", h - float(Y[0, 0]))]
        return Link("softmax", h, "-ln P(its class)", float((-Y * logs).sum()), factors)
