"""A model as gradient descent sees it: terms, targets, a cost, and somewhere to start."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bot.data.model import Model
from bot.errors import UserError
from bot.lab import fitting
from bot.ml import descent, neuron, terms
from bot.ml.budget import Solver
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array
from bot.ml.scaling import Scaler
from bot.text import code, count, listing

OBJECTIVES: dict[Kind, descent.Objective] = {
    Kind.LOGISTIC: "logistic",
    Kind.SOFTMAX: "softmax",
    Kind.LINEAR: "linear",
    Kind.NEURON: "squared",
}
COST_NAMES: dict[descent.Objective, str] = {
    "logistic": "log loss",
    "softmax": "log loss",
    "linear": "half the mean squared error",
    "squared": "squared error",
}


@dataclass(frozen=True, slots=True)
class DescentOptions:
    """The options that were typed. None leaves the choice to the model, or to the bot."""

    lr: float | None = None
    steps: int | None = None
    w: tuple[float, ...] | None = None
    b: float | None = None

    @property
    def placed(self) -> bool:
        return self.w is not None or self.b is not None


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
        data, kind = model.data, model.fit.kind
        stochastic = kind is Kind.NEURON or model.settings.solver == "sgd"
        X = terms.expand(data.x, model.fit.degree)[:, 1:]
        l2 = model.settings.l2 or 0.0
        scaler = Scaler.of(X, model.settings.scale)
        solver: Solver = "sgd" if stochastic else "gd"
        Y = fitting.wanted(data)
        return cls(model, scaler.transform(X), Y, OBJECTIVES[kind], solver, l2, scaler)

    @property
    def names(self) -> list[str]:
        return terms.names(self.model.data.names, self.model.fit.degree)

    @property
    def cost_name(self) -> str:
        summed = self.objective == "logistic" and self.Y.shape[1] > 1
        name = COST_NAMES[self.objective] + " plus the penalty" * bool(self.l2)
        return name + f", summed over {self.Y.shape[1]} models" * summed

    def cost(self, W: Array) -> float:
        return descent.cost(self.X, self.Y, W, self.objective, self.l2)

    def fit(self, W: Array) -> Fit:
        fit, features = self.model.fit, len(self.model.data.names)
        return Fit.of(fit.kind, self.scaler.raw_weights(W), features, fit.degree)

    def errors(self, W: Array) -> int | None:
        """How many points these weights put in the wrong class. None for a regression."""
        if self.objective == "linear":
            return None
        guesses = self.model.fit.winners(self.X @ W[1:] + W[0])
        return int((guesses != self.model.data.labels).sum())

    def rate(self, typed: float | None) -> float:
        usual = neuron.RATE if self.objective == "squared" else None
        return typed or self.model.settings.lr or usual or self.safe_rate()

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
        if self.objective == "squared":
            return neuron.first_weights(n, self.model.settings.seed), "small random weights"
        return np.zeros((n + 1, outputs)), "zero"


def is_awkward(X: Array) -> bool:
    """Whether these features make the cost a valley so narrow that descent only crawls."""
    A = terms.expand(X, 1)
    bends = np.linalg.eigvalsh(A.T @ A)
    return bool(bends[-1] > 1000 * bends[0])
