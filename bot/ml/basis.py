"""The same model, in coordinates where the arithmetic is accurate.

Terms as typed can be huge, tiny, constant, copies of each other, or nearly so (year² and year³).
A fit therefore works on mixtures of the terms, and maps its weights back at the end. The penalty
is mapped too, so the answer is the one for the features as typed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.ml import terms
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, identity, products
from bot.ml.scaling import deviations


class Frame(NamedTuple):
    """Coordinates u, in which the scores are u @ design and the penalty is ½·u @ penalty @ u."""

    design: Array  # (coordinates, m)
    penalty: Array | None
    back: Array  # u @ back gives the weights of the basis's terms
    forward: Array  # and the reverse

    def place(self, weights: Array) -> Array:
        """The coordinates of some rows of weights, one after the other."""
        result: Array = weights.dot(self.forward).ravel()
        return result


def _lengths(rows: Array) -> Array:
    """Each row's length; 1 for one of all zeros."""
    lengths = np.sqrt(np.vecdot(rows, rows))
    return np.asarray(lengths + (lengths == 0))


def _are_distinct(rows: Array) -> bool:
    """Whether no row is nearly a mixture of the others. No number in them is above 1 in size."""
    overlap = products(rows, rows)
    # The cosines' n eigenvalues add up to n, so all but the least multiply to less than e.
    if np.linalg.det(overlap / rows.shape[1]) > 1e-6 * math.e * len(rows):
        return True  # the cosines' own determinant is larger still
    lengths = _lengths(rows)
    strengths = np.linalg.eigvalsh(overlap / lengths / lengths[:, None])
    return bool(strengths[0] > 1e-6 * strengths[-1])


class Basis:
    """The terms of (x - shift)/scale, one in each row of `rows`.

    `frame` has the coordinates to fit in, with the penalty l2/2·‖w‖² on the terms as typed, or
    with `scale` on the standardised terms.
    """

    def __init__(self, x: Array, degree: int, l2: float | None = None, scale: bool = False) -> None:
        self._x, self._degree = x, degree
        # A middling value, not the mean: one far point must not cost the others their digits.
        sample = x[:: 1 + len(x) // 64].copy()
        sample.sort(axis=0)
        self._shift = sample[len(sample) // 2]
        centred = np.subtract(x.T, self._shift[:, None], order="C")
        self._scale = np.maximum.reduce(np.abs(centred), axis=1)
        if not all(self._scale.tolist()):
            self._scale = np.where(self._scale > 0, self._scale, np.abs(self._shift) + 1)
        centred /= self._scale[:, None]
        self.rows = terms.expand(centred.T, degree).T
        # A penalty that is strong enough settles the weights even of copies.
        widest = max(self._scale.tolist())
        is_held = l2 is not None and not scale and l2 > 1e-5 * len(x) * widest * widest
        self._as_is = degree == 1 and (is_held or _are_distinct(self.rows))
        same = identity(len(self.rows))
        self.unmixed = Frame(self.rows, None, same, same)
        self.plain = self.unmixed if self._as_is else self._untangled()
        self.frame = self.plain
        if l2:
            self.frame = self.penalised(l2**0.5 * (self.standardised() if scale else self.typed()))

    @property
    def is_only_mixed(self) -> bool:
        """Whether `plain` has the same coordinates as `unmixed` in other mixtures, and no fewer."""
        return not self._as_is and len(self.plain.design) == len(self.rows)

    def _untangled(self) -> Frame:
        """Mixtures at right angles to each other. Copies of a term come to share its weight."""
        lengths = _lengths(self.rows)
        triangle = np.linalg.qr(self.rows.T, mode="r") / lengths
        _, strengths, mixtures = np.linalg.svd(triangle, full_matrices=False)
        offset = np.abs(self._shift / self._scale)[self.rows[1 : len(self._shift) + 1].any(axis=1)]
        rounding = min(1e-14 * (10 + offset.max(initial=0)), 1e-7)
        real = strengths > rounding * strengths[0]
        strengths, mixtures = strengths[real, None], mixtures[real] * self.rows.any(axis=1)
        back = mixtures / strengths / lengths
        return Frame(back @ self.rows, None, back, (mixtures * strengths * lengths).T)

    def typed(self) -> Array:
        """The matrix that gives the weights of the terms as typed, leaving out the bias."""
        return terms.multiply_out(self._shift, self._scale, self._degree)[1:]

    def standardised(self) -> Array:
        """The same for the terms as typed, each divided by its standard deviation."""
        spread = deviations(terms.expand(self._x, self._degree)[:, 1:])
        result: Array = spread[:, None] * self.typed()
        return result

    def penalised(self, root: Array) -> Frame:
        """Coordinates for the penalty ½·‖root @ weights‖²."""
        plain = self.plain
        if self._as_is:
            return Frame(self.rows, root.T.dot(root), plain.back, plain.forward)
        # Data and penalty are untangled together. Their rows may differ in size by any factor,
        # which QR bears as long as the largest rows and columns come first.
        stack = np.vstack([plain.forward.T, root])
        rows = np.argsort(-np.abs(stack).max(axis=1))
        columns = np.argsort(-np.abs(stack).max(axis=0))
        q, r = np.linalg.qr(stack[rows][:, columns])
        r += np.diag((r.diagonal() == 0) * 1e-16 * np.abs(r).max(axis=0))  # lost to rounding
        data, penalty = np.split(q[rows.argsort()], [len(plain.design)])
        back = np.linalg.inv(r)[columns.argsort()].T
        return Frame(data.T @ plain.design, penalty.T @ penalty, back, r[:, columns.argsort()].T)

    def fit(self, kind: Kind, weights: Array, noise: float, penalties: Sequence[float] = ()) -> Fit:
        """From weights (outputs, terms). Those below `noise` are what rounding made of 0."""
        inner = (np.where(np.abs(weights) > noise, weights, 0.0) if noise else weights).T
        return Fit(kind, inner, self._shift, self._scale, self._degree, tuple(penalties))
