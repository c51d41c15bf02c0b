"""Softmax regression: one model for all classes, with P(class c) = e^z_c / Σ e^z.

    loss = -ln P(the point's class)      dloss/dz = P - y      d²loss/dz² = diag(P) - P·Pᵀ

Adding one number to every class's score changes no probability. So the last class's weights are
held at 0 during the fit, and afterwards all are moved to add up to 0 over the classes.
"""

from itertools import combinations

import numpy as np

from bot.ml.fit import Fit
from bot.ml.functions import Array, Labels, log_softmax, one_hot
from bot.ml.newton import newton
from bot.ml.numerics.basis import Basis
from bot.ml.numerics.separation import maximum_likelihood
from bot.ml.prediction import Prediction


class SoftmaxLoss:
    """Y has a 1 in the column of each point's class. w holds all classes' weights but the last."""

    def __init__(self, A: Array, Y: Array) -> None:
        self.A, self.Y = A, Y

    def scores(self, w: Array) -> Array:
        rows = w.reshape(-1, self.A.shape[1]) @ self.A.T
        return np.vstack([rows, np.zeros(len(self.A))]).T

    def value(self, w: Array) -> float:
        return -float((self.Y * log_softmax(self.scores(w))).sum())

    def derivatives(self, w: Array) -> tuple[Array, Array]:
        A, Y, logs = self.A, self.Y, log_softmax(self.scores(w))
        P, classes, terms = np.exp(logs), Y.shape[1], A.shape[1]
        error = np.where(Y == 1, np.expm1(logs), P)  # P - Y, with no digits lost
        hessian = np.zeros((classes, terms, classes, terms))
        for i, j in combinations(range(classes), 2):
            block = (A.T * (P[:, i] * P[:, j])) @ A
            hessian[i, :, j] = hessian[j, :, i] = -block
            hessian[i, :, i] += block
            hessian[j, :, j] += block
        return (error.T @ A)[:-1].ravel(), hessian[:-1, :, :-1].reshape(len(w), len(w))

    def margins(self, w: Array) -> Array:
        """How far each point's own class scores above each other class."""
        Z = self.scores(w)
        return np.asarray(((self.Y * Z).sum(axis=1, keepdims=True) - Z)[self.Y == 0])


def centring(classes: int) -> Array:
    """W @ centring gives all classes their weights, which then add up to 0."""
    return (np.eye(classes) - 1 / classes)[:-1]


def softmax_regression(A: Array, Y: Array, penalty: Array) -> Array:
    """The weights, a column for each class, that minimise Σ log loss + Σ ½·w @ penalty @ w."""
    C = centring(Y.shape[1])
    shared = np.asarray(np.kron(C @ C.T, penalty))
    w = newton(SoftmaxLoss(A, Y), shared, np.zeros(len(C) * A.shape[1]))
    return w.reshape(len(C), -1).T @ C


class SoftmaxFit(Fit):
    def prediction(self, z: Array) -> Prediction:
        """A class's odds are its e^z over the sum of all the others'."""
        up, down = (np.logaddexp.accumulate(it, axis=1)[:, :-1] for it in (z, z[:, ::-1]))
        none = np.full((len(z), 1), -np.inf)
        others = np.logaddexp(np.hstack([none, up]), np.hstack([down[:, ::-1], none]))
        return Prediction(z.argmax(axis=1), z, z - others)


def train(
    X: Array,
    labels: Labels,
    classes: int,
    degree: int = 1,
    l2: float | None = None,
    scale: bool = False,
) -> Fit:
    """`softmax_regression` for any data, with the penalty l2/2·‖w‖²."""
    basis, C = Basis(X, degree, l2, scale), centring(classes)
    Y = np.asfortranarray(one_hot(labels, classes))
    W, penalty = maximum_likelihood(SoftmaxLoss, Y, basis, C @ C.T)
    return basis.fit(SoftmaxFit, W @ C, 0 if l2 else 1e-13, [penalty] * classes)
