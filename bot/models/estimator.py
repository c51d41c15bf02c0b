"""The base of the families that scikit-learn fits.

Such a model is stored and passed around as its data and options, seed included, and a worker fits
it again when it needs it. So the bot's own process never loads scikit-learn.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import numpy as np

from bot.core.messages import Result
from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml.functions import Array
from bot.ml.prediction import Prediction
from bot.models import training
from bot.models.family import Explanation, Family, Fitted, Section, Values
from bot.models.model import Model
from bot.text import one_line


@dataclass(eq=False)
class FittedEstimator(Fitted):
    """A subclass gives `build` and `explain`, and may give `written`, `values` and `describe`."""

    family: Family
    options: Any
    data: Dataset

    def build(self) -> Any:
        """A new estimator for `self.options` and `self.data`. Import scikit-learn in here."""
        raise NotImplementedError

    @cached_property
    def estimator(self) -> Any:
        return self.build().fit(self.data.x, self.data.labels if self.data.classes else self.data.y)

    def __getstate__(self) -> Values:
        return {name: value for name, value in vars(self).items() if name != "estimator"}

    def predict(self, x: Array) -> Prediction:
        if find_spec("sklearn") is None:
            raise UserError(
                f"I need scikit-learn for {self.family.called}, and this machine does not have it."
            )
        try:
            if not self.data.classes:
                return Prediction(self.estimator.predict(x))
            chances = np.zeros((len(x), len(self.data.classes)))
            with np.errstate(all="ignore"):
                chances[:, self.estimator.classes_] = self.estimator.predict_proba(x)
            if not np.isfinite(chances).all():
                raise ValueError("on this data its probabilities are not numbers.")
        except ValueError as error:
            raise UserError(f"scikit-learn cannot do that: {one_line(str(error))}") from None
        with np.errstate(divide="ignore"):
            return Prediction(chances.argmax(axis=1), chances, np.log(chances / (1 - chances)))

    def describe(self, model: Model) -> Result:
        return training.describe(model)

    def explain(self, model: Model, point: Array) -> Explanation:
        raise NotImplementedError


class EstimatorFamily(Family):
    """A subclass gives `cost`, its `Fit`, and the names that every family has."""

    Fit: type[FittedEstimator]
    library = "scikit-learn code"

    def fit(self, data: Dataset, options: Any) -> Fitted:
        fit = self.Fit(self, options, data)
        fit.predict(data.x[:1])  # so that a fit that fails does so now
        return fit

    def restore(self, stored: Values, data: Dataset, options: Any) -> Fitted:
        return self.Fit(self, options, data)

    def notebook(self, model: Model) -> tuple[list[Section], list[str]]:
        estimator = self.Fit(self, model.fit.options, model.data).build()
        module = type(estimator).__module__.split("._")[0]
        score = "accuracy" if model.data.classes else "r2"
        lines = [f"from {module} import {type(estimator).__name__}\n"]
        lines += [f"model = {estimator!r}.fit(X, y)", f"{score} = model.score(X, y)"]
        return [("## The fit", "\n".join(lines))], [score]
