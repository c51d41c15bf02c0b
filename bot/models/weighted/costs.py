"""How long a fit of weights takes, and the sizes at which it is refused."""

import math
from typing import Any

import numpy as np

from bot import limits
from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml import budget, terms
from bot.models.family import Cost
from bot.text import count, number

MOST_NUMBERS = 20_000_000  # in one table of terms; a fit holds about four such tables
_WIDEST_POWER = 120  # a term may reach 10^±120, so that sums of its squares still fit in a float


def outputs(data: Dataset) -> int:
    return len(data.classes) if len(data.classes) > 2 else 1


def estimate(data: Dataset, options: Any, *, joint: bool = False) -> Cost:
    """A `joint` fit solves for all classes at once, and others for each by itself."""
    (rows, features), degree = data.x.shape, options.degree
    lower = "a lower degree or " * (degree > 1)
    if (width := terms.count(features, degree)) > limits.TERMS:
        raise UserError(
            f"{count(features, 'feature')} at degree {degree} make {count(width, 'term')}, and my "
            f"limit is {limits.TERMS} terms. Try {lower}fewer features."
        )
    _check_sizes(data, degree)
    what, less = f"{count(rows, 'point')} with {count(width, 'term')}", f"Try {lower}less data."
    what += f" and {len(data.classes)} classes" if len(data.classes) > 2 else ""
    models = outputs(data)
    pairs = math.comb(models, 2) if joint else 0
    if max(rows * (width + pairs), pairs * width**2 * 4) > MOST_NUMBERS:
        raise UserError(f"{what} are over my limit on memory for one fit. {less}")
    if options.solver != "exact":
        seconds = budget.seconds(rows, width, models, options.solver, options.steps or 20)
        if options.steps:
            what, less = (
                f"{count(options.steps, 'step')} on {what}",
                "Try fewer steps or less data.",
            )
        return Cost(seconds, what, less)
    width += 1
    whitening = 2.5e-10 * width**2 * (rows + 4 * width) + 2e-8 * rows * width
    step = (pairs or models) * rows * (4e-11 * width**2 + 1e-9 * width + 2e-8)
    step += 3e-11 * ((models * width) ** 3 if joint else models * width**3)
    return Cost(whitening + (25 + 3 * degree) * step * bool(data.classes), what, less)


def _check_sizes(data: Dataset, degree: int) -> None:
    sizes = np.maximum(data.x.max(axis=0), -data.x.min(axis=0)).tolist()
    columns = [(name, size, degree) for name, size in zip(data.names, sizes, strict=True)]
    for name, size, power in [*columns, (data.label or "y", float(np.abs(data.y).max()), 1)]:
        if size and abs(math.log10(size)) * power > _WIDEST_POWER:
            at = f" at degree {power}" if power > 1 else ""
            too = "large" if size > 1 else "small"
            raise UserError(
                f"Values of {name} around {number(size, 2)} are too {too} to work with{at}. "
                "Try them in other units."
            )
