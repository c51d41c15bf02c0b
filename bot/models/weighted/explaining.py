"""One prediction, term by term."""

import math

import numpy as np

from bot.ml import terms
from bot.ml.functions import Array
from bot.models import report
from bot.models.family import Explanation
from bot.models.model import Model
from bot.models.predicting import TIE
from bot.models.weighted import equation_of, family_of
from bot.models.weighted.formula import weight_values
from bot.models.wording import bracketed
from bot.plots import Bars
from bot.text import code, listing, number

_MOST_TERMS = 6  # the smaller ones are added up


def _worked_sum(
    names: list[str], weights: Array, inputs: Array, total: float
) -> tuple[list[str], list[float], str]:
    """The names and sizes of its parts, and the sum with enough digits for a calculator."""
    products = weights[1:] * inputs
    most = len(names) if len(names) <= _MOST_TERMS + 1 else _MOST_TERMS
    kept = np.sort(np.argsort(-np.abs(products), kind="stable")[:most])
    more = [f"{len(names) - most} more terms"] * (len(names) > most)
    sizes = [weights[0], *products[kept], *[np.delete(products, kept).sum()] * len(more)]
    for digits in range(4, 16):
        factors = [
            (number(weights[n + 1], digits), number(inputs[n], max(digits, 6))) for n in kept
        ]
        parts = [number(size, digits) for size in sizes]
        unmultiplied = sum(map(float, [parts[0], *parts[most + 1 :]]))
        sums = sum(float(w) * float(x) for w, x in factors) + unmultiplied, sum(map(float, parts))
        is_rounding = abs(total) < 1e-12 * max(map(abs, sizes))
        if is_rounding or all(math.isclose(each, total, rel_tol=2e-3) for each in sums):
            break
    steps = [parts[0], *(f"{w}×{bracketed(x)}" for w, x in factors), *more], parts, [number(total)]
    written = " = ".join(" + ".join(step).replace("+ -", "- ") for step in steps)
    return ["bias", *(names[n] for n in kept), *more], [*map(float, sizes)], written


def explain(model: Model, point: Array) -> Explanation:
    fit, data = equation_of(model), model.data
    z, weights = fit.scores(point[None, :])[0], fit.weights
    inputs = terms.expand(point[None, :], fit.degree)[0, 1:]
    names = terms.names(data.names, fit.degree)
    output = int(z.argmax())
    labels, parts, written = _worked_sum(names, weights[:, output], inputs, float(z[output]))
    products = weights[1:] * inputs[:, None]
    values = {
        "terms": names,
        "inputs": inputs.tolist(),
        **weight_values(weights),
        "contributions": (products[:, 0] if len(z) == 1 else products.T).tolist(),
    }
    order = f"The terms are {listing(labels)}."
    if model.settings.options.scale:
        order += " These weights are in your own units, with the scaling worked in."
    if not data.classes:
        name = data.label or "y"
        bars = Bars(labels, parts, f"What each term adds to {name}")
        return Explanation(code(f"{name} = {written}"), order, bars, values)

    scores = report.chances(fit.prediction(z[None, :]).log_odds[0])
    if len(z) == 1:
        side = "exactly" if abs(z[0]) <= TIE else "above" if z[0] > 0 else "below"
        chance = code(f"P({data.classes[1]}) = {through_sigmoid(z[0])} = {scores[1]}")
        title = f"Terms of z: left for {data.classes[0]}, right for {data.classes[1]}"
        bars = Bars(labels, parts, title, [int(part >= 0) for part in parts])
        working = f"{code('z = ' + written)}, and {chance}, {side} 0.5"
        return Explanation(working, order, bars, values)

    name = data.classes[output]
    rule = family_of(model).chance(z[output])
    chance = code(f"P({name}) = {rule} = {scores[output]}")
    rivals = [c for c in np.argsort(-z).tolist() if c != output]
    others = listing(
        (f"{data.classes[c]} {scores[c]} (z = {number(z[c])})" for c in rivals), most=4
    )
    bars = Bars(labels, parts, f"What each term adds to z({name})")
    working = f"{code(f'z({name}) = {written}')}, and {chance}"
    return Explanation(working, f"No other class scores higher: {others}. {order}", bars, values)


def through_sigmoid(z: float) -> str:
    return f"σ({number(z)}) = 1/(1 + e^{number(-z)})"
