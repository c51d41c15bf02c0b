"""The cell of a notebook that repeats the fit, and the words above it."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from bot.data.model import Model
from bot.lab import fitting
from bot.lab.notebook import recipes
from bot.ml import kmeans, neuron, terms
from bot.ml.fit import Kind
from bot.ml.scaling import deviations
from bot.text import count

_SOLVERS: dict[Kind, tuple[str, list[Callable[..., Any]], str]] = {
    Kind.LINEAR: ("Least squares.", [recipes.least_squares], "W = least_squares(A, Y, R[0])"),
    Kind.LOGISTIC: (
        "Maximum likelihood, by Newton's method.",
        [recipes.newton, recipes.fit_logistic],
        "W = np.column_stack([fit_logistic(A, target, r) for target, r in zip(Y.T, R)])",
    ),
    Kind.SOFTMAX: (
        "Maximum likelihood, by Newton's method.",
        [recipes.newton, recipes.fit_softmax],
        "W = fit_softmax(A, Y, R[0])",
    ),
}
_TEXTBOOK: dict[Kind, Callable[..., Any]] = {
    Kind.LINEAR: recipes.normal_equations,
    Kind.LOGISTIC: recipes.logistic_regression,
    Kind.SOFTMAX: recipes.softmax_regression,
}
_WITH_ONES = "A = np.column_stack([np.ones(len(X)), X])  # the bias is the weight of the ones"
_SCORES = "Z = A @ W"
_STANDARDISE = [
    "mean, spread = A.mean(axis=0), np.where(np.ptp(A, axis=0) > 0, A.std(axis=0), 1)",
    "A[:, 1:] = ((A - mean) / spread)[:, 1:]",
]
_UNSCALE = ["W = W / spread[:, None]  # back to your own units", "W[0] -= mean[1:] @ W[1:]"]

Section = tuple[str, str]  # Markdown, and the code that follows it
Method = tuple[str, list[Callable[..., Any]], list[str]]  # words, recipes and lines


def section(model: Model) -> Section:
    return _clustering(model) if model.fit.kind is Kind.KMEANS else _fitting(model)


def _code(functions: list[Callable[..., Any]], *lines: str) -> str:
    """Some recipes, without their annotations, and then the lines that use them."""
    sources = (
        re.sub(r"(:| ->) (Array|Any|int|float)\b", "", inspect.getsource(f)) for f in functions
    )
    imports = ["from itertools import combinations_with_replacement\n"] * (
        recipes.expand in functions
    )
    return "\n\n".join([*imports, *sources, "\n".join(filter(None, lines))])


def _clustering(model: Model) -> Section:
    moves = kmeans.cluster(model.data.x, len(model.fit.centres), model.settings.seed).moves
    # A point midway between two centres goes to either, by rounding. Then start after that move.
    for skipped in (0, 1, len(moves) - 1):
        rest = moves[skipped:]
        if np.allclose(recipes.kmeans(model.data.x, rest[0], len(rest) - 1), rest[-1], 1e-9, 0):
            break
    later = f" These are its centres after {count(skipped, 'move')}." if skipped else ""
    return (
        f"## The fit\n\nThe bot tried several k-means++ starts, and this one did best.{later}",
        _code(
            [recipes.distances, recipes.kmeans],
            f"start = np.array({rest[0].tolist()})",
            f"centres = kmeans(X, start, moves={len(rest) - 1})",
        ),
    )


def _fitting(model: Model) -> Section:
    kind, classes = model.fit.kind, len(model.data.classes)
    link = {Kind.LINEAR: [], Kind.SOFTMAX: [recipes.softmax]}.get(kind, [recipes.sigmoid])
    targets = "y[:, None]" if classes <= 2 else "1.0 * (y[:, None] == np.arange(len(classes)))"
    if kind is Kind.NEURON or model.settings.solver != "exact":
        words, used, lines = _descending(model, link[0].__name__ if link else "lambda z: z")
        if model.settings.scale:
            words = words.replace("the features as typed", "the standardised terms")
            lines = [*_STANDARDISE, *lines, *_UNSCALE]
    else:
        words, used, lines = _solving(model)
    expands = model.fit.degree > 1 or any("expand(" in line for line in lines)
    each = " Each class has a column of W." if classes > 2 else ""
    return (
        f"## The fit\n\n{words} The first row of W is the bias.{each}",
        _code(
            [*[recipes.expand] * expands, *link, *used],
            f"A = expand(X, degree={model.fit.degree})" if expands else _WITH_ONES,
            f"Y = {targets}",
            *lines,
        ),
    )


def _descending(model: Model, predict: str) -> Method:
    how = model.settings
    _, run = fitting.fit_with_history(model.fit.kind, model.data, how)  # for its rate and steps
    assert run is not None
    picks = f"np.random.default_rng({how.seed}).integers(len(A), size={run.steps})"
    if model.fit.kind is Kind.NEURON:
        start = neuron.first_weights(len(model.fit.inner) - 1, how.seed)[:, 0]
        lines = [f"start = np.array({start.tolist()})  # drawn from ±0.1", f"picks = {picks}"]
        lines.append(f"W = train_neuron(A, y, start, lr={run.lr}, picks=picks)[:, None]")
        return (
            "The neuron learns from one random point at a time.",
            [recipes.train_neuron],
            [*lines, _SCORES],
        )
    batches = f"[slice(None)] * {run.steps}  # all rows, at each step"
    lines = [
        f"batches = {picks}[:, None]  # one row each"
        if how.solver == "sgd"
        else f"batches = {batches}",
        f"W = descend(A, Y, {predict}, lr={run.lr}, l2={how.l2 or 0}, batches=batches)",
    ]
    words = "Gradient descent, on the features as typed."
    if run.overshoots:
        words += " This rate is too high, so the tiniest rounding can change where it ends."
    return words, [recipes.descend], [*lines, _SCORES]


def _solving(model: Model) -> Method:
    fit, l2 = model.fit, model.settings.l2 or 0.0
    if any(fit.penalties):
        words = (
            "Classes separate, so a light penalty on the standardised weights keeps them finite."
        )
        lines = [f"penalties = np.outer({list(fit.penalties)}, A.var(axis=0))"]
    elif l2 and model.settings.scale:
        words = "The penalty is λ on each standardised weight, so λ·variance on each weight."
        lines = [f"penalties = np.outer([{l2}] * Y.shape[1], A.var(axis=0))"]
        lines.append(f"penalties[:, 1:][:, np.ptp(A[:, 1:], axis=0) == 0] = {l2}  # constants")
    elif l2:
        words = "The penalty is λ, the same on each weight."
        lines = [f"penalties = np.full((Y.shape[1], A.shape[1]), {l2})"]
        lines.append("penalties[:, 0] = 0  # the bias is free")
    else:
        words, lines = "", ["penalties = np.zeros((Y.shape[1], A.shape[1]))  # none"]
    method, used, line = _SOLVERS[fit.kind]
    if _textbook_will_do(model):
        name = _TEXTBOOK[fit.kind].__name__
        call = f"{name}(A, Y, penalties[0])"
        if fit.kind is Kind.LOGISTIC and len(model.data.classes) > 2:
            call = f"np.column_stack([{name}(A, *each) for each in zip(Y.T, penalties)])"
        elif fit.kind is Kind.LOGISTIC:
            call = f"{name}(A, y, penalties[0])[:, None]"
        return f"{method} {words}".strip(), [_TEXTBOOK[fit.kind]], [*lines, f"W = {call}", _SCORES]
    lines.append("R = [np.diag(np.sqrt(p)) for p in penalties]  # so that ‖R w‖² = Σ penalty·w²")
    centred = _is_tangled(model)
    if centred:
        words += (
            " As typed, some terms are too alike to tell apart, so it works on centred features."
        )
        back = terms.multiply_out(fit.shift, fit.scale, fit.degree)
        lines += [
            f"A = expand((X - {fit.shift.tolist()}) / {fit.scale.tolist()}, degree={fit.degree})",
            f"back = np.array({back.tolist()})  # multiplies those brackets out",
            "R = [r @ back for r in R]",
        ]
    lines += [line, "Z, W = A @ W, back @ W" if centred else _SCORES]
    return f"{method} {words}".strip(), [recipes.untangle, *used], lines


def _textbook_will_do(model: Model) -> bool:
    """Whether the short code reaches the bot's weights, found by running it."""
    fit, data = model.fit, model.data
    if _is_tangled(model) or fitting.seconds(fit.kind, data, model.settings) > 2:
        return False
    A, Y, recipe = terms.expand(data.x, fit.degree), fitting.wanted(data), _TEXTBOOK[fit.kind]
    penalties = np.full((Y.shape[1], A.shape[1]), model.settings.l2 or 0.0)
    if any(fit.penalties):
        penalties = np.outer(fit.penalties, A.var(axis=0))
    elif model.settings.scale:
        penalties *= deviations(A) ** 2
    penalties[:, 0] = 0
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        if fit.kind is Kind.LOGISTIC:
            W = np.column_stack([recipe(A, *each) for each in zip(Y.T, penalties, strict=True)])
        else:
            W = recipe(A, Y, penalties[0])
        return np.allclose(W, fit.weights, 1e-7, 1e-10 * np.abs(fit.weights).max())
    return False


def _is_tangled(model: Model) -> bool:
    """Whether some terms are all but mixtures of others, as a constant or the year cubed is."""
    typed = terms.expand(model.data.x, model.fit.degree)
    sizes = np.linalg.norm(typed, axis=0)
    return len(typed) < len(sizes) or not sizes.all() or bool(np.linalg.cond(typed / sizes) > 1e6)
