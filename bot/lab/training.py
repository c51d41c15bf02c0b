"""The jobs behind `!train`, `!regress` and `!plot`."""

from dataclasses import replace
from typing import Any

import numpy as np

from bot.chat import Button, Reply
from bot.data import Dataset, Origin
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import fitting, predicting, report, views
from bot.lab.formula import change
from bot.lab.learning import outcome
from bot.lab.learning.curves import CostCurve
from bot.lab.learning.problem import Problem
from bot.ml.descent import Descent
from bot.ml.fit import Fit, Kind
from bot.plots import Scene
from bot.text import code, exact

_SHORT_FORMULA = 90  # characters


def train(kind: Kind, data: Dataset, settings: Settings) -> tuple[Fit, Reply]:
    model, run = fitting.fit_with_history(kind, data, settings)
    scene = _descent_scene(model, run) if run else views.scene(model)
    return model.fit, replace(describe(kind, model, run), scene=scene)


def describe(asked: Kind, model: Model, run: Descent | None = None) -> Reply:
    """All of a new fit's reply but its picture."""
    data, values = model.data, report.values(model)
    headline, written = report.headline(model, values), report.written(model)
    is_long = len(written) >= _SHORT_FORMULA  # and would bury a doubt about the data
    early, late = (data.remarks, ()) if is_long else ((), data.remarks)
    result = [f"{headline}.", *early, f"{written}."]
    short = f"{data.source}: {headline}" + ("" if is_long else f", {written}")
    if len(data.classes) > 2:
        example = predicting.answer(model, data.x[len(data) // 2])
        result.append(f"For example, {example.text}.")
        values |= {"example": example.values}
    if asked is Kind.SOFTMAX and len(data.classes) == 2:
        result.append("With two classes, softmax is logistic regression.")
    if run:
        values |= outcome.values(run) | {"solver": model.settings.solver}
        values |= {"diverged": model.fit.astray, "first_cost": float(run.costs[0])}
        story = _story(model, run)
        if run.outcome == "diverged":
            result, short = [*early], f"{data.source}: {story}"
        result.insert(0 if model.fit.astray else len(result), story)
    notes = [
        f"Read {data.summary()}.",
        *late,
        *report.remarks(model),
        *_advice(model, values),
    ]
    return Reply(
        " ".join(result) + "\n" + " ".join(notes),
        short=" ".join([short.rstrip(".") + ".", *data.remarks]),
        file=report.in_full(model),
        buttons=_buttons(model),
        values=values,
    )


def _advice(model: Model, values: dict[str, Any]) -> list[str]:
    """One thing to try, where a straight boundary does little better than guessing."""
    data, how = model.data, model.settings
    straight = how.degree == 1 and how.solver == "exact" and not how.l2
    if not (straight and data.classes and len(data.names) <= 2 and len(data) >= 4):
        return []
    if values["errors"] < 0.6 * (len(data) - max(data.sizes)) or len(data) > 5000:
        return []
    try:
        curved = fitting.fit_model(model.fit.kind, data, replace(how, degree=2))
    except UserError:  # values too large to square
        return []
    if report.values(curved)["errors"] > values["errors"] / 2:
        return []
    return [f"A curved boundary does better here: try it with {code('degree=2')}."]


def plot(model: Model, each: bool) -> Reply:
    values = report.values(model)
    query = None if model.point is None else np.array([model.point])
    scene = _each_class(model) if each else views.scene(model, query)
    text = f"The model of {model.source}: {report.headline(model, values)}."
    return Reply(text, scene=scene, buttons=_buttons(model), values=values)


def _splits_by_class(model: Model) -> bool:
    data = model.data
    return model.fit.kind is Kind.LOGISTIC and 3 <= len(data.classes) <= 6 and len(data.names) <= 2


def _each_class(model: Model) -> Scene:
    if not _splits_by_class(model):
        raise UserError(
            "A panel for each class takes a one-vs-all model of 3 to 6 classes and 1 or 2 "
            f"features, such as {code('!train vehicles')} makes. {code('!plot')} shows this one."
        )
    view, classes = views.View(model.data), model.data.classes
    panels = [view.against_the_rest(model.fit, which) for which in range(len(classes))]
    title = f"{len(classes)} models: each class against the rest"
    return Scene(title, panels, f"{title}. Together: {views.finding(model)}", classes)


def _buttons(model: Model) -> tuple[Button, ...]:
    fit, data = model.fit, model.data
    names = ", ".join(column.name for column in data.columns)
    buttons = [Button("Predict…", "predict", asks=names if len(names) <= 45 else "A point")]
    if fit.kind is not Kind.KMEANS:
        buttons.append(Button("Evaluate", "eval"))
    if _splits_by_class(model):
        buttons.append(Button("Each class", "plot each"))
    if len(data.names) <= 2:
        buttons.append(Button("Watch it learn", "animate"))
    if data.origin is Origin.BOARD:
        buttons.append(Button("Add a point…", "add", asks="Its numbers, then its label"))
    return tuple(buttons)


def _story(model: Model, run: Descent) -> str:
    how, problem = model.settings, Problem.of(model)
    name = "Gradient descent" if how.solver == "gd" else "Stochastic descent"
    rate = code(f"lr={exact(run.lr)}") + (" (my choice)" if how.lr is None else "")
    return f"{name} at {rate}: {outcome.progress(problem, run)}. {outcome.ending(problem, run)}"


def _descent_scene(model: Model, run: Descent) -> Scene:
    falling = CostCurve.of(run.at, run.costs, "cost").panel()
    falling = replace(falling, title=f"Cost: {change(run.costs[0], run.costs[-1])}")
    title = f"lr={exact(run.lr)} is too high"
    if run.outcome == "diverged":
        return Scene(f"{title}: it diverges", [falling], f"{title}. {falling.title}")
    scene = views.scene(model, title=title if model.fit.astray else "")
    panels = [falling, *scene.panels] if model.fit.astray else [*scene.panels, falling]
    return replace(scene, panels=panels, alt=f"{scene.alt}. {falling.title}")
