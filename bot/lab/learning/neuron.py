"""`!neuron`: train it, and say how it did."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.chat import Button, Reply
from bot.data import Dataset, Origin
from bot.data.model import Model, Settings
from bot.lab import fitting, report, views
from bot.lab.formula import formulas
from bot.lab.learning import outcome
from bot.lab.learning.curves import CostCurve
from bot.ml import descent, neuron
from bot.ml.fit import Kind
from bot.plots import Scene
from bot.text import code, count, exact, number, probability

UNKNOWN_FLOWER = (4.5, 1.0)
BUTTONS = (
    Button("Step by step", "step"),
    Button("Animate", "animate"),
    Button("Both costs", "surface"),
    Button("Predict", "predict", asks="A point"),
)


def train(data: Dataset, settings: Settings) -> tuple[Reply, Model]:
    lr, steps = settings.lr or neuron.RATE, settings.steps or neuron.STEPS
    settings = replace(settings, lr=lr, steps=steps)
    model, run = fitting.fit_with_history(Kind.NEURON, data, settings)
    assert run is not None
    flowers = data.origin is Origin.SET and data.source == "flowers"
    point = UNKNOWN_FLOWER if flowers and data.names == ("length", "width") else None
    fit = model.fit
    values: dict[str, Any] = report.values(model) | {
        "cost": float(run.costs[-1]),
        "squared_error": float(run.costs[-1]),
        "lr": lr,
        "steps": steps,
        "seed": settings.seed,
    }
    score = f"{values['correct']:,} of {len(data):,} right"
    learned = f"The neuron learned {code(formulas(model)[0])} on {model.source}: {score}."
    query = None if point is None else np.array([point])
    if query is not None and set(data.classes) == {"red", "blue"}:
        chance = float(fit.probabilities(fit.scores(query))[0, 1])
        verdict = data.classes[chance >= 0.5]
        learned += (
            f" The unknown flower (4.5, 1) is {verdict}, with "
            f"P({data.classes[1]}) = {probability(chance)}."
        )
        values |= {"unknown": list(UNKNOWN_FLOWER), "unknown_class": verdict, "probability": chance}
    scaled = ", on standardised features" * settings.scale
    method = (
        f"That took {count(steps, 'step')} at rate {exact(lr)}, each on one random point{scaled}; "
        f"{code(f'seed={settings.seed}')} repeats them."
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
    reply = Reply("\n".join(lines), learned, scene, buttons=BUTTONS, values=values)
    return reply, replace(model, point=point)


def _advice(data: Dataset, run: descent.Descent, wrong: int) -> str:
    step = f"{code('!step')} shows one update."
    if not wrong or fitting.seconds(Kind.LOGISTIC, data, Settings()) > 1:
        return step
    if wrong <= 1.25 * report.values(fitting.fit_model(Kind.LOGISTIC, data, Settings()))["errors"]:
        return f"One neuron draws one straight boundary, which can do little better here. {step}"
    # At its own rate the neuron copes with inputs up to about 10; `safe_lr` is far more cautious.
    if run.outcome == "stalled" or run.lr > 30 * run.safe_lr:
        return (
            "This rate is too large for features of this size: it throws σ onto its flat ends, "
            f"where learning stalls. Try {code('scale=yes')} or {code(outcome.better_rate(run))}."
        )
    return f"It has not settled, and each step jolts the line, so runs end apart. {step}"
