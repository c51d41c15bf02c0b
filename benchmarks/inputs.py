"""What the benchmarks feed in. A seed of None is a fresh one."""

import random
import string

import numpy as np

QUESTIONS = [
    "my cost goes up and down, what is wrong?",
    "why do we use log loss and not squared error?",
    "what does the bias term do",
    "how can I tell that my model overfits?",
    "precision or recall, which one matters?",
    "how do I choose k?",
]


def blobs(points, features, classes, seed=None, apart=1.5):
    """Points and labels: classes that overlap, each around its own centre."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(points) % classes)
    centres = rng.normal(size=(classes, features)) * apart / features**0.5
    return centres[labels] + rng.normal(size=(points, features)), labels


def _names(count):
    return ["".join(random.choices(string.ascii_lowercase, k=7)) for _ in range(count)]


def as_csv(x, labels):
    """With new column names and a new scale, so that no drawn label or tick can be reused."""
    x = x * random.uniform(1, 50) + random.gauss(0, 99)
    rows = ([*row, label] for row, label in zip(x.round(3).tolist(), labels, strict=True))
    return "\n".join(",".join(map(str, row)) for row in [[*_names(x.shape[1]), "target"], *rows])


def classes_csv(points, seed=None):
    x, labels = blobs(points, 2, 2, seed)
    return as_csv(x, np.array(_names(2))[labels])


def typed_points(points=20, seed=None):
    """Two classes, short enough for one IRC line."""
    x, labels = blobs(points, 2, 2, seed)
    return "; ".join(f"{a:.1f},{b:.1f},{c}" for (a, b), c in zip(x + 5, labels, strict=True))


def sigmoid():
    return f"!sigmoid {random.uniform(0.1, 4):.3f}"
