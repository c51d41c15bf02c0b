"""The same model, in coordinates where the arithmetic is accurate.

Terms as typed can be huge, tiny, constant, copies of each other, or nearly so (year² and year³).
A fit therefore works on centred and whitened terms, and maps its weights back at the end. The
penalty is mapped too, so the answer is the one for the features as typed.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.ml.scaling import deviations
from bot.ml.terms import expand, multiply_out


class Coordinates(NamedTuple):
    """For weights u, the scores are A @ u and the penalty is ½·u @ penalty @ u."""

    A: Array
    penalty: Array
    back: Array  # back @ u gives the weights of the basis's terms
    forward: Array  # and this is the reverse


class Basis:
    """The terms of (X - shift)/width.

    Fit in `coordinates`. They have the penalty l2/2·‖w‖² on the terms as typed, or with `scale` on
    the standardised terms.
    """

    def __init__(self, X: Array, degree: int, l2: float | None = None, scale: bool = False) -> None:
        self.X, self.degree = X, degree
        # The median of a sample, since with the mean one far point would cost the rest its digits.
        sample = np.sort(X[:: 1 + len(X) // 64], axis=0)
        self.shift = sample[len(sample) // 2]
        centred = np.asfortranarray(X) - self.shift
        width = np.abs(centred).max(axis=0)
        self.width = np.where(width > 0, width, np.abs(self.shift) + 1)
        A = expand(centred / self.width, degree)
        same = np.eye(A.shape[1])
        self.centred = Coordinates(A, 0 * same, same, same)
        is_accurate = degree == 1 and is_well_conditioned(A)
        self.unpenalised = self.centred if is_accurate else self.whitened()
        self.coordinates = self.penalised(l2, scale) if l2 else self.unpenalised

    @property
    def rank(self) -> int:
        """How many terms the data tells apart."""
        return len(self.unpenalised.forward)

    def whitened(self) -> Coordinates:
        """Uncorrelated mixtures of the terms. Copies of a term come to share its weight."""
        A = self.centred.A
        lengths, is_used = column_lengths(A), np.count_nonzero(A, axis=0) > 0
        triangle = np.linalg.qr(A, mode="r") / lengths
        _, singular, mixtures = np.linalg.svd(triangle, full_matrices=False)
        offset = np.abs(self.shift / self.width)[is_used[1 : len(self.shift) + 1]]
        kept = singular > singular[0] * min(1e-14 * (10 + offset.max(initial=0)), 1e-7)
        singular, mixtures = singular[kept, None], mixtures[kept] * is_used
        back = (mixtures / singular / lengths).T
        no_penalty = np.zeros((len(singular), len(singular)))
        return Coordinates((back.T @ A.T).T, no_penalty, back, mixtures * singular * lengths)

    def penalised(self, l2: float, scale: bool) -> Coordinates:
        """Coordinates for the penalty l2/2·‖w‖², which is ½·‖root @ the basis's weights‖²."""
        root = l2**0.5 * multiply_out(self.shift, self.width, self.degree)[1:]
        if scale:
            root *= deviations(expand(self.X, self.degree)[:, 1:])[:, None]
        if self.unpenalised is self.centred:
            return self.centred._replace(penalty=root.T @ root)
        # Data and penalty are whitened together. Their rows may differ in size by any factor,
        # which QR bears as long as the largest rows and columns come first.
        stack = np.vstack([self.unpenalised.forward, root])
        rows = np.argsort(-np.abs(stack).max(axis=1))
        columns = np.argsort(-np.abs(stack).max(axis=0))
        q, r = np.linalg.qr(stack[rows][:, columns])
        r += np.diag((r.diagonal() == 0) * 1e-16 * np.abs(r).max(axis=0))  # lost to rounding
        data, penalty = np.split(q[rows.argsort()], [self.rank])
        A, order = (data.T @ self.unpenalised.A.T).T, columns.argsort()
        return Coordinates(A, penalty.T @ penalty, np.linalg.inv(r)[order], r[:, order])

    def fit(self, kind: type[Fit], W: Array, noise: float, penalties: Sequence[float] = ()) -> Fit:
        """From weights (terms, outputs). Those below `noise` are what rounding made of 0."""
        W = np.where(np.abs(W) > noise, W, 0.0)
        return kind(W, self.shift, self.width, self.degree, tuple(penalties))


def column_lengths(A: Array) -> Array:
    """Each column's length, or 1 for one of all zeros."""
    lengths = np.linalg.norm(A, axis=0)
    return np.where(lengths > 0, lengths, 1.0)


def is_well_conditioned(A: Array) -> bool:
    """Whether no column is nearly a mixture of the others."""
    lengths = column_lengths(A)
    eigenvalues = np.linalg.eigvalsh(A.T @ A / lengths / lengths[:, None])
    return bool(eigenvalues[0] > 1e-6 * eigenvalues[-1])
