"""Logistic regression: P(class 1) = h = σ(z), with z = A w. Three classes or more get a model each.

The log loss is -ln h where y is 1, and -ln(1 - h) where y is 0.

    dloss/dz = h - y        d²loss/dz² = h(1 - h)
"""

import numpy as np

from bot.ml.fit import Fit
from bot.ml.functions import Array, Labels, log_loss, sigmoid, targets
from bot.ml.newton import newton
from bot.ml.numerics.basis import Basis
from bot.ml.numerics.separation import maximum_likelihood
from bot.ml.prediction import Prediction


class LogisticLoss:
    """The log loss, summed over points A with targets y of 0 and 1."""

    def __init__(self, A: Array, y: Array) -> None:
        self.A, self.y = A, y

    def value(self, w: Array) -> float:
        return float(log_loss(self.A @ w, self.y).sum())

    def derivatives(self, w: Array) -> tuple[Array, Array]:
        A, y, z = self.A, self.y, self.A @ w
        h, rest = sigmoid(z), sigmoid(-z)  # rest is 1 - h, with no digits lost
        error = (1 - y) * h - y * rest  # h - y
        return A.T @ error, (A.T * (h * rest)) @ A

    def margins(self, w: Array) -> Array:
        """Each point's score, signed so that above 0 is right."""
        return (2 * self.y - 1) * (self.A @ w)


def logistic_regression(A: Array, y: Array, penalty: Array) -> Array:
    """The weights that minimise Σ log loss + ½·w @ penalty @ w."""
    return newton(LogisticLoss(A, y), penalty, np.zeros(A.shape[1]))


class LogisticFit(Fit):
    def prediction(self, z: Array) -> Prediction:
        """The highest score wins. With two classes, exactly 0.5 counts as class 1."""
        if z.shape[1] == 1:
            return Prediction((z[:, 0] >= 0).astype(np.intp), z, np.hstack([-z, z]))
        return Prediction(z.argmax(axis=1), z, z, one_vs_all=True)


def train(
    X: Array,
    labels: Labels,
    classes: int,
    degree: int = 1,
    l2: float | None = None,
    scale: bool = False,
) -> Fit:
    """`logistic_regression` for any data, with the penalty l2/2·‖w‖²."""
    basis = Basis(X, degree, l2, scale)
    fits = [
        maximum_likelihood(LogisticLoss, y, basis)
        for y in np.ascontiguousarray(targets(labels, classes).T)
    ]
    weights, penalties = zip(*fits, strict=True)
    return basis.fit(LogisticFit, np.hstack(weights), 0 if l2 else 1e-13, penalties)
