"""What the benchmarks feed in. A seed of None is a fresh one."""

import itertools
import random
import string

import numpy as np

_WORDS = ["the", "sigmoid", "loss", *(f"word{n}" for n in range(5000))]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def blobs(points, features, classes, seed=None, apart=1.5):
    """Points and labels: classes that overlap, each around its own centre."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(points) % classes)
    centres = rng.normal(size=(classes, features)) * apart / features**0.5
    return centres[labels] + rng.normal(size=(points, features)), labels


def _names(count):
    return ["".join(random.choices(string.ascii_lowercase, k=7)) for _ in range(count)]


def as_csv(x, last=None):
    """With new column names and a new scale, so that no drawn label or tick can be reused."""
    x = x * np.random.default_rng().uniform(1, 50) + random.gauss(0, 99)
    rows = x.round(3).tolist()
    names = _names(x.shape[1])
    if last is not None:
        names.append("target")
        rows = [[*row, value] for row, value in zip(rows, last, strict=True)]
    return "\n".join(",".join(map(str, row)) for row in [names, *rows])


def classes_csv(points, seed=None, features=2, classes=2):
    x, labels = blobs(points, features, classes, seed)
    return as_csv(x, np.array(_names(classes))[labels])


def typed_points(points=20, seed=None):
    """Two classes, short enough for one IRC line."""
    x, labels = blobs(points, 2, 2, seed)
    return "; ".join(f"{a:.1f},{b:.1f},{c}" for (a, b), c in zip(x + 5, labels, strict=True))


def sigmoid():
    return f"!sigmoid {random.uniform(0.1, 4):.3f}"


def talk():
    """A line of chat, whose words are as unevenly common as real ones."""
    return " ".join(random.choices(_WORDS, cum_weights=_ZIPF, k=12))
