"""A model's usual picture, put into words from the very layers that are drawn."""

import numpy as np

from bot.core.messages import Result
from bot.datasets import Task
from bot.models import report, views
from bot.models.inspecting import Inquiry
from bot.plots import Boundary, Curve, Guide, Marks, Panel, Points, Regions, Residuals
from bot.text import listing

_PARTS = {  # and the words that ask for one of them alone
    "axes": "ax[ie]s",
    "points": "colou?r|dots|marker|triangle|square|shape",
    "shading": "colou?r|shad|background|region|area",
    "line": "line|curve|dash|dotted",
    "residuals": "line|stick|bar",
    "rings": r"ring|circled|circles? a?round",
    "star": r"star\b",
    "centres": r"cent|cross|big|x\b(?!.axis)",
}


def describe(asked: Inquiry) -> Result:
    model = asked.model
    view = views.View(model.data, None if model.point is None else np.array([model.point]))
    panel = view.panel(model.fit)
    parts = _parts(asked, panel)
    wanted = [text for name, text in parts.items() if asked.mentions(_PARTS[name])]
    note = view.note(model.fit)
    text = " ".join(wanted or [*parts.values(), note and f"{note}."])
    return Result(text.strip(), values={"whole": not wanted})


def _parts(asked: Inquiry, panel: Panel) -> dict[str, str]:
    data = asked.model.data
    group = "cluster" if data.task is Task.CLUSTER else "class"
    up = f", and up is {panel.y.name}" if panel.y.name else ""
    parts = {"axes": f"Across is {panel.x.name}{up}."}
    for layer in sorted(panel.layers, key=lambda it: not isinstance(it, Points)):
        match layer:
            case Points(wrong=wrong):
                names = listing(report.class_names(asked.model), "or", most=5)
                colours = f", and its colour and shape show its {group}: {names}" * bool(names)
                parts["points"] = f"Each marker is one of the points{colours}."
                if wrong is not None:
                    errors = np.count_nonzero(wrong) or "none"
                    parts["rings"] = f"A ring marks a point that it gets wrong: {errors} here."
            case Regions():
                parts["shading"] = f"The shading is the {group} that the model gives each place."
                parts["line"] = "The line where the shading changes is the boundary."
            case Boundary():
                parts["line"] = (
                    "Where the shading changes is the boundary. Each dashed line is where one "
                    "class's own model, against the rest, gives 0.5."
                )
            case Curve() if data.classes:
                guides = (it for it in panel.layers if isinstance(it, Guide) and it.label)
                cuts = listing(it.label for it in guides)
                parts["line"] = "A curve is the probability that the model gives to a class." + (
                    f" An upright line is where its answer changes ({cuts})." * bool(cuts)
                )
            case Curve():
                parts["line"] = "The long line is what the model predicts."
            case Residuals():
                parts["residuals"] = "Each short upright line is a residual: that point's error."
            case Marks(label="centre"):
                parts["centres"] = "The large marks are the centres: the mean of each cluster."
            case Marks():
                parts["star"] = "The star is the point that you asked me to predict."
    return parts
