"""The functions that notebooks show. Their source is copied into the cells.

They are the plainest numpy that reaches the bot's own numbers, and use nothing but each other.
Those from `untangle` to `fit_softmax` stand in where the textbook's own would lose digits.
"""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np

Array = Any


def expand(X: Array, degree: int) -> Array:
    """A column of ones for the bias, then every product of up to `degree` features."""
    features = range(X.shape[1])
    terms = [t for d in range(degree + 1) for t in combinations_with_replacement(features, d)]
    return np.column_stack([X[:, list(term)].prod(axis=1) for term in terms])


def sigmoid(z: Array) -> Array:
    """1 / (1 + e^-z), in a form that never overflows."""
    return np.exp(-np.logaddexp(0, -z))


def softmax(Z: Array) -> Array:
    """e^z / Σ e^z, along each row."""
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1, keepdims=True))


def normal_equations(A: Array, y: Array, penalty: Array) -> Array:
    """The weights at which the squared error's gradient is zero."""
    return np.linalg.solve(A.T @ A + np.diag(penalty), A.T @ y)


def logistic_regression(A: Array, y: Array, penalty: Array) -> Array:
    """Newton's method: gradient descent that takes its step size from the curvature."""
    w = np.zeros(A.shape[1])
    for _ in range(30):
        h = sigmoid(A @ w)
        gradient = A.T @ (h - y) + penalty * w
        curvature = A.T * (h * (1 - h)) @ A + np.diag(penalty)
        w -= np.linalg.solve(curvature, gradient)
    return w


def softmax_regression(A: Array, Y: Array, penalty: Array) -> Array:
    """Newton's method, on all the classes' weights at once."""
    W, classes = np.zeros((A.shape[1], Y.shape[1])), range(Y.shape[1])
    for _ in range(30):
        H = softmax(A @ W)
        gradient = (A.T @ (H - Y) + penalty[:, None] * W).T.ravel()
        blocks = [[A.T * (H[:, i] * ((i == j) - H[:, j])) @ A for j in classes] for i in classes]
        curvature = np.block(blocks) + np.diag(np.tile(penalty, len(classes)))
        W -= np.linalg.lstsq(curvature, gradient, rcond=1e-14)[0].reshape(len(classes), -1).T
    return W - W.mean(axis=1, keepdims=True)  # the same number added to all classes changes nothing


def untangle(A: Array, R: Array) -> Array:
    """A matrix T that gives A @ T uncorrelated columns of one size, so that no digits are lost."""
    stacked = np.vstack([A, R])
    size = np.linalg.norm(stacked, axis=0)
    size[size == 0] = 1
    _, strength, mixtures = np.linalg.svd(stacked / size, full_matrices=False)
    real = strength > 1e-14 * strength[0]
    return mixtures[real].T / strength[real] / size[:, None]


def least_squares(A: Array, y: Array, R: Array) -> Array:
    """Minimise Σ (A w - y)² + ‖R w‖². With untangled columns, that is one product."""
    T = untangle(A, R)
    return T @ ((A @ T).T @ y)


def newton(cost: Any, slopes: Any, size: int) -> Array:
    """From zero, jump to the bottom of the parabola that matches the cost here, and repeat."""
    u = np.zeros(size)
    for _ in range(200):
        gradient, curvature = slopes(u)
        step = np.linalg.lstsq(curvature, gradient, rcond=1e-14)[0]
        while cost(u - step) > cost(u) * (1 + 1e-12):
            step /= 2
        u -= step
        if np.abs(step).max() < 1e-10 * (1 + np.abs(u).max()):
            break
    return u


def fit_logistic(A: Array, y: Array, R: Array) -> Array:
    """Minimise Σ log loss + ½ ‖R w‖², for targets y of 0 and 1."""
    T = untangle(A, R)
    B, P = A @ T, (R @ T).T @ (R @ T)

    def cost(u: Array) -> Array:
        return np.logaddexp(0, (1 - 2 * y) * (B @ u)).sum() + u @ P @ u / 2

    def slopes(u: Array) -> Array:
        h = sigmoid(B @ u)
        return B.T @ (h - y) + P @ u, B.T * (h * (1 - h)) @ B + P

    return T @ newton(cost, slopes, len(P))


def fit_softmax(A: Array, Y: Array, R: Array) -> Array:
    """Minimise Σ -ln P(the point's class) + ½ ‖R w‖². Y has a column for each class."""
    T = untangle(A, R)
    B, P, k = A @ T, (R @ T).T @ (R @ T), Y.shape[1]

    def cost(u: Array) -> Array:
        U = u.reshape(k, -1).T
        Z = B @ U
        losses = np.logaddexp.reduce(Z - (Y * Z).sum(axis=1, keepdims=True), axis=1)
        return losses.sum() + (U * (P @ U)).sum() / 2

    def slopes(u: Array) -> Array:
        U = u.reshape(k, -1).T
        H = softmax(B @ U)
        blocks = [
            [B.T * (H[:, i] * ((i == j) - H[:, j])) @ B + (i == j) * P for j in range(k)]
            for i in range(k)
        ]
        return (B.T @ (H - Y) + P @ U).T.ravel(), np.block(blocks)

    W = T @ newton(cost, slopes, k * len(P)).reshape(k, -1).T
    return W - W.mean(axis=1, keepdims=True)  # the same number added to all classes changes nothing


def descend(A: Array, Y: Array, predict: Any, lr: float, l2: float, batches: Any) -> Array:
    """Gradient descent from zero: one step for each batch of rows."""
    W = np.zeros((A.shape[1], Y.shape[1]))
    for rows in batches:
        gradient = A[rows].T @ (predict(A[rows] @ W) - Y[rows]) / len(A[rows])
        gradient[1:] += l2 * W[1:] / len(A)  # the bias is not penalised
        W -= lr * gradient
    return W


def train_neuron(A: Array, y: Array, w: Array, lr: float, picks: Any) -> Array:
    """One step down the squared error (pred - y)² of each picked point."""
    for i in picks:
        pred = sigmoid(A[i] @ w)
        dcost_dpred = 2 * (pred - y[i])
        dpred_dz = pred * (1 - pred)
        dz_dw = A[i]
        w = w - lr * dcost_dpred * dpred_dz * dz_dw
    return w


def distances(X: Array, centres: Array) -> Array:
    """The squared distance from each point (row) to each centre (column)."""
    return np.column_stack([((X - centre) ** 2).sum(axis=1) for centre in centres])


def kmeans(X: Array, centres: Array, moves: int) -> Array:
    """Give each point to its nearest centre, move each centre to its points' mean, and repeat."""
    centres = centres.copy()
    for _ in range(moves):
        nearest = distances(X, centres).argmin(axis=1)
        for c in np.unique(nearest):
            centres[c] = X[nearest == c].mean(axis=0)
    return centres
