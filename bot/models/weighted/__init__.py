"""What the families share whose score is a weighted sum of terms. Start at `family`."""

from typing import TYPE_CHECKING, cast

from bot.ml.fit import Fit
from bot.models.model import Model

if TYPE_CHECKING:
    from bot.models.weighted.family import Weighted, WeightedFamily


def fit_of(model: Model) -> "Weighted":
    return cast("Weighted", model.fit)


def family_of(model: Model) -> "WeightedFamily":
    return cast("WeightedFamily", model.family)


def equation_of(model: Model) -> Fit:
    return fit_of(model).equation
