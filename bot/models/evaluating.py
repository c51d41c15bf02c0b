"""The job behind `!eval`."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.datasets import Dataset
from bot.datasets.classes import index_of
from bot.errors import UserError
from bot.ml import metrics
from bot.ml.functions import Array, Labels
from bot.models import fitting, outliers, report, views
from bot.models.model import Model, Settings
from bot.models.wording import called
from bot.plots import Axis, Curve, Layer, Marks, Matrix, Panel, Scene
from bot.text import code, count, exact, number, percent


@dataclass(frozen=True, slots=True)
class EvalOptions:
    test: float | None = None  # the share to hold out
    seed: int = 0
    threshold: float | None = None
    positive: str = ""


def fit_and_evaluate(
    data: Dataset, settings: Settings, options: EvalOptions
) -> tuple[Model, Result]:
    model = fitting.fit_model(data, settings)
    return model, evaluate(model, options)


def evaluate(model: Model, options: EvalOptions) -> Result:
    if options.threshold is not None and len(model.data.classes) != 2:
        raise UserError(f"{code('threshold=')} is for a model of two classes.")
    known = asked = model.data
    where = f"On the training data, {model.points()}"
    if options.test:
        known, asked = split(model.data, options.test, options.seed)
        where = (
            f"On {count(len(asked), 'held-out point')}, after learning from the other "
            f"{len(known):,} of {model.source} (seed {options.seed})"
        )
    learned = fitting.fit_model(known, model.settings) if options.test else model
    score = _classification if known.classes else _regression
    said, values, scene = score(learned, asked, options)
    on = "held-out" if options.test else "training"
    values |= {"on": on, "points": len(asked), "training_points": len(known)}
    own = report.values(learned)
    values |= {key: own[key] for key in ("degree", "l2", "scale") if key in own}
    values["seed"] = options.seed
    if options.test:
        values |= {f"training_{key}": own[key] for key in ("rmse", "accuracy") if key in own}
        error = f", RMSE {number(own['rmse'])}" if "rmse" in own else ""
        said.append(f"On its training points: {report.finding(learned)}{error}.")
    else:
        said.append(f"Training scores are optimistic; {code('!eval test=0.3')} holds points out.")
    said += filter(None, [learned.fit.warning(learned)])
    return Result(
        f"{where}: {' '.join(said)}",
        short=f"{model.source}, {on} data: {said[0]}",
        scene=(replace(scene, title=f"{scene.title} on {on} data")),
        buttons=()
        if options.test
        else (Button("Hold out 30%", Call("eval", options={"test": 0.3})),),
        values=values | {"source": model.data.source},
    )


def split(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    groups = data.labels if data.classes else np.zeros(len(data), np.intp)
    out = metrics.held_out(groups, share, seed)
    if not out.any():
        raise UserError("There are too few points to hold any out: the model needs them all.")
    return outliers.without(data, out), outliers.without(data, ~out)


Scored = tuple[list[str], dict[str, Any], Scene]


def _regression(model: Model, asked: Dataset, options: EvalOptions) -> Scored:
    known, predicted = model.data, model.fit.predict(asked.x).answers
    r2 = metrics.r_squared(asked.y, predicted)
    rmse, guess = (float(np.mean((asked.y - p) ** 2)) ** 0.5 for p in (predicted, known.y.mean()))
    mae = float(np.abs(asked.y - predicted).mean())
    said = [
        f"R² {'undefined' if r2 is None else '= ' + report.r_squared(r2)}, RMSE {number(rmse)}, "
        f"mean absolute error {number(mae)}.",
        f"Always guessing the mean has RMSE {number(guess)}.",
    ]
    values = {"r2": r2, "rmse": rmse, "mse": rmse**2, "mae": mae, "baseline": guess}
    return said, values, replace(views.scene(replace(model, data=asked)), alt=said[0])


def _classification(model: Model, asked: Dataset, options: EvalOptions) -> Scored:
    classes, actual, prediction = asked.classes, asked.labels, model.fit.predict(asked.x)
    ranks = prediction.log_odds  # since probabilities near 1 all round to the same float
    positive, predicted = _positive(classes, options.positive), prediction.answers
    if options.threshold is not None and positive is not None:
        cut = np.log(options.threshold / (1 - options.threshold))
        predicted = np.where(ranks[:, positive] >= cut, positive, 1 - positive)
    counts = metrics.confusion(actual, predicted, len(classes))
    correct = int(counts.trace())
    commonest, baseline = metrics.baseline(model.data.labels, actual)
    curves = {
        which: metrics.roc(ranks[:, which], actual == which)
        for which in range(len(classes))
        if 0 < counts[which].sum() < len(asked)
    }
    each = {
        name: asdict(metrics.class_scores(counts, which))
        | {"auc": curves[which][2] if which in curves else None}
        for which, name in enumerate(classes)
    }
    result = report.tally(correct, len(asked))
    at = "" if options.threshold is None else f" at threshold {exact(options.threshold)}"
    said = [f"{result}{at}; always guessing {called(classes[commonest])} gets {percent(baseline)}."]
    if positive is None:
        # A class that is never predicted scores 0, or leaving it out would raise the average.
        met = [each[classes[which]] for which in np.flatnonzero((counts + counts.T).any(axis=0))]
        main = {key: _mean([it[key] or 0 for it in met]) for key in ("precision", "recall", "f1")}
        main["auc"] = _mean([area for _, _, area in curves.values()])
        said.append(f"Averaged over the classes: {_measures(main)}.")
        said += _by_class(classes, counts, each)
    else:
        main = each[classes[positive]]
        curves = {which: curve for which, curve in curves.items() if which == positive}
        said.append(f"For {called(classes[positive])}: {_measures(main)}.")
        said.append(_outcomes(counts, positive))
    values = main | {
        "classes": list(classes),
        "positive": None if positive is None else classes[positive],
        "threshold": options.threshold or (0.5 if len(classes) == 2 else None),
        "confusion": counts.tolist(),
        "correct": correct,
        "errors": len(asked) - correct,
        "accuracy": correct / len(asked),
        "baseline": baseline,
        "log_loss": float(prediction.log_losses(actual).mean()),
        "per_class": each,
    }
    panels: list[Panel | Matrix] = [Matrix(counts)]
    if curves:
        panels.append(_roc_panel(curves, counts, classes, main["auc"]))
    return said, values, Scene(result, panels, " ".join(said[:2]), classes)


def _positive(classes: tuple[str, ...], name: str) -> int | None:
    if not name:
        return 1 if len(classes) == 2 else None
    return index_of(classes, name)


def _mean(shares: list[float]) -> float | None:
    return sum(shares) / len(shares) if shares else None


def _measures(scores: dict[str, float | None]) -> str:
    names = {"precision": "precision", "recall": "recall", "f1": "F1", "auc": "ROC area"}
    return ", ".join(
        f"{names[key]} {'undefined' if value is None else number(value)}"
        for key, value in scores.items()
    )


def _outcomes(counts: Labels, positive: int) -> str:
    hits = int(counts[positive, positive])
    alarms, missed = int(counts[:, positive].sum()) - hits, int(counts[positive].sum()) - hits
    rest = int(counts.sum()) - hits - alarms - missed
    numbers = zip(
        (hits, alarms, missed, rest),
        ("true positive", "false positive", "false negative", "true negative"),
        strict=True,
    )
    return ", ".join(count(*pair) for pair in numbers) + "."


def _by_class(classes: tuple[str, ...], counts: Labels, each: dict[str, Any]) -> list[str]:
    said = []
    if len(classes) <= 5:
        shares = {
            called(name): "/".join(
                "-" if it[key] is None else number(it[key]) for key in list(it)[:3]
            )
            for name, it in each.items()
        }
        said.append(f"Precision/recall/F1: {', '.join(' '.join(it) for it in shares.items())}.")
    mistakes = counts - np.diag(counts.diagonal())
    if mistakes.any():
        was, taken = np.unravel_index(mistakes.argmax(), mistakes.shape)
        mistake = f"{called(classes[was])} taken for {called(classes[taken])}"
        said.append(f"Commonest mistake: {mistake} ({mistakes.max()}).")
    return said


def _roc_panel(
    curves: dict[int, tuple[Array, Array, float]],
    counts: Labels,
    classes: tuple[str, ...],
    area: float | None,
) -> Panel:
    layers: list[Layer] = [Curve([0, 1], [0, 1], "chance", "faint", dashed=True)]
    for which, (false, true, _) in curves.items():
        layers.append(Curve(false, true, classes[which] if len(curves) <= 6 else "", which))
    if len(curves) == 1:
        (which,) = curves
        hits, are = counts[which, which], counts[which].sum()
        false_rate = (counts[:, which].sum() - hits) / (counts.sum() - are)
        layers.append(Marks([false_rate], [hits / are], "dot", "this threshold"))
    x, y = (Axis(f"{it} positive rate", -0.05, 1.05, ticks=views.TICKS) for it in ("false", "true"))
    return Panel(x, y, layers, f"ROC area {number(area or 0)}")
