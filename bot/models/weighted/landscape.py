"""A model cut down to two weights, z = b + w·u, so that its cost can be drawn as a map."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bot.errors import UserError
from bot.ml import descent, linear, logistic
from bot.ml.functions import Array
from bot.ml.scaling import deviations
from bot.models.options import DescentOptions
from bot.models.weighted.problem import Problem, is_awkward
from bot.text import code, count

SAMPLE = 500  # the most points behind the maps and the paths


@dataclass(frozen=True, slots=True, eq=False)
class Landscape:
    """Places on it are (b, w) columns, as descent has them."""

    u: Array  # (m, 1)
    y: Array  # (m, 1)
    shift: float  # u = terms · direction - shift
    direction: Array
    best: Array
    separable: bool
    rescaled: bool  # u is not a feature as typed

    @classmethod
    def of(cls, problem: Problem, options: DescentOptions) -> Self:
        """With three classes or more, it is the first one's against the rest."""
        X, y, model = problem.X, problem.Y[:, :1], problem.model
        if not model.data.classes:
            fit = linear.train(model.data.x, y[:, 0], problem.options.degree)
        else:
            fit = logistic.train(model.data.x, y[:, 0].astype(np.intp), 2, problem.options.degree)
        bias, weights = fit.weights[0, 0], fit.weights[1:, 0]
        several = len(weights) > 1
        direction = weights if several and weights.any() else np.eye(len(weights))[0]
        rescaled = several or (options.lr is None and is_awkward(X))
        shift = 0.0
        if rescaled:
            direction = direction / deviations(X @ direction)
            shift = float((X @ direction).mean())
        w = weights @ direction / (direction @ direction)
        best = np.array([[bias + w * shift], [w]])
        u = (X @ direction - shift)[:, None]
        return cls(u, y, shift, direction, best, any(fit.penalties), rescaled)

    @property
    def is_slice(self) -> bool:
        return len(self.direction) > 1

    def sample(self) -> tuple[Array, Array]:
        """u and y of all points, or of an even spread of them when there are many."""
        order = np.lexsort((self.u[:, 0], self.y[:, 0]))
        size = min(len(order), SAMPLE)
        rows = order[((np.arange(size) + 0.5) * len(order) / size).astype(np.intp)]
        return self.u[rows], self.y[rows]

    def costs(self, objective: descent.Objective, b: Array, w: Array) -> Array:
        """The cost at many places."""
        u, y = self.sample()
        return np.asarray(descent.LOSSES[objective].value(u * w + b, y).mean(axis=0))

    def weights(self, place: Array) -> Array:
        """The bias and weights, in the user's units, that a place stands for."""
        b, w = place[:, 0]
        return np.array([b - w * self.shift, *(w * self.direction)])[:, None]

    def typed_place(self, options: DescentOptions) -> Array:
        """Where `w=` and `b=` point: in the user's units, or on a slice, along its own axes."""
        b, (w, *more) = options.b or 0.0, options.w or (0.0,)
        if more:
            raise UserError(
                f"The map has one w axis, so {code('w=')} takes one number here, not "
                f"{count(len(more) + 1, 'number')}. Try {code('w=-2 b=-5')}."
            )
        if self.is_slice:
            return np.array([[b], [w]])
        w /= self.direction[0]
        return np.array([[b + w * self.shift], [w]])

    def wrong_place(self, depth: float) -> Array:
        """A start that slopes the wrong way and is sure of itself: z ≤ -depth at every point."""
        right = float(self.best[1, 0])
        steep = max(1.5 * abs(right), 1 / float(deviations(self.u)[0]))
        w = float(f"{-steep if right >= 0 else steep:.1g}")
        return np.array([[np.floor(-depth - (w * self.u).max())], [w]])

    def errors(self, place: Array) -> int:
        return int(((self.u * place[1] + place[0] >= 0) != self.y).sum())
