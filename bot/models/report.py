"""How well any model does on its own data, in numbers and in words."""

import numpy as np

from bot.datasets import Task
from bot.ml import metrics
from bot.ml.functions import Array, log_sigmoid
from bot.models.family import Values
from bot.models.model import Model
from bot.text import code, count, listing, number, percent, probability_from_logs


def values(model: Model) -> Values:
    data, predicted = model.data, model.fit.predict(model.data.x)
    values: Values = {
        "model": model.family.name,
        "source": data.source,
        "points": len(data),
        "features": list(data.names),
    }
    if data.task is Task.CLUSTER:
        sizes = np.bincount(predicted.answers, minlength=predicted.scores.shape[1])
        values["sizes"] = sizes.tolist()
        values["inertia"] = float(-predicted.scores.max(axis=1).sum())
    elif data.task is Task.REGRESS:
        mse = float(((predicted.answers - data.y) ** 2).mean())
        r2 = metrics.r_squared(data.y, predicted.answers)
        values |= {"label": data.label, "r2": r2, "mse": mse, "rmse": mse**0.5}
    else:
        correct = int((predicted.answers == data.labels).sum())
        losses = predicted.log_losses(data.labels)
        values |= {
            "label": data.label,
            "classes": list(data.classes),
            "positive": data.classes[1] if len(data.classes) == 2 else None,
            "correct": correct,
            "errors": len(data) - correct,
            "accuracy": correct / len(data),
            "log_loss": float(losses.mean()),
            "log_losses": losses.tolist(),
        }
    return values | model.fit.values(model)


def finding(model: Model) -> str:
    """In a few words."""
    data = model.data
    if data.task is Task.CLUSTER:
        return count(len(class_names(model)), "cluster")
    answers = model.fit.predict(data.x).answers
    if data.task is Task.REGRESS:
        r2 = metrics.r_squared(data.y, answers)
        return "R² undefined (all targets alike)" if r2 is None else f"R² = {r_squared(r2)}"
    return tally(int((answers == data.labels).sum()), len(data))


def headline(model: Model, values: Values) -> str:
    """The finding and a second measure, from the model's `values`."""
    first, data = finding(model), model.data
    if data.task is Task.CLUSTER:
        return f"{first}, of {listing(f'{size:,}' for size in values['sizes'])} points"
    if data.task is Task.REGRESS:
        exactly = values["r2"] is None or round(values["r2"], 15) == 1
        error = 0 if exactly and values["rmse"] <= 1e-13 * np.abs(data.y).max() else values["rmse"]
        return f"{first}, typical error (RMSE) {number(error)}"
    models = len(values["log_losses"])
    over = f" over its {models} one-vs-all models" if models > 1 else ""
    return f"{first}, mean log loss {number(values['log_loss'])}{over}"


def written(model: Model) -> str:
    """Its formulas or rules, as code spans."""
    return ", ".join(map(code, model.fit.written(model)))


def is_one_vs_all(model: Model) -> bool:
    return model.fit.predict(model.data.x[:1]).one_vs_all


def class_names(model: Model) -> tuple[str, ...]:
    """Its classes, or its clusters' numbers."""
    if model.data.task is not Task.CLUSTER:
        return model.data.classes
    scores = model.fit.predict(model.data.x[:1]).scores
    return tuple(f"#{n + 1}" for n in range(scores.shape[1]))


def chances(log_odds: Array) -> list[str]:
    """Each class's probability for one point, never rounded to a flat 0 or 1."""
    return [
        probability_from_logs(*log_sigmoid(np.array([odds, -odds])).tolist())
        if np.isfinite(odds)
        else str(int(odds > 0))
        for odds in log_odds
    ]


def tally(right: int, points: int) -> str:
    return f"{right:,} of {points:,} right ({percent(right / points)})"


def r_squared(value: float) -> str:
    """With the digits that tell a close fit from a perfect one."""
    value = round(value, 12)
    return next(
        text for digits in (4, 6, 9, 12) if (text := number(value, digits)) != "1" or value == 1
    )
