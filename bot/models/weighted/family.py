"""The base of the families that learn weights, and of their fits."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, ClassVar

import numpy as np

from bot.core.messages import Result
from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml import descent, terms
from bot.ml.descent import Descent
from bot.ml.fit import Fit
from bot.ml.functions import Array
from bot.ml.prediction import Prediction
from bot.ml.scaling import Scaler
from bot.models import outliers
from bot.models.family import Cost, Explanation, Family, Fitted, Values
from bot.models.model import Model
from bot.models.options import DEGREE, L2, LR, SCALE, SEED, SOLVER, STEPS
from bot.models.weighted import (
    animation,
    costs,
    describing,
    explaining,
    formula,
    notebook,
    step,
    surface,
    trying,
)
from bot.models.weighted.notebook import Method, gradient_descent
from bot.models.weighted.problem import wanted
from bot.models.weighted.step import Link
from bot.text import code

_COMPARED_STEPS = 1000  # for descents that are compared, which must all be given the same number


@dataclass(frozen=True)
class WeightOptions:
    degree: Annotated[int, DEGREE] = 1
    l2: Annotated[float | None, L2] = None
    scale: Annotated[bool, SCALE] = False
    solver: Annotated[str, SOLVER] = "exact"
    lr: Annotated[float | None, LR] = None
    steps: Annotated[int | None, STEPS] = None
    seed: Annotated[int, SEED] = 0


@dataclass(eq=False)
class Weighted(Fitted):
    family: "WeightedFamily"
    options: Any
    equation: Fit
    diverged: bool = False
    run: Descent | None = None
    note: str = ""  # for the reply to a new fit

    def __post_init__(self) -> None:
        degree = self.equation.degree
        is_straight = degree == self.equation.outputs == 1  # which any grid gives exactly
        self.grid_size = 16 if is_straight else 64 if degree < 3 else 128

    def predict(self, x: Array) -> Prediction:
        return self.equation.prediction(self.equation.scores(x))

    def describe(self, model: Model) -> Result:
        return self.family.describe(model)

    def explain(self, model: Model, point: Array) -> Explanation:
        return explaining.explain(model, point)

    def stored(self) -> Values:
        stored = {name: np.asarray(it).tolist() for name, it in asdict(self.equation).items()}
        # These two go by the names that they have had since format 1.
        return {"inner": stored.pop("scaled_weights"), "astray": self.diverged, **stored}

    def values(self, model: Model) -> Values:
        equation = self.equation
        values = {"degree": equation.degree, "l2": self.options.l2}
        values |= {"terms": terms.names(model.data.names, equation.degree)}
        if self.options.scale:
            values["scale"] = True
        if model.data.classes:
            values |= {"separated": any(equation.penalties), "penalties": list(equation.penalties)}
        return values | formula.weight_values(equation.weights)

    def written(self, model: Model) -> list[str]:
        return [*formula.formulas(model), *filter(None, [self.family.footnote])]

    def warning(self, model: Model) -> str:
        return describing.idle_penalty(model)


class WeightedFamily(Family):
    Options: ClassVar[type[Any]] = WeightOptions
    Equation: ClassVar[type[Fit]]
    objective: ClassVar[descent.Objective]
    cost_name: ClassVar[str]
    footnote: ClassVar[str] = ""  # a last formula that the others need
    # The exact fit, in the textbook's form and in the one that holds for any data.
    solvers: ClassVar[tuple[Callable[..., Array], Callable[..., Fit]] | None] = None

    describe = staticmethod(describing.describe)
    step = staticmethod(step.take)
    animate = staticmethod(animation.show)
    surface = staticmethod(surface.show)
    try_weights = staticmethod(trying.judge)
    notebook = staticmethod(notebook.sections)

    def formulas(self, data: Dataset, sums: list[str]) -> list[str]:
        """How each output's weighted sum becomes its answer."""
        pairs = zip(data.classes[-len(sums) :], sums, strict=True)
        return [f"P({name}) = σ({total})" for name, total in pairs]

    def chance(self, z: float) -> str:
        """The working from a class's score to its probability."""
        return explaining.through_sigmoid(z)

    def chain_rule(self, Z: Array, Y: Array) -> Link:
        """From one point's scores, (1, outputs), to its cost, for the first output."""
        raise NotImplementedError

    def first_weights(self, size: tuple[int, int], seed: int) -> tuple[Array, str]:
        """Where descent starts, and the words for that which follow "from"."""
        return np.zeros(size), "zero"

    def descend(self, X: Array, Y: Array, options: Any, start: Array | None = None) -> Descent:
        return descent.descend(
            X, Y, self.objective, solver="sgd" if options.solver == "sgd" else "gd", lr=options.lr,
            steps=options.steps, l2=options.l2 or 0.0, seed=options.seed, start=start,
        )  # fmt: skip

    def cost(self, data: Dataset, options: Any) -> Cost:
        return costs.estimate(data, options)

    def fit(self, data: Dataset, options: Any) -> Weighted:
        if self.solvers and options.solver == "exact":
            train = self.solvers[1]

            def exact(part: Dataset) -> Fit:
                targets = (part.labels, len(part.classes)) if part.classes else (part.y,)
                return train(part.x, *targets, options.degree, options.l2, options.scale)

            return Weighted(self, options, outliers.fit_despite(data, options, exact))
        X = terms.expand(data.x, options.degree)[:, 1:]
        scaler = Scaler.of(X, options.scale)
        run = self.descend(scaler.transform(X), wanted(data), options)
        fit = self.with_weights(scaler.raw_weights(run.weights), data, options)
        return replace(fit, diverged=run.overshoots, run=run)

    def with_weights(self, W: Array, data: Dataset, options: Any) -> Weighted:
        return Weighted(self, options, self.Equation.of(W, len(data.names), options.degree))

    def restore(self, stored: Values, data: Dataset, options: Any) -> Weighted:
        W, shift, scale = (np.array(stored[it], float) for it in ("inner", "shift", "scale"))
        equation = self.Equation(W, shift, scale, stored["degree"], tuple(stored["penalties"]))
        return Weighted(self, options, equation, stored["astray"])

    def configure(self, options: Any, typed: Values, varied: str = "") -> Any:
        """`lr=` or `steps=` by itself asks for gradient descent."""
        if options.solver == "exact" and typed.keys() & {"lr", "steps"}:
            typed = {"solver": "gd"} | typed
        options = replace(options, **typed)
        if varied == "seed" and options.solver != "sgd":
            raise UserError(f"That fit is not random. Seeds matter for {code('solver=sgd')}.")
        if options.solver != "exact":
            return replace(options, steps=options.steps or _COMPARED_STEPS) if varied else options
        if varied in ("", "lr", "steps") and typed.keys() & {"lr", "steps"}:
            raise UserError(
                f"{code('lr=')} and {code('steps=')} are for gradient descent, and the exact fit "
                f"takes neither. Try {code('solver=gd')}."
            )
        return options

    def notebook_descent(self, options: Any, run: Descent) -> Method:
        return gradient_descent(self.objective, options, run)
