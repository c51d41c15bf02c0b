"""One neuron, trained on one random point at a time, with squared error as its cost.

The loop works on plain floats, which on a single point are many times faster than arrays.
"""

import math
import random
from itertools import islice
from operator import mul

import numpy as np

from bot.errors import UserError
from bot.ml import descent
from bot.ml.descent import Descent
from bot.ml.functions import Array

RATE = 0.2
STEPS = 50_000


def first_weights(features: int, seed: int) -> Array:
    """The bias and the weights, uniform in ±0.1, as a column."""
    rng = random.Random(seed)
    return np.array([[rng.uniform(-0.1, 0.1)] for _ in range(features + 1)])


def seconds(points: int, features: int, steps: int) -> float:
    """Roughly how long a run takes."""
    return descent.seconds(points, features, 1, "sgd", steps) / 2 + steps * features * 1e-7


def train(X: Array, y: Array, lr: float = RATE, steps: int = STEPS, seed: int = 0) -> Descent:
    """Train on features X, (m, n), and targets y, (m,), which are 0 or 1."""
    m, n = X.shape
    descent.check_work(seconds(m, n, steps), steps, m)
    if lr * max(float(np.abs(X).max()), 1) > 1e100:
        raise UserError(f"That rate would make the weights too large to work with. Try {RATE}.")
    start = first_weights(n, seed)
    weights: list[float] = start[:, 0].tolist()
    inputs = np.column_stack([np.ones(m), X])  # the bias is a weight whose input is always 1
    targets: list[float] = y.tolist()
    picks = descent.picks(m, seed)
    at, path = [0], [weights.copy()]
    for stop in descent.checkpoints(steps):
        for i in islice(picks, stop - at[-1]):
            point = inputs[i].tolist()
            z = sum(map(mul, weights, point))
            pred = 1 / (1 + math.exp(-z)) if z > -700 else 0.0
            dcost_dpred = 2 * (pred - targets[i])
            dpred_dz = pred * (1 - pred)
            change = lr * dcost_dpred * dpred_dz
            for j, dz_dw in enumerate(point):
                weights[j] -= change * dz_dw
        at.append(stop)
        path.append(weights.copy())
    history = np.array(path)[:, :, None]
    costs = np.array([descent.cost(X, y[:, None], W, "squared") for W in history])
    safe_lr = descent.safe_rate(X, "squared", "sgd")
    outcome = descent.judge(costs, "squared", "sgd") if lr > safe_lr else "unfinished"
    return Descent(np.array(at), costs, history, lr, safe_lr, outcome)
