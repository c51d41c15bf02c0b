"""The same data, fitted once for each value of one option."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.chat import Reply
from bot.data import Dataset
from bot.data.model import Model, Settings
from bot.lab import fitting, report, views
from bot.lab.comparing import named
from bot.lab.learning import outcome
from bot.ml.descent import Descent
from bot.ml.fit import Kind
from bot.plots import Curve, Ink, Panel, Scene, span
from bot.text import code, count, listing, number

_INKS: tuple[Ink, ...] = ("main", "second", "third")
_MORALS = {
    "degree": "On training data a higher degree nearly always looks better; "
    f"{code('!eval test=0.3')} scores a model on unseen points.",
    "l2": "A larger λ gives smaller weights and a looser fit to the training data.",
    "scale": "Scaling makes the penalty, and the steps of descent, treat all terms alike.",
    "k": "More clusters lower the inertia by themselves, so look for where it stops falling fast.",
    "multi": "One-vs-all scores come from separate models, while softmax scores add up to 1, so "
    "their log losses measure different things.",
}


@dataclass(frozen=True, slots=True)
class Trial:
    value: float | str
    name: str  # "degree=2"
    kind: Kind
    settings: Settings


@dataclass(frozen=True, slots=True)
class _Result:
    trial: Trial
    model: Model
    run: Descent | None
    values: dict[str, Any]

    @property
    def finding(self) -> str:
        if self.model.fit.kind is Kind.KMEANS:
            return f"inertia {number(self.values['inertia'])}"
        if self.run is None or self.run.outcome != "diverged":
            return views.finding(self.model)
        return "diverged"

    @property
    def brief(self) -> str:
        if self.run is None or self.run.outcome == "diverged":
            return self.finding
        return f"it {outcome.VERBS[self.run.outcome]}, cost {number(self.run.costs[-1])}"

    @property
    def sentence(self) -> str:
        if self.run is None:
            headline = report.headline(self.model, self.values)
            return f"{headline}, {self.finding}" if "inertia" in self.values else headline
        if self.run.outcome == "diverged":
            return "diverged"
        return f"{self.brief} after {count(self.run.steps, 'step')}, {self.finding}"


def _fit(trial: Trial, data: Dataset) -> _Result:
    model, run = fitting.fit_with_history(trial.kind, data, trial.settings)
    values = report.values(model) | {"value": trial.value}
    if run:
        values |= outcome.values(run)
    return _Result(trial, model, run, values)


def compare(data: Dataset, option: str, trials: Sequence[Trial], own: bool) -> Reply:
    results = [_fit(trial, data) for trial in trials]
    model = Model(replace(results[0].model.fit, astray=False), data, own=own)
    brief = "; ".join(f"{result.trial.name}: {result.brief}" for result in results)
    short = f"On {model.source}, {brief}."
    said = [
        f"On {model.points()}:",
        "; ".join(f"{code(result.trial.name)}: {result.sentence}" for result in results) + ".",
        _moral(option, results),
        _idle_penalty(results),
        *data.remarks,
    ]
    return Reply(
        " ".join(filter(None, said)),
        short=short,
        scene=(_scene(option, results, short)),
        values={"option": option, "source": data.source, "fits": [it.values for it in results]},
    )


def _idle_penalty(results: Sequence[_Result]) -> str:
    """The warning about the strongest penalty, unless the same is shown with scaling."""
    models = [result.model for result in results]
    if any(model.settings.scale for model in models):
        return ""
    strongest = max(model.settings.l2 or 0 for model in models)
    warnings = (report.idle_penalty(it) for it in models if it.settings.l2 == strongest)
    return next(filter(None, warnings), "")


def _moral(option: str, results: Sequence[_Result]) -> str:
    if option == "multi" and len(results[0].model.data.classes) == 2:
        return "With two classes, one-vs-all and softmax are the same model."
    runs = [result.run for result in results if result.run]
    if option == "lr" and (wild := [run for run in runs if run.overshoots]):
        return (
            f"Too high a rate jumps over the bottom; {code(outcome.better_rate(wild[0]))} is safe."
        )
    moral = _MORALS.get(option, "")
    held = [result for result in results if any(result.model.fit.penalties)]
    if not held:
        return moral
    light = (
        f"For {listing(code(result.trial.name) for result in held)}, classes separate, at least "
        "in part, so a penalty on the standardised weights keeps them finite"
    )
    # A higher degree or a lower λ can only lower the loss, unless that penalty holds it back.
    freer = {"degree": operator.gt, "l2": operator.lt}.get(option)
    if freer and any(
        freer(one.trial.value, other.trial.value)
        and one.values["log_loss"] > 1.01 * other.values["log_loss"]
        for one in held
        for other in results
    ):
        return f"{light}. Here it holds so tightly that the freer model fits worse."
    return f"{moral} {light}.".strip()


def _scene(option: str, results: Sequence[_Result], alt: str) -> Scene:
    view = views.View(results[0].model.data)
    title = _title(option, results)
    if option == "k":  # the most clusters always "win", which is no finding
        ends = [number(result.values["inertia"]) for result in (results[0], results[-1])]
        title = f"Inertia goes from {ends[0]} to {ends[1]}"
    if option in ("lr", "solver") and all(result.run for result in results):
        return Scene(title, [_costs(results)], alt)
    panels = [named(view.panel(it.model.fit, it.finding), it.trial.name) for it in results]
    heights = span(panels[0].y.name, *((panel.y.low, panel.y.high) for panel in panels), pad=0)
    if len({panel.y for panel in panels}) > 1:
        panels = [replace(panel, y=heights) for panel in panels]
    classes = max((views.class_names(result.model) for result in results), key=len)
    return Scene(title, panels, alt, classes, view.note)


def _title(option: str, results: Sequence[_Result]) -> str:
    measures = {
        "inertia": "has the lowest inertia",
        "mse": "has the smallest training error",
        "errors": "makes the fewest training mistakes",
    }
    if all(result.run for result in results) and option not in (
        "l2",
        "multi",
        "scale",
    ):  # costs alike
        measures = {"cost": "ends at the lowest cost"}
    measure = next(key for key in measures if key in results[0].values)
    best = min(results, key=lambda result: result.values[measure])
    level = [it for it in results if number(it.values[measure]) == number(best.values[measure])]
    if len(level) == len(results):
        return "They do equally well on the training data"
    if len(level) > 1:
        return f"{listing(result.trial.name for result in level)} do best on the training data"
    return f"{best.trial.name} {measures[measure]}"


def _costs(results: Sequence[_Result]) -> Panel:
    """All the cost curves. One that runs away leaves at the top, and the others stay visible."""
    runs = [(result.trial.name, result.run) for result in results if result.run]
    curves = [
        Curve(run.at, run.costs, name, _INKS[n % 3], dashed=n >= 3)
        for n, (name, run) in enumerate(runs)
    ]
    ceiling = 30 * runs[0][1].costs[0]
    steps = span("step", *(run.at for _, run in runs), whole=True, pad=0)
    return Panel(
        steps, span("cost", *(run.costs.clip(0, ceiling) for _, run in runs), log=True), curves
    )
