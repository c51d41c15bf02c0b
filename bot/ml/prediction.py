"""A model's answers for some points."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.ml.functions import Array, Labels, log_loss, targets


@dataclass(frozen=True, eq=False)
class Prediction:
    """A regression has only `answers`, and a clustering has no `log_odds`."""

    answers: NDArray[Any]  # (m,): the index of a class or a cluster, or a number
    # (m, classes): the highest wins. A single column is the log odds of class 1 against class 0.
    # For clusters, they are minus the squared distances to the centres.
    scores: Array = field(default_factory=lambda: np.empty((0, 0)))
    # (m, classes): ln(P/(1 - P)), which keeps its digits where P itself rounds to 0 or 1.
    log_odds: Array = field(default_factory=lambda: np.empty((0, 0)))
    one_vs_all: bool = False  # each class has its own model, so the P need not add up to 1

    def log_losses(self, labels: Labels) -> Array:
        """The mean log loss: one number, or for one-vs-all one for each of its models."""
        odds = self.log_odds
        if self.one_vs_all:
            return np.asarray(log_loss(odds, targets(labels, odds.shape[1])).mean(axis=0))
        losses = log_loss(odds[np.arange(len(labels)), labels], np.ones(1))
        # As in scikit-learn, a probability of exactly 0 counts as the smallest step of a float.
        return np.array([np.where(losses < np.inf, losses, -np.log(np.finfo(float).eps)).mean()])
