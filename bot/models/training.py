"""The jobs behind `!train`, `!regress` and `!plot`."""

from dataclasses import replace

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.datasets import Dataset, Origin, Task
from bot.errors import UserError
from bot.models import fitting, predicting, report, views
from bot.models.family import TakesSteps
from bot.models.model import Model, Settings
from bot.plots import Scene
from bot.text import code

_SHORT_FORMULA = 90  # characters


def train(data: Dataset, settings: Settings) -> tuple[Model, Result]:
    model = fitting.fit_model(data, settings)
    result = model.fit.describe(model)
    unknown = result.values.get("unknown")  # a point that the reply has already predicted
    return replace(model, point=unknown and tuple(unknown)), result


def describe(
    model: Model, *remarks: str, before: str = "", learned: str = "", after: str = ""
) -> Result:
    """The usual reply to a new fit: its score and what it `learned`, then what was read."""
    data, values = model.data, report.values(model)
    headline, written = report.headline(model, values), learned or report.written(model)
    is_long = len(written) >= _SHORT_FORMULA  # and would bury a doubt about the data
    early, late = (data.remarks, ()) if is_long else ((), data.remarks)
    result = [before, f"{headline}.", *early, written and f"{written}."]
    if len(data.classes) > 2:
        example = predicting.answer(model, data.x[len(data) // 2])
        result.append(f"For example, {example.text}.")
        values["example"] = example.values
    lines = [[*result, after], [f"Read {data.summary()}.", *late, *remarks]]
    text = "\n".join(" ".join(filter(None, line)) for line in lines)
    short = ", ".join(filter(None, [f"{data.source}: {headline}", "" if is_long else written]))
    short = " ".join([f"{short}.", *data.remarks])
    return Result(text, short, views.scene(model), buttons=_buttons(model), values=values)


def plot(model: Model, each: bool) -> Result:
    values = report.values(model)
    query = None if model.point is None else np.array([model.point])
    scene = _each_class(model) if each else views.scene(model, query)
    text = f"The model of {model.source}: {report.headline(model, values)}."
    return Result(text, scene=scene, buttons=_buttons(model), values=values)


def _splits_by_class(model: Model) -> bool:
    data = model.data
    return len(data.classes) <= 6 and len(data.names) <= 2 and report.is_one_vs_all(model)


def _each_class(model: Model) -> Scene:
    if not _splits_by_class(model):
        raise UserError(
            "A panel for each class takes a one-vs-all model of 3 to 6 classes and 1 or 2 "
            f"features, such as {code('!train vehicles')} makes. {code('!plot')} shows this one."
        )
    view, classes = views.View(model.data), model.data.classes
    panels = [view.against_the_rest(model.fit, which) for which in range(len(classes))]
    title = f"{len(classes)} models: each class against the rest"
    return Scene(title, panels, f"{title}. Together: {report.finding(model)}", classes)


def _buttons(model: Model) -> tuple[Button, ...]:
    data = model.data
    names = ", ".join(column.name for column in data.columns)
    buttons = [Button("Predict…", Call("predict"), asks=names if len(names) <= 45 else "A point")]
    if data.task is not Task.CLUSTER:
        buttons.append(Button("Evaluate", Call("eval")))
    if _splits_by_class(model):
        buttons.append(Button("Each class", Call("plot", "each")))
    if len(data.names) <= 2 and isinstance(model.family, TakesSteps):
        buttons.append(Button("Watch it learn", Call("animate")))
    if data.origin is Origin.BOARD:
        buttons.append(Button("Add a point…", Call("add"), asks="Its numbers, then its label"))
    return tuple(buttons)
