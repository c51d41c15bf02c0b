"""Gradient descent, as the textbook has it: W ← W - lr · (Aᵀ(h - Y) + λw) / m, from W = 0.

X is (m, n), the features as typed, and A is X behind a column of ones. Y is (m, k): one column
for two classes or a regression, else one for each class. W is (n + 1, k), and its first row is the
bias, which is never penalised. h is the prediction made from the scores Z = A W.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bot.ml.budget import TAIL, Solver, check_work, checkpoints, seconds, usual_steps
from bot.ml.functions import Array, log_loss, log_softmax, sigmoid
from bot.ml.terms import expand

Objective = Literal["logistic", "softmax", "linear", "squared"]
Outcome = Literal["converged", "unfinished", "oscillating", "diverged", "stalled"]

SETTLED = 1e-6  # a slope this small leaves the weights right to about four digits
RUNAWAY = 1e30  # a cost that has grown by this factor is not coming back


def linear_slope(Z: Array, Y: Array) -> Array:
    """The derivative of ½(z - y)² by z."""
    return Z - Y


def logistic_slope(Z: Array, Y: Array) -> Array:
    """The derivative of the log loss by z."""
    return sigmoid(Z) - Y


def softmax_slope(Z: Array, Y: Array) -> Array:
    """The derivative of -ln P(the point's class) by each class's z."""
    return np.exp(log_softmax(Z)) - Y


def squared_slope(Z: Array, Y: Array) -> Array:
    """The derivative of (σ(z) - y)² by z."""
    h = sigmoid(Z)
    return 2 * (h - Y) * h * (1 - h)


def gradient_descent(
    A: Array,
    Y: Array,
    W: Array,
    slope: Callable[[Array, Array], Array],
    lr: float,
    l2: float,
    batches: Iterable[slice],
) -> Array:
    """One step for each batch of rows: all of them for gd, or one for sgd."""
    shrink = np.full_like(W, 1 - lr * l2 / len(A))  # the penalty's part of a step
    shrink[0] = 1  # the bias is not penalised
    for rows in batches:
        a = A[rows]
        W = W * shrink - a.T.dot(slope(a.dot(W), Y[rows])) * (lr / len(a))
    return W


def batches(points: int, solver: Solver, seed: int) -> Iterator[slice]:
    """The rows that each step learns from."""
    return repeat(slice(None)) if solver == "gd" else (slice(i, i + 1) for i in picks(points, seed))


@dataclass(frozen=True, slots=True)
class Loss:
    value: Callable[[Array, Array], Array]  # of scores Z and targets Y
    slope: Callable[[Array, Array], Array]
    curvature: float  # the most that its second derivative can be


LOSSES: dict[Objective, Loss] = {
    "linear": Loss(lambda Z, Y: (Z - Y) ** 2 / 2, linear_slope, 1.0),
    "logistic": Loss(log_loss, logistic_slope, 0.25),
    "softmax": Loss(lambda Z, Y: -Y * log_softmax(Z), softmax_slope, 0.5),
    "squared": Loss(lambda Z, Y: (sigmoid(Z) - Y) ** 2, squared_slope, 0.155),
}


@dataclass(frozen=True, slots=True)
class Descent:
    """A run, with a thinned history that starts at step 0. Every number in it is finite."""

    at: NDArray[np.intp]  # (h,): the steps that were kept
    costs: Array  # (h,)
    path: Array  # (h, n + 1, k)
    lr: float
    safe_lr: float  # a rate that cannot overshoot
    outcome: Outcome

    @property
    def weights(self) -> Array:
        return np.asarray(self.path[-1])

    @property
    def steps(self) -> int:
        return int(self.at[-1])

    @property
    def overshoots(self) -> bool:
        """Whether the rate was too high."""
        return self.outcome not in ("converged", "unfinished")


def cost(X: Array, Y: Array, W: Array, objective: Objective, l2: float = 0.0) -> float:
    """The mean loss, with the penalty. One-vs-all models add theirs up."""
    losses = LOSSES[objective].value(X @ W[1:] + W[0], Y)
    return float(losses.sum() + l2 / 2 * np.vdot(W[1:], W[1:])) / len(X)


def gradient(X: Array, Y: Array, W: Array, objective: Objective, l2: float = 0.0) -> Array:
    """The derivative of `cost` by each weight."""
    slopes = LOSSES[objective].slope(X @ W[1:] + W[0], Y)
    return np.vstack([slopes.sum(axis=0), X.T @ slopes + l2 * W[1:]]) / len(X)


def descend(
    X: Array,
    Y: Array,
    objective: Objective,
    *,
    solver: Solver = "gd",
    lr: float | None = None,
    steps: int | None = None,
    l2: float = 0.0,
    seed: int = 0,
    start: Array | None = None,
    taken: int = 0,
) -> Descent:
    """Take `steps` steps; without that, go on until the weights settle or a moment has passed.

    To carry on from an earlier run, give its weights as `start` and its steps as `taken`.
    """
    m, n = X.shape
    planned = usual_steps(m, n, Y.shape[1], solver) if steps is None else steps
    check_work(seconds(m, n, Y.shape[1], solver, planned), planned, m)
    safe_lr = safe_rate(X, objective, solver, l2)
    lr = safe_lr if lr is None else lr
    A, slope = expand(X, 1), LOSSES[objective].slope
    W = np.zeros((n + 1, Y.shape[1])) if start is None else start.astype(float)
    steepness = _steepness(X, Y, objective, l2)
    rows = islice(batches(m, solver, seed), taken, None)
    at, costs, path = [0], [cost(X, Y, W, objective, l2)], [W]
    with np.errstate(all="ignore"):  # overflow is a finding here, and the cost shows it
        for stop in checkpoints(planned):
            W = gradient_descent(A, Y, W, slope, lr, l2, islice(rows, stop - at[-1]))
            now = cost(X, Y, W, objective, l2)
            if not (now <= RUNAWAY * max(costs[0], 1) and np.abs(W).max() < 1e100):
                return Descent(
                    np.array(at), np.array(costs), np.array(path), lr, safe_lr, "diverged"
                )
            at.append(stop)
            costs.append(now)
            path.append(W)
            if steps is None and costs[-2] - now <= 1e-8 * costs[0] and steepness(W) < SETTLED:
                break
        if steepness(W) < 10 * SETTLED and costs[-1] <= costs[0]:
            outcome: Outcome = "converged"
        elif lr <= safe_lr:
            outcome = "unfinished"
        else:
            outcome = judge(np.array(costs), objective, solver)
    return Descent(np.array(at), np.array(costs), np.array(path), lr, safe_lr, outcome)


def judge(costs: Array, objective: Objective, solver: Solver) -> Outcome:
    """What the end of a cost curve says of a run that has not settled."""
    tail = costs[-TAIL:]
    if solver == "sgd":  # single points always jolt the cost a little
        if objective == "linear" and tail.min() > 100 * costs[0]:
            return "diverged"
        late = costs[-len(costs) // 4 :]
        frozen = len(late) > TAIL and np.ptp(late) < 1e-9
        if objective == "squared" and frozen and late[-1] > 1e-3:
            return "stalled"  # some points are wrong, and none can move the weights
        wild = np.diff(late).max(initial=0) > 0.25 * costs[0] or late.mean() > costs[0]
        return "oscillating" if wild else "unfinished"
    if costs[-1] <= costs[0] and (np.diff(tail) < 0).all():
        return "unfinished"
    # On a bowl, a step that once climbs climbs further each time.
    return "diverged" if objective == "linear" and tail[-1] > tail[-2] else "oscillating"


def safe_rate(X: Array, objective: Objective, solver: Solver = "gd", l2: float = 0.0) -> float:
    """1 / (the cost's sharpest bend), to one digit. At that rate no gd step can go uphill."""
    A = expand(X, 1)
    if solver == "gd":
        reach = np.linalg.eigvalsh(A.T @ A)[-1] / len(A)
    else:  # no point may overshoot by itself, and a typical one moves a tenth of the way
        lengths = np.einsum("ij,ij->i", A, A)
        reach = max(lengths.max(), 10 * lengths.mean())
    digits, power = f"{1 / (LOSSES[objective].curvature * reach + l2 / len(A)):e}".split("e")
    return float(f"{digits[0]}e{power}")


def picks(points: int, seed: int) -> Iterator[int]:
    """The points that stochastic descent learns from, one after another, without end."""
    rng = np.random.default_rng(seed)
    while True:
        yield from rng.integers(points, size=4096).tolist()


def _steepness(X: Array, Y: Array, objective: Objective, l2: float) -> Callable[[Array], float]:
    """The gradient's length as it would be on uncorrelated features of size 1.

    The plain length misleads: in a long narrow valley it is tiny while the bottom is far away.
    """
    mean = X.mean(axis=0)
    centred = X - mean
    spread = (centred.T @ centred + l2 * np.eye(len(mean))) / len(X)
    size = np.sqrt(np.where(spread.diagonal() > 0, spread.diagonal(), 1))[:, None]
    inverse = np.linalg.pinv(spread / size / size.T, hermitian=True)
    unit = float(Y.std() or np.abs(Y).max() or 1) if objective == "linear" else 1.0

    def steepness(W: Array) -> float:
        G = gradient(X, Y, W, objective, l2)
        g = (G[1:] - mean[:, None] * G[0]) / size
        return math.sqrt(abs(np.vdot(G[0], G[0]) + np.vdot(g, inverse @ g))) / unit

    return steepness
