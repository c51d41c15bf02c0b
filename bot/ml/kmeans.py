"""k-means: give each point to its nearest centre, move each centre to its points' mean, repeat.

Centres are (k, n). The cost, called inertia, is the sum of squared distances from the points to
their centres.
"""

from dataclasses import dataclass

import numpy as np

from bot import limits
from bot.errors import UserError
from bot.ml.functions import Array, Labels

RESTARTS = 10
MOVES = 300  # the best restart may take this many
TRIAL_MOVES = 10  # enough to tell which restart is best
TRIAL_POINTS = 2_000  # on more points, the restarts and the elbow work on a sample
ELBOW_K = 8


@dataclass(frozen=True)
class Clustering:
    moves: Array  # (h, k, n): the centres at the start, and after each move
    costs: Array  # (h,): the inertia of each
    labels: Labels  # (m,): each point's nearest centre, at the end

    @property
    def centres(self) -> Array:
        return np.asarray(self.moves[-1])

    @property
    def inertia(self) -> float:
        return float(self.costs[-1])

    @property
    def sizes(self) -> Labels:
        return np.bincount(self.labels, minlength=len(self.centres))


def squared_distances(X: Array, centres: Array) -> Array:
    """From each centre to each point: (k, m)."""
    gaps = (X - centre for centre in centres)
    return np.array([np.einsum("ij,ij->i", gap, gap) for gap in gaps])  # each row's Σ gap²


def nearest(X: Array, centres: Array) -> Labels:
    """Each point's nearest centre."""
    return np.asarray(squared_distances(X, centres).argmin(axis=0))


def inertia(X: Array, centres: Array) -> float:
    return float(squared_distances(X, centres).min(axis=0).sum())


def move(X: Array, labels: Labels, centres: Array) -> Array:
    """The mean of each centre's points. A centre without any stays where it is."""
    members = 1.0 * (labels == np.arange(len(centres))[:, None])
    sizes = members.sum(axis=1, keepdims=True)
    return np.where(sizes > 0, members @ X / np.maximum(sizes, 1), centres)


def lloyd(X: Array, start: Array, most: int = MOVES) -> Clustering:
    """Assign and move until no point changes centre. The centres end in ascending order."""
    moves, costs, labels = [start], [], np.full(len(X), -1)
    while True:
        distances = squared_distances(X, moves[-1])
        costs.append(distances.min(axis=0).sum())
        before, labels = labels, distances.argmin(axis=0)
        if (labels == before).all() or len(moves) > most:
            break
        moves.append(move(X, labels, moves[-1]))
    order = np.lexsort(moves[-1].T[::-1])
    return Clustering(np.array(moves)[:, order], np.array(costs), order.argsort()[labels])


def plus_plus(X: Array, first: Array, chances: Array) -> Array:
    """k-means++: each new centre is a point, drawn with odds by its squared distance from the
    centres so far. A row of `chances`, from 0 to 1, draws a few points, and the best is kept."""
    centres, closest = [first], squared_distances(X, first[None])[0]
    for row in chances:
        totals = closest.cumsum()
        drawn = X[totals.searchsorted(row * totals[-1])]
        outcomes = np.minimum(squared_distances(X, drawn), closest)
        best = outcomes.sum(axis=1).argmin()
        centres.append(drawn[best])
        closest = outcomes[best]
    return np.array(centres)


def best_start(X: Array, k: int, seed: int) -> Array:
    """Try some k-means++ starts for a few moves each, and return the one that got furthest."""
    rng = np.random.default_rng(seed)
    firsts = X[rng.integers(len(X), size=RESTARTS)]
    chances = rng.random((k - 1, RESTARTS, 2 + int(np.log(k))))
    starts = [plus_plus(X, first, chances[:, n]) for n, first in enumerate(firsts)]
    some = sample(X, rng)
    return min(starts, key=lambda start: inertia(X, lloyd(some, start, TRIAL_MOVES).centres))


def sample(X: Array, rng: np.random.Generator) -> Array:
    return X if len(X) <= TRIAL_POINTS else X[rng.choice(len(X), TRIAL_POINTS, replace=False)]


def k_means(X: Array, k: int, seed: int, most: int = MOVES) -> Clustering:
    """The best of several runs. It measures from the data's mean, so that sums stay small."""
    X = np.asfortranarray(X)  # each feature in one piece is several times faster
    centred = X - (mean := X.mean(axis=0))
    run = lloyd(centred, best_start(centred, k, seed), most)
    if run.inertia < 1e-10 * (centred**2).sum():  # a far point has dragged the mean away
        return lloyd(X, best_start(X, k, seed), most)
    moves = run.moves + mean
    moves[np.abs(moves) < 1e-14 * np.abs(mean)] = 0  # what rounding made of 0
    return Clustering(moves, run.costs, run.labels)


def cluster(X: Array, k: int, seed: int = 0) -> Clustering:
    """`k_means`, within the bot's limits."""
    _check(X, k)
    return k_means(X, k, seed, most_moves(X, k))


def elbow(X: Array, seed: int = 0) -> Array:
    """The inertia for k = 1, 2, 3…, as far as there are different points."""
    some, X = sample(X, np.random.default_rng(seed)), np.asfortranarray(X)
    ks = range(1, distinct(some, ELBOW_K) + 1)
    return np.array([inertia(X, cluster(some, k, seed).centres) for k in ks])


def bend(costs: Array) -> int | None:
    """The k at the elbow: the drop that reaches it dwarfs all later ones. None if none does."""
    drops = -np.diff(costs)
    if len(drops) < 2 or not costs[0]:
        return None
    # Drops under 0.5% of the first cost all count as flat, or two tiny ones could make an elbow.
    later = np.maximum.accumulate(drops[:0:-1])[::-1] + 0.005 * costs[0]
    sharpness = drops[:-1] / later
    return int(sharpness.argmax()) + 2 if sharpness.max() > 3 else None


def distinct(X: Array, most: int) -> int:
    """How many different points there are, counting no further than `most`."""
    if len(np.unique(X[:, 0])) >= most:  # far quicker than comparing whole rows
        return most
    return min(len(np.unique(X, axis=0)), most)


def seconds(X: Array, k: int) -> float:
    """Roughly how long `cluster` takes."""
    return 100 * _seconds_per_move(X, k)


def most_moves(X: Array, k: int) -> int:
    return min(MOVES, int(limits.WORK_SECONDS / 2 / _seconds_per_move(X, k)))


def _seconds_per_move(X: Array, k: int) -> float:
    return 5e-5 + 3e-8 * len(X) + k * (4e-9 * len(X) + 1.5e-9 * X.size)


def _check(X: Array, k: int) -> None:
    if 0 < X.max() - X.min() < 1e-100:
        raise UserError("These values are too small to work with. Try them in other units.")
    if (different := distinct(X, k)) < k:
        raise UserError(
            f"{k} clusters need {k} different points, and this data has {different}. "
            "Try a smaller k, or more points."
        )
