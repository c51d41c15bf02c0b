"""k-means: give each point to its nearest centre, move each centre to its points' mean, repeat.

X is (m, n), for m points. Centres are (k, n), or (r, k, n) for r restarts that run side by side.
The cost, called inertia, is the sum of squared distances from the points to their centres.
"""

import math
from dataclasses import dataclass

import numpy as np

from bot import limits
from bot.errors import UserError
from bot.ml.functions import Array, Labels
from bot.text import count

RESTARTS = 10
MOVES = 300  # the best restart may take this many
TRIAL_MOVES = 10  # enough to tell which restart is best
TRIAL_POINTS = 2_000  # on more points, the restarts and the elbow work on a sample
ELBOW_K = 8


@dataclass(frozen=True, slots=True)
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
    """From each centre to each point: (k, m), or (r, k, m)."""
    X = np.asfortranarray(X)
    rows = [((X - centre) ** 2).sum(axis=1) for centre in centres.reshape(-1, X.shape[1])]
    return np.reshape(rows, (*centres.shape[:-1], len(X)))


def _relative_distances(X: Array, centres: Array, origin: Array | float = 0) -> Array:
    """Squared distances, less each point's own from the origin: |x - c|² = |x|² - 2x·c + |c|².

    That shortcut is fast, but loses distances under about 1e-7 of the data's whole width.
    """
    shifted = centres - origin
    scores: Array = -2 * shifted @ X.T
    scores += (shifted * (shifted + 2 * origin)).sum(axis=-1, keepdims=True)
    return scores


def nearest(X: Array, centres: Array, exact: bool = False) -> Labels:
    """Each point's nearest centre."""
    if exact:
        return np.asarray(squared_distances(X, centres).argmin(axis=-2))
    middle = centres.mean(axis=-2, keepdims=True)  # measuring from here keeps the digits
    scores = _relative_distances(X, centres, middle)
    # This is scores.argmin(axis=-2), which numpy does several times more slowly.
    k = centres.shape[-2]
    is_lowest = scores == scores.min(axis=-2, keepdims=True)
    countdown = np.arange(k, 0, -1, dtype=np.uint8)[:, None]
    return np.asarray(k - (is_lowest * countdown).max(axis=-2), np.intp)


def move(X: Array, labels: Labels, centres: Array) -> Array:
    """The mean of each centre's points. A centre without any stays where it is."""
    members = (labels[..., None, :] == np.arange(centres.shape[-2])[:, None]).astype(float)
    sizes = members @ np.ones((len(X), 1))
    return np.where(sizes > 0, members @ X / np.maximum(sizes, 1), centres)


def inertia(X: Array, labels: Labels, centres: Array) -> float:
    gaps = centres.T.take(labels, axis=1)
    gaps -= X.T
    return float(np.vdot(gaps, gaps))


def cluster(X: Array, k: int, seed: int = 0) -> Clustering:
    """The best of several runs from k-means++ starts."""
    _check(X, k)
    X = np.asfortranarray(X)  # each feature in one piece is faster
    middle = X.mean(axis=0)
    Z = X - middle
    run = settle(Z, _best_start(Z, k, seed))
    if run.inertia < 1e-10 * np.vdot(Z.T, Z.T):  # clusters so tight that rounding may have chosen
        return settle(X, _best_start(X, k, seed, exact=True), exact=True)
    moves = run.moves + middle
    moves[np.abs(moves) < 1e-14 * np.abs(middle)] = 0  # what the shift there and back made of 0
    return Clustering(moves, run.costs, run.labels)


def settle(X: Array, start: Array, exact: bool = False) -> Clustering:
    """Assign and move until no point changes centre. The centres end in ascending order."""
    moves, drops = [start], []
    labels = nearest(X, start, exact)
    for _ in range(min(MOVES, int(limits.WORK_SECONDS / 2 / _seconds_per_move(X, len(start))))):
        moves.append(centres := move(X, labels, moves[-1]))
        before, labels = labels, nearest(X, centres, exact)
        # How far the cost has dropped is much quicker to work out than the cost itself.
        switched = np.flatnonzero(before != labels)
        drop = np.bincount(before, minlength=len(start)) @ ((centres - moves[-2]) ** 2).sum(axis=1)
        old, new = (inertia(X[switched], each[switched], centres) for each in (before, labels))
        drops.append(drop + old - new)
        if not len(switched):
            break
    costs = np.cumsum([inertia(X, labels, moves[-1]), *reversed(drops)])[::-1]
    order = np.lexsort(moves[-1].T[::-1])
    return Clustering(np.array(moves)[:, order], costs, order.argsort()[labels])


