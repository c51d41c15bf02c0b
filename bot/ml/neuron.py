"""One neuron, trained on one random point at a time, with squared error as its cost.

The loop works on plain floats, which on a single point are many times faster than arrays.
"""

import math
import random
from collections.abc import Iterable
from itertools import islice
from operator import mul

import numpy as np

from bot.errors import UserError
from bot.ml import budget, descent
from bot.ml.descent import Descent
from bot.ml.functions import Array
from bot.ml.terms import expand

RATE = 0.2
STEPS = 50_000


def learn(A: Array, y: Array, start: list[float], lr: float, picks: Iterable[int]) -> list[float]:
    """One step down the squared error (pred - y)² of each picked point, by the chain rule."""
    weights = start.copy()
    for i in picks:
        point, target = A[i].tolist(), float(y[i])
        z = sum(map(mul, weights, point))
        pred = 1 / (1 + math.exp(-z)) if z > -700 else 0.0
        dcost_dpred = 2 * (pred - target)
        dpred_dz = pred * (1 - pred)
        for j, dz_dw in enumerate(point):
            weights[j] -= lr * dcost_dpred * dpred_dz * dz_dw
    return weights


def first_weights(features: int, seed: int) -> Array:
    """The bias and the weights, uniform in ±0.1, as a column."""
    rng = random.Random(seed)
    return np.array([[rng.uniform(-0.1, 0.1)] for _ in range(features + 1)])


def seconds(points: int, features: int, steps: int) -> float:
    """Roughly how long a run takes."""
    return budget.seconds(points, features, 1, "sgd", steps) / 2 + steps * features * 1e-7


def train(X: Array, y: Array, lr: float = RATE, steps: int = STEPS, seed: int = 0) -> Descent:
    """Train on features X, (m, n), and targets y, (m,), which are 0 or 1."""
    m, n = X.shape
    budget.check_work(seconds(m, n, steps), steps, m)
    if lr * max(float(np.abs(X).max()), 1) > 1e100:
        raise UserError(f"That rate would make the weights too large to work with. Try {RATE}.")
    start = first_weights(n, seed)
    A, picks = expand(X, 1), descent.picks(m, seed)
    at, path = [0], [start[:, 0].tolist()]
    for stop in budget.checkpoints(steps):
        path.append(learn(A, y, path[-1], lr, islice(picks, stop - at[-1])))
        at.append(stop)
    history = np.array(path)[:, :, None]
    costs = np.array([descent.cost(X, y[:, None], W, "squared") for W in history])
    safe_lr = descent.safe_rate(X, "squared", "sgd")
    outcome = descent.judge(costs, "squared", "sgd") if lr > safe_lr else "unfinished"
    return Descent(np.array(at), costs, history, lr, safe_lr, outcome)
