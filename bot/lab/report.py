"""A model in numbers and in words."""

from typing import Any

import numpy as np

from bot.chat import Attachment
from bot.data.model import Model
from bot.lab import formula, views
from bot.ml import metrics, terms
from bot.ml.fit import Fit, Kind
from bot.ml.functions import Array, log_sigmoid, log_softmax
from bot.ml.scaling import deviations
from bot.text import code, count, exact, listing, number, probability_from_logs


def values(model: Model) -> dict[str, Any]:
    fit, data = model.fit, model.data
    z = fit.scores(data.x)
    found: dict[str, Any] = {
        "model": fit.kind.value,
        "source": data.source,
        "points": len(data),
        "features": list(data.names),
    }
    if fit.kind is Kind.KMEANS:
        sizes = np.bincount(fit.winners(z), minlength=len(fit.centres)).tolist()
        inertia = float(-z.max(axis=1).sum())
        return found | {"centres": fit.centres.tolist(), "sizes": sizes, "inertia": inertia}
    found |= {
        "label": data.label,
        "degree": fit.degree,
        "l2": model.settings.l2,
        "terms": terms.names(data.names, fit.degree),
        **weight_values(fit.weights),
    }
    if model.settings.scale:
        found["scale"] = True
    if fit.kind is Kind.LINEAR:
        mse = float(((z[:, 0] - data.y) ** 2).mean())
        return found | {"r2": metrics.r_squared(data.y, z[:, 0]), "mse": mse, "rmse": mse**0.5}
    correct = int((fit.winners(z) == data.labels).sum())
    losses = fit.log_losses(z, data.labels)
    return found | {
        "classes": list(data.classes),
        "positive": data.classes[1] if len(data.classes) == 2 else None,
        "correct": correct,
        "errors": len(data) - correct,
        "accuracy": correct / len(data),
        "log_loss": float(losses.mean()),
        "log_losses": losses.tolist(),
        "separated": any(fit.penalties),
        "penalties": list(fit.penalties),
    }


def weight_values(W: Array) -> dict[str, Any]:
    """With one output `bias` is a number and `weights` a list; else each has one for each class."""
    rows = W[:, 0] if W.shape[1] == 1 else W
    return {"bias": rows[0].tolist(), "weights": rows[1:].T.tolist()}


def headline(model: Model, found: dict[str, Any]) -> str:
    """How well it does on its own data. `found` is its `values`."""
    finding = views.finding(model)
    if model.fit.kind is Kind.KMEANS:
        return f"{finding}, of {listing(f'{size:,}' for size in found['sizes'])} points"
    if model.fit.kind is Kind.LINEAR:
        exactly = found["r2"] is None or round(found["r2"], 15) == 1
        error = (
            0 if exactly and found["rmse"] <= 1e-13 * np.abs(model.data.y).max() else found["rmse"]
        )
        return f"{finding}, typical error (RMSE) {number(error)}"
    models = len(found["log_losses"])
    over = f" over its {models} one-vs-all models" if models > 1 else ""
    return f"{finding}, mean log loss {number(found['log_loss'])}{over}"


def written(model: Model) -> str:
    """Its formulas, as code spans."""
    text = ", ".join(map(code, formula.formulas(model)))
    return f"{text}, {code('P = e^z/Σe^z')}" if model.fit.kind is Kind.SOFTMAX else text


def in_full(model: Model) -> Attachment | None:
    """The formulas as a file, where a reply has no room for all of their terms."""
    fit = model.fit
    if fit.kind is Kind.KMEANS or len(fit.inner) - 1 <= formula.shown_terms(fit):
        return None
    return Attachment("formula.txt", "\n".join([*formula.formulas(model, whole=True), ""]).encode())


def scores(fit: Fit, z: Array) -> list[str]:
    """Each class's score for one point's raw scores, never rounded to a flat 0 or 1."""
    if fit.kind is Kind.SOFTMAX:
        logs = log_softmax(z[None, :])[0]
        rests = np.array([np.logaddexp.reduce(np.delete(logs, c)) for c in range(len(z))])
    else:
        z = np.append(-z, z) if len(z) == 1 else z
        logs, rests = log_sigmoid(z), log_sigmoid(-z)
    return list(map(probability_from_logs, logs.tolist(), rests.tolist()))


