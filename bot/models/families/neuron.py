"""One neuron, trained on squared error, one random point at a time."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.datasets import Dataset, Origin, Task
from bot.errors import UserError
from bot.ml import descent, neuron
from bot.ml.descent import Descent
from bot.ml.functions import Array, sigmoid
from bot.ml.logistic import LogisticFit
from bot.models import fitting, report, views
from bot.models.curves import CostCurve
from bot.models.family import Cost, Values
from bot.models.model import Model, Settings
from bot.models.options import LR, SCALE, SEED, STEPS
from bot.models.weighted import equation_of, outcome
from bot.models.weighted.family import Weighted, WeightedFamily
from bot.models.weighted.formula import formulas
from bot.models.weighted.notebook import Method
from bot.models.weighted.step import Link
from bot.plots import Scene
from bot.text import code, count, exact, number, probability

UNKNOWN_FLOWER = (4.5, 1.0)
BUTTONS = (
    Button("Step by step", Call("step")),
    Button("Animate", Call("animate")),
    Button("Both costs", Call("surface")),
    Button("Predict", Call("predict"), asks="A point"),
)


@dataclass(frozen=True)
class NeuronOptions:
    lr: Annotated[float, LR] = neuron.RATE
    steps: Annotated[int, STEPS] = neuron.STEPS
    scale: Annotated[bool, SCALE] = False
    seed: Annotated[int, SEED] = 0
    degree: ClassVar[int] = 1
    l2: ClassVar[None] = None
    solver: ClassVar[str] = "sgd"


class Neuron(WeightedFamily):
    name = "neuron"
    called = "one neuron"
    tasks = frozenset({Task.CLASSIFY})
    Options = NeuronOptions
    fallback = "logistic"
    Equation = LogisticFit
    objective = "squared"
    cost_name = "squared error"

    def cost(self, data: Dataset, options: NeuronOptions) -> Cost:
        if len(data.classes) != 2:
            raise UserError(
                f"One neuron tells two classes apart, and {data.source} has {len(data.classes)}. "
                f"Try {code('!train')}."
            )
        seconds = neuron.seconds(len(data), len(data.names), options.steps)
        return replace(super().cost(data, options), seconds=seconds)

    def fit(self, data: Dataset, options: NeuronOptions) -> Weighted:
        """Its usual rate overshoots on most data, so that is not held against a fit."""
        return replace(super().fit(data, options), diverged=False)

    @staticmethod
    def describe(model: Model) -> Result:
        assert model.fit.run is not None
        return _describe(model, model.fit.run)

    def descend(self, X: Array, Y: Array, options: Any, start: Array | None = None) -> Descent:
        if start is not None:
            return super().descend(X, Y, options, start)
        return neuron.train(X, Y[:, 0], options.lr, options.steps, options.seed)

    def first_weights(self, size: tuple[int, int], seed: int) -> tuple[Array, str]:
        return neuron.first_weights(size[0] - 1, seed), "small random weights"

    def chain_rule(self, Z: Array, Y: Array) -> Link:
        h, rest = float(sigmoid(Z)[0, 0]), float(sigmoid(-Z)[0, 0])  # rest is 1 - h, unrounded
        error = -rest if Y[0, 0] else h
        factors = [
            ("dcost_dh", "∂cost/∂h = 2(h - y)", 2 * error),
            ("dh_dz", "∂h/∂z = h(1 - h)", h * rest),
        ]
        return Link("σ", h, "(h - y)²", error**2, factors)

    def notebook_descent(self, options: Any, run: Descent) -> Method:
        lines = [
            f"start = first_weights(X.shape[1], seed={options.seed})[:, 0].tolist()",
            f"points = islice(picks(len(A), seed={options.seed}), {run.steps})",
            f"W = np.array(learn(A, y, start, {run.lr}, points))[:, None]",
        ]
        words = "The neuron learns from one random point at a time."
        return words, [neuron.learn, neuron.first_weights, descent.picks], lines


def _describe(model: Model, run: Descent) -> Result:
    data, options = model.data, model.settings.options
    lr, steps = options.lr, options.steps
    flowers = data.origin is Origin.SET and data.source == "flowers"
    point = UNKNOWN_FLOWER if flowers and data.names == ("length", "width") else None
    values: Values = report.values(model) | {
        "cost": float(run.costs[-1]),
        "squared_error": float(run.costs[-1]),
        "lr": lr,
        "steps": steps,
        "seed": options.seed,
    }
    score = f"{values['correct']:,} of {len(data):,} right"
    learned = f"The neuron learned {code(formulas(model)[0])} on {model.source}: {score}."
    query = None if point is None else np.array([point])
    if query is not None and set(data.classes) == {"red", "blue"}:
        chance = float(sigmoid(equation_of(model).scores(query))[0, 0])
        verdict = data.classes[chance >= 0.5]
        learned += (
            f" The unknown flower (4.5, 1) is {verdict}, with "
            f"P({data.classes[1]}) = {probability(chance)}."
        )
        values |= {"unknown": list(UNKNOWN_FLOWER), "unknown_class": verdict, "probability": chance}
    scaled = ", on standardised features" * options.scale
    method = (
        f"That took {count(steps, 'step')} at rate {exact(lr)}, each on one random point{scaled}; "
        f"{code(f'seed={options.seed}')} repeats them."
    )
    costs = (
        f"Its cost is the squared error {code('(h - y)²')}, now {number(run.costs[-1])} on "
        "average. Even a confident mistake costs at most 1 there, while log loss "
        f"({number(values['log_loss'])} here; {code('!train')} uses it) punishes "
        "one without limit."
    )
    advice = _advice(data, run, values["errors"])
    lines = [" ".join([learned, method, *data.remarks]), f"{costs} {advice}"]
    main = views.scene(model, query)
    scene = Scene(
        f"The neuron gets {score}",
        [*main.panels[:1], CostCurve.of(run.at, run.costs, "squared error").panel()],
        f"The neuron gets {score}. Its squared error went from {number(run.costs[0])} to "
        f"{number(run.costs[-1])} in {count(steps, 'step')}.",
        main.classes,
        main.note,
    )
    return Result("\n".join(lines), learned, scene, buttons=BUTTONS, values=values)


def _advice(data: Dataset, run: descent.Descent, wrong: int) -> str:
    step = f"{code('!step')} shows one update."
    best = Settings.of(Neuron.fallback)
    if not wrong or not fitting.is_cheap(data, best):
        return step
    if wrong <= 1.25 * report.values(fitting.fit_model(data, best))["errors"]:
        return f"One neuron draws one straight boundary, which can do little better here. {step}"
    # At its own rate the neuron copes with inputs up to about 10; `safe_lr` is far more cautious.
    if run.outcome == "stalled" or run.lr > 30 * run.safe_lr:
        return (
            "This rate is too large for features of this size: it throws σ onto its flat ends, "
            f"where learning stalls. Try {code('scale=yes')} or {code(outcome.better_rate(run))}."
        )
    return f"It has not settled, and each step jolts the line, so runs end apart. {step}"
