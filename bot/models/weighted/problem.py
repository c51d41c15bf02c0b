"""A model as gradient descent sees it: terms, targets, a cost, and somewhere to start."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml import descent, terms
from bot.ml.budget import Solver
from bot.ml.functions import Array, targets
from bot.ml.scaling import Scaler
from bot.models import report
from bot.models.family import Fitted
from bot.models.model import Model
from bot.models.options import DescentOptions
from bot.models.weighted import equation_of, family_of
from bot.text import code, count, listing


@dataclass(frozen=True, slots=True, eq=False)
class Problem:
    model: Model
    X: Array  # the terms, without the column of ones
    Y: Array
    objective: descent.Objective
    solver: Solver
    l2: float
    scaler: Scaler  # from the terms as typed to X

    @classmethod
    def of(cls, model: Model) -> Self:
        options = model.settings.options
        X = terms.expand(model.data.x, options.degree)[:, 1:]
        scaler, objective = Scaler.of(X, options.scale), family_of(model).objective
        solver: Solver = "sgd" if options.solver == "sgd" else "gd"
        Y = wanted(model.data)
        return cls(model, scaler.transform(X), Y, objective, solver, options.l2 or 0.0, scaler)

    @property
    def options(self) -> Any:
        return self.model.settings.options

    @property
    def names(self) -> list[str]:
        return terms.names(self.model.data.names, self.options.degree)

    @property
    def cost_name(self) -> str:
        summed = report.is_one_vs_all(self.model)
        name = family_of(self.model).cost_name + " plus the penalty" * bool(self.l2)
        return name + f", summed over {self.Y.shape[1]} models" * summed

    def cost(self, W: Array) -> float:
        return descent.cost(self.X, self.Y, W, self.objective, self.l2)

    def fit(self, W: Array) -> Fitted:
        weights = self.scaler.raw_weights(W)
        return family_of(self.model).with_weights(weights, self.model.data, self.options)

    def errors(self, W: Array) -> int | None:
        """How many points these weights put in the wrong class. None for a regression."""
        if not self.model.data.classes:
            return None
        guesses = equation_of(self.model).winners(self.X @ W[1:] + W[0])
        return int((guesses != self.model.data.labels).sum())

    def rate(self, typed: float | None) -> float:
        return typed or self.options.lr or self.safe_rate()

    def safe_rate(self) -> float:
        return descent.safe_rate(self.X, self.objective, self.solver, self.l2)

    def start(self, options: DescentOptions) -> tuple[Array, str]:
        """The first weights, and the words for them that follow "from"."""
        n, outputs = self.X.shape[1], self.Y.shape[1]
        if options.placed:
            w = options.w or (0.0,) * n
            if outputs > 1:
                raise UserError(
                    f"{code('w=')} and {code('b=')} set one line, and this model has {outputs}."
                )
            if len(w) != n:
                raise UserError(
                    f"{code('w=')} needs {count(n, 'number')} here, for "
                    f"{listing(self.names, most=5)}, and has {len(w)}."
                )
            typed = np.array([options.b or 0.0, *w])[:, None]
            return self.scaler.scaled_weights(typed), "your weights"
        return family_of(self.model).first_weights((n + 1, outputs), self.options.seed)


def wanted(data: Dataset) -> Array:
    """What a model should answer for each point, with a column for each of its outputs."""
    return targets(data.labels, len(data.classes)) if data.classes else data.y[:, None]


def is_awkward(X: Array) -> bool:
    """Whether these features make the cost a valley so narrow that descent only crawls."""
    A = terms.expand(X, 1)
    bends = np.linalg.eigvalsh(A.T @ A)
    return bool(bends[-1] > 1000 * bends[0])