def elbow(X: Array, seed: int = 0) -> Array:
    """The inertia for k = 1, 2, 3…, as far as there are different points."""
    sample = _sample(X, np.random.default_rng(seed))
    fits = (cluster(sample, k, seed) for k in range(1, distinct(sample, ELBOW_K) + 1))
    if sample is X:
        return np.array([fit.inertia for fit in fits])
    return np.array([inertia(X, nearest(X, fit.centres), fit.centres) for fit in fits])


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
    if len(set(X[:200, 0].tolist())) >= most:
        return most
    return min(len(np.unique(X, axis=0)), most)


def _check(X: Array, k: int) -> None:
    if seconds(X, k) > limits.WORK_SECONDS:
        raise UserError(
            f"{count(k, 'cluster')} on {count(len(X), 'point')} with {count(X.shape[1], 'feature')}"
            f" is over my limit of {limits.WORK_SECONDS:.0f} seconds of work. Try fewer features."
        )
    if 0 < X.max() - X.min() < 1e-100:
        raise UserError("These values are too small to work with. Try them in other units.")
    if (different := distinct(X, k)) < k:
        raise UserError(
            f"{k} clusters need {k} different points, and this data has {different}. "
            "Try a smaller k, or more points."
        )


def seconds(X: Array, k: int) -> float:
    """Roughly how long `cluster` takes."""
    return 100 * _seconds_per_move(X, k)


def _seconds_per_move(X: Array, k: int) -> float:
    return 5e-5 + len(X) * (3e-8 + 4e-9 * k) + 7e-9 * X.size


def _best_start(X: Array, k: int, seed: int, exact: bool = False) -> Array:
    """Try some starts for a few moves each, and return the one that got furthest."""
    rng = np.random.default_rng(seed)
    starts = _spread(X, k, rng, exact)
    sample, centres = _sample(X, rng), starts.copy()
    moving = np.arange(RESTARTS)
    for _ in range(TRIAL_MOVES):
        before = centres[moving]
        centres[moving] = after = move(sample, nearest(sample, before, exact), before)
        moving = moving[(after != before).any(axis=(1, 2))]
        if not len(moving):
            break
    measure = squared_distances if exact else _relative_distances
    costs = [measure(X, centres[some]).min(axis=1).sum(axis=1) for some in _together(X)]
    return np.asarray(starts[np.concatenate(costs).argmin()])


def _spread(X: Array, k: int, rng: "np.random.Generator", exact: bool) -> Array:
    """k-means++: each new centre is a point, drawn with odds by its squared distance from the
    centres so far. Of a few such draws, the one that lowers the cost most is kept."""
    # With |x|² and 1 as two more features, |x|² - 2x·c + |c|² is a single product.
    points = np.vstack([X.T, np.einsum("ij,ij->i", X, X), np.ones(len(X))])

    def distances(picks: Labels) -> Array:
        if exact:
            return squared_distances(X, X[picks])
        centres = points.T[picks.ravel()]
        centres[:, :-2] *= -2
        centres[:, -2:] = centres[:, :-3:-1]
        return np.asarray((centres @ points).reshape(*picks.shape, len(X)))

    def grow(first: Labels, chances: Array) -> Labels:
        chosen, closest, restart = [first], distances(first), np.arange(len(first))
        for chance in chances:
            picks = np.array(list(map(_draw, np.abs(closest), chance)))
            after = distances(picks)
            best = np.minimum(after, closest[:, None], out=after).sum(axis=-1).argmin(axis=1)
            chosen.append(picks[restart, best])
            closest = after[restart, best]
        return np.array(chosen).T

    firsts = rng.integers(len(X), size=RESTARTS)
    chances = rng.random((k - 1, RESTARTS, 2 + int(math.log(k))))
    return X[np.vstack([grow(firsts[some], chances[:, some]) for some in _together(X)])]


def _draw(odds: Array, chances: Array) -> Labels:
    """An index for each chance from 0 to 1. A running total is slow, so of many odds it first
    finds the block."""
    if len(odds) <= TRIAL_POINTS:
        totals = odds.cumsum()
        return np.asarray(totals.searchsorted(chances * totals[-1]))
    firsts = np.arange(0, len(odds), TRIAL_POINTS // 2)
    totals = np.append(0, np.add.reduceat(odds, firsts).cumsum())
    places = np.interp(chances * totals[-1], totals, np.arange(len(totals)))
    blocks = np.minimum(places.astype(int), len(firsts) - 1)
    within = zip(firsts[blocks], places - blocks, strict=True)
    return np.array([at + _draw(odds[at : at + firsts[1]], chance) for at, chance in within])


def _together(X: Array) -> list[slice]:
    """The restarts to work on at once: as many as the processor can keep at hand."""
    size = max(1, RESTARTS * TRIAL_POINTS // len(X))
    return [slice(first, first + size) for first in range(0, RESTARTS, size)]


def _sample(X: Array, rng: "np.random.Generator") -> Array:
    return X if len(X) <= TRIAL_POINTS else X[rng.choice(len(X), TRIAL_POINTS, replace=False)]
