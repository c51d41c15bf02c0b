"""One prediction, term by term."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.ml import terms
from bot.ml.functions import Array
from bot.models import report
from bot.models.family import Explanation
from bot.models.model import Model
from bot.models.predicting import TIE
from bot.models.weighted import equation_of, family_of
from bot.models.wording import bracketed
from bot.plots import Bars
from bot.text import code, listing, number

_MOST_TERMS = 6  # the smaller ones are added up


@dataclass(frozen=True, slots=True)
class _Sum:
    """A bias and some products, as far as a reply has room for them."""

    names: list[str]
    weights: list[float]
    inputs: list[float]
    bias: float
    others: int  # the number of terms that are left out
    rest: float  # and their sum
    total: float

    @property
    def parts(self) -> list[float]:
        products = [w * x for w, x in zip(self.weights, self.inputs, strict=True)]
        return [self.bias, *products, *([self.rest] if self.others else [])]

    @property
    def labels(self) -> list[str]:
        return ["bias", *self.names, *([f"{self.others} more terms"] if self.others else [])]

    def written(self) -> str:
        """With enough digits that a calculator gives the total too."""
        for digits in range(4, 16):
            pairs = zip(self.weights, self.inputs, strict=True)
            factors = [(number(w, digits), number(x, max(digits, 6))) for w, x in pairs]
            parts = [number(part, digits) for part in self.parts]
            products = [float(w) * float(x) for w, x in factors]
            multiplied = sum(products) + float(parts[0]) + (float(parts[-1]) if self.others else 0)
            sums = multiplied, sum(map(float, parts))
            if all(math.isclose(each, self.total, rel_tol=2e-3) for each in sums):
                break
            if abs(self.total) < 1e-12 * max(map(abs, self.parts)):
                break
        shown = [f"{w}×{bracketed(x)}" for w, x in factors]
        rest = [f"{self.others} more terms"] if self.others else []
        return f"{_added([parts[0], *shown, *rest])} = {_added(parts)} = {number(self.total)}"


def _added(parts: Sequence[str]) -> str:
    return " + ".join(parts).replace("+ -", "- ")


def _sum(names: Sequence[str], weights: Array, inputs: Array, total: float) -> _Sum:
    products = weights[1:] * inputs
    most = len(names) if len(names) <= _MOST_TERMS + 1 else _MOST_TERMS
    kept = np.sort(np.argsort(-np.abs(products), kind="stable")[:most])
    return _Sum(
        [names[n] for n in kept.tolist()],
        weights[1:][kept].tolist(),
        inputs[kept].tolist(),
        float(weights[0]),
        len(names) - most,
        float(np.delete(products, kept).sum()),
        total,
    )


def explain(model: Model, point: Array) -> Explanation:
    fit, data = equation_of(model), model.data
    z, weights = fit.scores(point[None, :])[0], fit.weights
    inputs, names = (
        terms.expand(point[None, :], fit.degree)[0, 1:],
        terms.names(data.names, fit.degree),
    )
    output = int(z.argmax())
    added = _sum(names, weights[:, output], inputs, float(z[output]))
    products = weights[1:] * inputs[:, None]
    values = {
        "terms": names,
        "inputs": inputs.tolist(),
        "bias": weights[0].squeeze().tolist(),
        "weights": (weights[1:, 0] if len(z) == 1 else weights[1:].T).tolist(),
        "contributions": (products[:, 0] if len(z) == 1 else products.T).tolist(),
    }
    order = f"The terms are {listing(added.labels)}."
    if model.settings.options.scale:
        order += " These weights are in your own units, with the scaling worked in."
    if not data.classes:
        name = data.label or "y"
        bars = Bars(added.labels, added.parts, f"What each term adds to {name}")
        return Explanation(code(f"{name} = {added.written()}"), order, bars, values)

    scores = report.chances(fit.prediction(z[None, :]).log_odds[0])
    if len(z) == 1:
        side = "exactly" if abs(z[0]) <= TIE else "above" if z[0] > 0 else "below"
        chance = code(f"P({data.classes[1]}) = {through_sigmoid(z[0])} = {scores[1]}")
        bars = Bars(
            added.labels,
            added.parts,
            f"Terms of z: left for {data.classes[0]}, right for {data.classes[1]}",
            [int(part >= 0) for part in added.parts],
        )
        working = f"{code('z = ' + added.written())}, and {chance}, {side} 0.5"
        return Explanation(working, order, bars, values)

    name = data.classes[output]
    rule = family_of(model).chance(z[output])
    chance = code(f"P({name}) = {rule} = {scores[output]}")
    rivals = [c for c in np.argsort(-z).tolist() if c != output]
    others = listing(
        (f"{data.classes[c]} {scores[c]} (z = {number(z[c])})" for c in rivals), most=4
    )
    bars = Bars(added.labels, added.parts, f"What each term adds to z({name})")
    working = f"{code(f'z({name}) = {added.written()}')}, and {chance}"
    return Explanation(working, f"No other class scores higher: {others}. {order}", bars, values)


def through_sigmoid(z: float) -> str:
    return f"σ({number(z)}) = 1/(1 + e^{number(-z)})"
