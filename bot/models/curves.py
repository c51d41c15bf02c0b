"""The cost, step by step, on axes that suit how long the run was and how far the cost moved."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bot.ml.functions import Array, Labels
from bot.plots import Axis, Curve, Layer, Marks, Panel, span


def cost_axis(name: str, costs: Array) -> Axis:
    return replace(span(name, costs, 0, pad=0.1), unsigned=True)


@dataclass(frozen=True, slots=True, eq=False)
class CostCurve:
    x: Axis
    y: Axis
    at: Array
    costs: Array

    @classmethod
    def of(cls, at: Labels | Array, costs: Array, name: str, *, log_steps: bool = False) -> Self:
        """Steps also get a log axis where the curve would be a bare L."""
        early = np.interp(at[-1] / 100, at, costs)
        sudden = costs[0] > costs[-1] and costs[0] - early > 0.9 * (costs[0] - costs[-1])
        log_steps = bool(at[-1] > 100 and (log_steps or sudden))
        steps = np.maximum(at, 0.7 if log_steps else 0.0)  # a log axis has no 0: it goes before 1
        pad = 0.04 if log_steps or at[-1] < 25 else 0  # so that the range names only real steps
        x = span("step", steps, log=log_steps, whole=True, pad=pad)
        steep = costs.max() > 100 * costs.min() > 0
        y = span(name, costs, log=True) if steep else cost_axis(name, costs)
        return cls(x, y, steps, costs)

    def panel(self, upto: int | None = None) -> Panel:
        """The whole curve, or its part up to one entry, which is marked."""
        end = len(self.at) if upto is None else upto + 1
        layers: list[Layer] = [Curve(self.at[:end], self.costs[:end], dots=len(self.at) <= 12)]
        if upto is not None:
            layers.append(Marks(self.at[upto:end], self.costs[upto:end], "dot"))
        return Panel(self.x, self.y, layers)
