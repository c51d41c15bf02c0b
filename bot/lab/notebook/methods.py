"""The cells of a notebook that repeat the fit, and the words above them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from bot.data.model import Model
from bot.lab import fitting
from bot.lab.notebook.source import source
from bot.ml import descent, kmeans, linear, logistic, neuron, softmax, terms
from bot.ml.fit import Kind
from bot.ml.scaling import Scaler, deviations

Section = tuple[str, str]  # Markdown, and the code that follows it
Method = tuple[str, list[Callable[..., Any]], list[str]]  # words, functions and the lines to run

_SOLVERS: dict[Kind, tuple[str, Callable[..., Any], Callable[..., Any]]] = {
    Kind.LINEAR: ("Least squares.", linear.least_squares, linear.train),
    Kind.LOGISTIC: (
        "Maximum likelihood, by Newton's method.",
        logistic.logistic_regression,
        logistic.train,
    ),
    Kind.SOFTMAX: (
        "Maximum likelihood, by Newton's method.",
        softmax.softmax_regression,
        softmax.train,
    ),
}


def sections(model: Model) -> list[Section]:
    words, functions, lines = (_clustering if model.fit.kind is Kind.KMEANS else _fitting)(model)
    return [
        ("## The method\n\nThis is the code that the bot itself runs.", source(*functions)),
        (f"## The fit\n\n{words}", "\n".join(lines)),
    ]


def _clustering(model: Model) -> Method:
    k = len(model.fit.centres)
    most = kmeans.most_moves(model.data.x, k)
    lines = [f"centres = k_means(X, k={k}, seed={model.settings.seed}, most={most}).centres"]
    words = "It tries several k-means++ starts, and goes on from the best."
    return words, [kmeans.k_means], lines


def _fitting(model: Model) -> Method:
    classes = len(model.data.classes)
    targets = "y[:, None]" if classes <= 2 else "1.0 * (y[:, None] == np.arange(len(classes)))"
    descends = model.fit.kind is Kind.NEURON or model.settings.solver != "exact"
    words, functions, lines = _descending(model) if descends else _solving(model)
    words += " The first row of W is the bias." + " Each class has a column of W." * (classes > 2)
    start = [f"A = expand(X, degree={model.fit.degree})", f"Y = {targets}"]
    return words, [terms.expand, *functions], start + lines


def _descending(model: Model) -> Method:
    how = model.settings
    _, run = fitting.fit_with_history(model.fit.kind, model.data, how)  # for its rate and steps
    assert run is not None
    functions: list[Callable[..., Any]]
    if model.fit.kind is Kind.NEURON:
        words = "The neuron learns from one random point at a time."
        functions = [neuron.learn, neuron.first_weights, descent.picks]
        lines = [
            f"start = first_weights(X.shape[1], seed={how.seed})[:, 0].tolist()",
            f"points = islice(picks(len(A), seed={how.seed}), {run.steps})",
            f"W = np.array(learn(A, y, start, {run.lr}, points))[:, None]",
        ]
    else:
        slope = descent.LOSSES[model.fit.kind.value].slope  # type: ignore[index]
        words, functions = "Gradient descent.", [slope, descent.gradient_descent, descent.batches]
        lines = [
            "start = np.zeros((A.shape[1], Y.shape[1]))",
            f"rows = islice(batches(len(A), {how.solver!r}, seed={how.seed}), {run.steps})",
            f"W = gradient_descent(A, Y, start, {slope.__name__}, {run.lr}, {how.l2 or 0}, rows)",
        ]
    lines = [*lines, "Z = A @ W"]
    if how.scale:
        words += " It works on standardised terms."
        functions.append(Scaler)
        lines = [
            "scaler = Scaler.of(A[:, 1:])",
            "A[:, 1:] = scaler.transform(A[:, 1:])",
            *lines,
            "W = scaler.raw_weights(W)",
        ]
    return words, functions, ["from itertools import islice\n", *lines]


def _solving(model: Model) -> Method:
    """The textbook's method where that reaches the bot's weights, and else the guarded one."""
    fit, data, how = model.fit, model.data, model.settings
    words, textbook, guarded = _SOLVERS[fit.kind]
    standardised = how.scale or any(fit.penalties)
    strengths = list(fit.penalties) if any(fit.penalties) else [how.l2 or 0] * fit.inner.shape[1]
    if any(fit.penalties):
        words += " Classes separate, so a light penalty keeps the weights finite."
    if not _textbook_will_do(model, strengths, standardised):
        words += " On this data the textbook's form would lose digits, so it whitens the terms."
        targets = f"y.astype(int), {len(data.classes)}" if data.classes else "y"
        call = f"train(X, {targets}, degree={how.degree}, l2={how.l2}, scale={how.scale})"
        return words, [guarded], [f"fit = {call}", "W, Z = fit.weights, fit.scores(X)"]
    sizes = (
        "deviations(A) ** 2  # as on standardised terms" if standardised else "np.ones(A.shape[1])"
    )
    call = f"np.column_stack([{textbook.__name__}(A, *each) for each in zip(Y.T, penalties)])"
    lines = [
        f"sizes = {sizes}",
        "sizes[0] = 0  # the bias is not penalised",
        f"penalties = [l2 * np.diag(sizes) for l2 in {strengths}]",
        f"W = {textbook.__name__}(A, Y, penalties[0])"
        if fit.kind is Kind.SOFTMAX
        else f"W = {call}",
        "Z = A @ W",
    ]
    return words, [textbook, *[deviations] * standardised], lines


def _textbook_will_do(model: Model, strengths: list[float], standardised: bool) -> bool:
    """Found by running it."""
    fit, data = model.fit, model.data
    if fitting.seconds(fit.kind, data, model.settings) > 2:
        return False
    A, Y, textbook = terms.expand(data.x, fit.degree), fitting.wanted(data), _SOLVERS[fit.kind][1]
    sizes = np.append(0, deviations(A)[1:] ** 2 if standardised else np.ones(A.shape[1] - 1))
    penalties = [l2 * np.diag(sizes) for l2 in strengths]
    with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
        if fit.kind is Kind.SOFTMAX:
            W = textbook(A, Y, penalties[0])
        else:
            W = np.column_stack([textbook(A, *each) for each in zip(Y.T, penalties, strict=True)])
        return np.allclose(W, fit.weights, 1e-7, 1e-10 * np.abs(fit.weights).max())
    return False
