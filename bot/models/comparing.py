"""The same data, fitted once for each value of one option."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bot.core.messages import Result
from bot.datasets import Dataset
from bot.ml.descent import Descent
from bot.models import fitting, report, views
from bot.models.model import Model, Settings, points, source
from bot.models.weighted import outcome
from bot.plots import Curve, Ink, Panel, Scene, span
from bot.text import code, count, listing, number

_INKS: tuple[Ink, ...] = ("main", "second", "third")
_UNSEEN = f"{code('!eval test=0.3')} scores a model on unseen points."
_CLUSTERS_MORAL = (
    "More clusters lower the inertia by themselves, so look for where it stops falling fast."
)
_MORALS = dict.fromkeys(("lr", "steps", "solver", "seed"), "") | {
    "degree": f"On training data a higher degree nearly always looks better; {_UNSEEN}",
    "l2": "A larger λ gives smaller weights and a looser fit to the training data.",
    "scale": "Scaling makes the penalty, and the steps of descent, treat all terms alike.",
    "multi": "One-vs-all scores come from separate models, while softmax scores add up to 1, so "
    "their log losses measure different things.",
}


@dataclass(frozen=True, slots=True)
class Trial:
    value: float | str
    name: str  # "degree=2"
    settings: Settings


@dataclass(frozen=True, slots=True)
class _Outcome:
    trial: Trial
    model: Model
    values: dict[str, Any]

    @property
    def run(self) -> Descent | None:
        return self.model.fit.run

    @property
    def finding(self) -> str:
        if "inertia" in self.values:
            return f"inertia {number(self.values['inertia'])}"
        if self.run is None or self.run.outcome != "diverged":
            return report.finding(self.model)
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


def _fit(trial: Trial, data: Dataset) -> _Outcome:
    model = fitting.fit_model(data, trial.settings)
    descent = outcome.values(model.fit.run) if model.fit.run else {}
    return _Outcome(trial, model, report.values(model) | {"value": trial.value} | descent)


def compare(data: Dataset, option: str, trials: Sequence[Trial], own: bool) -> Result:
    results = [_fit(trial, data) for trial in trials]
    brief = "; ".join(f"{result.trial.name}: {result.brief}" for result in results)
    short = f"On {source(data, own)}, {brief}."
    said = [
        f"On {points(data, source(data, own))}:",
        "; ".join(f"{code(result.trial.name)}: {result.sentence}" for result in results) + ".",
        _moral(option, results),
        _warning(results),
        *data.remarks,
    ]
    return Result(
        " ".join(filter(None, said)),
        short=short,
        scene=_scene(option, results, short),
        values={"option": option, "source": data.source, "fits": [it.values for it in results]},
    )


def _warning(results: Sequence[_Outcome]) -> str:
    """The warning about the strongest penalty, unless the same is shown with scaling."""
    if any(result.values.get("scale") for result in results):
        return ""
    strongest = max(result.values.get("l2") or 0 for result in results)
    models = (it.model for it in results if (it.values.get("l2") or 0) == strongest)
    warnings = (model.fit.warning(model) for model in models)
    return next(filter(None, warnings), "")


def _moral(option: str, results: Sequence[_Outcome]) -> str:
    if option == "multi" and len(results[0].model.data.classes) == 2:
        return "With two classes, one-vs-all and softmax are the same model."
    if option == "k" and "inertia" in results[0].values:
        return _CLUSTERS_MORAL
    runs = [result.run for result in results if result.run]
    if option == "lr" and (wild := [run for run in runs if run.overshoots]):
        return (
            f"Too high a rate jumps over the bottom; {code(outcome.better_rate(wild[0]))} is safe."
        )
    moral = _MORALS.get(option, f"These scores are on the training data; {_UNSEEN}")
    held = [result for result in results if result.values.get("separated")]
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


def _scene(option: str, results: Sequence[_Outcome], alt: str) -> Scene:
    view = views.View(results[0].model.data)
    title = _title(option, results)
    if option == "k" and "inertia" in results[0].values:  # the most clusters always "win"
        ends = [number(result.values["inertia"]) for result in (results[0], results[-1])]
        title = f"Inertia goes from {ends[0]} to {ends[1]}"
    if option in ("lr", "solver") and all(result.run for result in results):
        return Scene(title, [_costs(results)], alt)
    panels = [views.named(view.panel(it.model.fit, it.finding), it.trial.name) for it in results]
    heights = span(panels[0].y.name, *((panel.y.low, panel.y.high) for panel in panels), pad=0)
    if len({panel.y for panel in panels}) > len({panel.y.name for panel in panels}) == 1:
        panels = [replace(panel, y=heights) for panel in panels]
    classes = max((report.class_names(result.model) for result in results), key=len)
    notes = dict.fromkeys(view.note(result.model.fit) for result in results)
    return Scene(title, panels, alt, classes, "" if len(notes) > 1 else next(iter(notes)))


def _title(option: str, results: Sequence[_Outcome]) -> str:
    measures = {
        "inertia": "has the lowest inertia",
        "mse": "has the smallest training error",
        "errors": "makes the fewest training mistakes",
    }
    same_cost = option not in ("l2", "multi", "scale", "model")
    if same_cost and all(result.run for result in results):
        measures = {"cost": "ends at the lowest cost"}
    measure = next(key for key in measures if key in results[0].values)
    best = min(results, key=lambda result: result.values[measure])
    level = [it for it in results if number(it.values[measure]) == number(best.values[measure])]
    if len(level) == len(results):
        return "They do equally well on the training data"
    if len(level) > 1:
        return f"{listing(result.trial.name for result in level)} do best on the training data"
    return f"{best.trial.name} {measures[measure]}"


def _costs(results: Sequence[_Outcome]) -> Panel:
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