def remarks(model: Model) -> list[str]:
    """What a learner should know about this fit."""
    return [text for text in (_penalty(model), idle_penalty(model), *_odd_columns(model)) if text]


def _penalty(model: Model) -> str:
    fit, data = model.fit, model.data
    how = model.settings
    if how.l2:
        return f"Penalty λ = {exact(how.l2)}{', on the standardised terms' * how.scale}."
    if not any(fit.penalties):
        if how.scale and how.solver == "exact":
            return f"Without {code('l2=')}, scaling does not change this fit."
        return "Descent ran on standardised terms; the formula is in your units." * how.scale
    used = {name: p for name, p in zip(data.classes[::-1], fit.penalties[::-1], strict=False) if p}
    strengths = listing(dict.fromkeys(number(p) for p in reversed(used.values())), most=3)
    if len(fit.penalties) > 1 and fit.kind is not Kind.SOFTMAX:
        verb = "separates" if len(used) == 1 else "each separate"
        who = f"{listing(reversed(used), most=4)} {verb} from the rest"
    elif (fit.winners(fit.scores(data.x)) == data.labels).all():
        who = "The classes separate"
    else:
        who = "The classes partly separate"
    return f"{who}, so a light penalty (λ = {strengths}, standardised) keeps the weights finite."


def idle_penalty(model: Model) -> str:
    """A warning where large terms need such tiny weights that a typed penalty hardly feels them.

    The measure is the cost of a model with no weights. The fit pays under 1% of that as penalty.
    On standardised terms the same fit would pay over 1%, and over 1,000 times as much as now.
    """
    fit, data, how = model.fit, model.data, model.settings
    if not how.l2 or how.scale or fit.astray or fit.kind is Kind.KMEANS:
        return ""
    if data.classes:
        shares = np.array(data.sizes) / len(data)
        unfitted = -len(data) * shares @ np.log(shares, where=shares > 0, out=np.zeros_like(shares))
    else:
        unfitted = len(data) * data.y.var() / 2
    weights = fit.weights[1:]
    spread = deviations(terms.expand(data.x, fit.degree)[:, 1:])[:, None]
    paid, standardised = (how.l2 / 2 * (w**2).sum() for w in (weights, weights * spread))
    if not (paid < unfitted / 100 and standardised > max(unfitted / 100, 1000 * paid)):
        return ""
    return (
        f"Here {code(f'l2={exact(how.l2)}')} does almost nothing: the terms are so large that tiny "
        f"weights are enough. Add {code('scale=yes')} to put the penalty on standardised terms."
    )


def _odd_columns(model: Model) -> list[str]:
    data, fit = model.data, model.fit
    said = []
    constant = (data.x == data.x[0]).all(axis=0)
    if names := [name for name, same in zip(data.names, constant, strict=True) if same]:
        verb = "never changes, so it tells" if len(names) == 1 else "never change, so they tell"
        said.append(f"{listing(names, most=4)} {verb} me nothing.")
    if len(data) > len(data.names) > 1 and (twins := _twins(data.x, ~constant)):
        pair = listing(data.names[column] for column in twins)
        said.append(f"{pair} carry the same information, so their weights can't be told apart.")
    if terms.count(int((~constant).sum()), fit.degree) >= len(data):
        said.append(
            f"{count(len(fit.inner), 'weight')} for {count(len(data), 'point')} can fit almost "
            "anything, so don't trust it on new points."
        )
    return said


def _twins(x: Array, varying: Any) -> list[int]:
    """The first two columns of which one is the other, perhaps in other units."""
    columns = varying.nonzero()[0]
    centred = x.take(columns, axis=1)
    centred -= centred.sum(axis=0) / len(x)
    overlap = centred.T.dot(centred)
    lengths = np.sqrt(overlap.diagonal())
    alike = np.abs(overlap) > (1 - 1e-13) * lengths * lengths[:, None]
    pairs = zip(*(columns[each].tolist() for each in alike.nonzero()), strict=True)
    return next(([one, other] for one, other in pairs if one < other), [])
