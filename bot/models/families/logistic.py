"""Logistic regression, with one model for each class from three classes on."""

from bot.datasets import Task
from bot.ml import logistic
from bot.ml.functions import Array, log_loss, sigmoid
from bot.models.weighted.family import WeightedFamily
from bot.models.weighted.step import Link


class Logistic(WeightedFamily):
    name = "logistic"
    called = "logistic regression"
    tasks = frozenset({Task.CLASSIFY})
    Equation = logistic.LogisticFit
    solvers = (logistic.logistic_regression, logistic.train)
    objective = "logistic"
    cost_name = "log loss"

    def chain_rule(self, Z: Array, Y: Array) -> Link:
        z, y = float(Z[0, 0]), float(Y[0, 0])
        h, rest = float(sigmoid(Z)[0, 0]), float(sigmoid(-Z)[0, 0])  # rest is 1 - h, unrounded
        squash = ("dh_dz", "∂h/∂z = h(1 - h)", h * rest)
        if abs(z) > 700:  # one factor is too large for a float, but their product is not
            factors = [("dcost_dz", "∂cost/∂z = h - y", h - y)]
        elif y:
            factors = [("dcost_dh", "∂cost/∂h = -1/h", -1 / h), squash]
        else:
            factors = [("dcost_dh", "∂cost/∂h = 1/(1 - h)", 1 / rest), squash]
        return Link("σ", h, "-ln h" if y else "-ln(1 - h)", float(log_loss(Z, Y)[0, 0]), factors)
