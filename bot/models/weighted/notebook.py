"""The cells of a notebook that repeat a fit of weights, and the words above them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from bot.ml import descent, terms
from bot.ml.descent import Descent
from bot.ml.scaling import Scaler, deviations
from bot.models import fitting, report
from bot.models.family import Section
from bot.models.model import Model
from bot.models.source import method
from bot.models.weighted import equation_of, family_of
from bot.models.weighted.problem import wanted

Method = tuple[str, list[Callable[..., Any]], list[str]]  # words, functions and the lines to run


def sections(model: Model) -> tuple[list[Section], list[str]]:
    options, classes = model.settings.options, len(model.data.classes)
    targets = "y[:, None]" if classes <= 2 else "1.0 * (y[:, None] == np.arange(len(classes)))"
    words, functions, lines = _solving(model) if options.solver == "exact" else _descending(model)
    words += " The first row of W is the bias." + " Each class has a column of W." * (classes > 2)
    lines = [f"A = expand(X, degree={options.degree})", f"Y = {targets}", *lines]
    cells = [
        method(terms.expand, *functions),
        (f"## The fit\n\n{words}", "\n".join(lines)),
        ("## The result", "\n".join(_scoring(model))),
    ]
    return cells, ["bias", "weights", *(["accuracy", "log_loss"] if classes else ["r2", "mse"])]


def gradient_descent(objective: descent.Objective, options: Any, run: Descent) -> Method:
    slope = descent.LOSSES[objective].slope
    lines = [
        f"lr, l2 = {run.lr}, {options.l2 or 0}",
        f"rows = islice(batches(len(A), {options.solver!r}, seed={options.seed}), {run.steps})",
        "W = np.zeros((A.shape[1], Y.shape[1]))",
        f"W = gradient_descent(A, Y, W, {slope.__name__}, lr, l2, rows)",
    ]
    return "Gradient descent.", [slope, descent.gradient_descent, descent.batches], lines


def _descending(model: Model) -> Method:
    family, options = family_of(model), model.settings.options
    run = family.fit(model.data, options).run  # for its rate and steps
    assert run is not None
    words, functions, lines = family.notebook_descent(options, run)
    lines = [*lines, "Z = A @ W"]
    if options.scale:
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
    fit, data, options = equation_of(model), model.data, model.settings.options
    solvers = family_of(model).solvers
    assert solvers is not None
    textbook, guarded = solvers
    words = "Maximum likelihood, by Newton's method." if data.classes else "Least squares."
    separated = any(fit.penalties)
    words += " Classes separate, so a light penalty keeps the weights finite." * separated
    standardised = options.scale or separated
    strengths = list(fit.penalties) if separated else [options.l2 or 0] * fit.outputs
    sizes = (
        "deviations(A) ** 2  # as on standardised terms" if standardised else "np.ones(len(A.T))"
    )
    each = f"np.column_stack([{textbook.__name__}(A, *each) for each in zip(Y.T, penalties)])"
    together = fit.outputs > 1 and not report.is_one_vs_all(model)
    lines = [
        f"sizes = {sizes}",
        "sizes[0] = 0  # the bias is not penalised",
        f"penalties = [l2 * np.diag(sizes) for l2 in {strengths}]",
        f"W = {textbook.__name__}(A, Y, penalties[0])" if together else f"W = {each}",
        "Z = A @ W",
    ]
    if fitting.is_cheap(data, model.settings):
        A, Y = terms.expand(data.x, fit.degree), wanted(data)
        free = np.append(0, deviations(A)[1:] ** 2 if standardised else np.ones(len(A.T) - 1))
        penalties = [l2 * np.diag(free) for l2 in strengths]
        with np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            problems = [(Y, penalties[0])] if together else zip(Y.T, penalties, strict=True)
            W = np.column_stack([textbook(A, *problem) for problem in problems])
            if np.allclose(W, fit.weights, 1e-7, 1e-10 * np.abs(fit.weights).max()):
                return words, [textbook, *[deviations] * standardised], lines
    words += " The textbook's form may lose digits on this data, so it whitens the terms first."
    targets = f"y.astype(int), {len(data.classes)}" if data.classes else "y"
    call = f"train(X, {targets}, degree={fit.degree}, l2={options.l2}, scale={options.scale})"
    return words, [guarded], [f"fit = {call}", "W, Z = fit.weights, fit.scores(X)"]


def _scoring(model: Model) -> list[str]:
    data, many = model.data, len(model.data.classes) > 2
    lines = ["bias, weights = " + ("W[0], W[1:].T" if many else "W[0, 0], W[1:, 0]")]
    if not data.classes:
        r2 = "1 - mse / y.var()" if np.ptp(data.y) else "None"
        return [*lines, "mse = np.mean((Z - Y) ** 2)", f"r2 = {r2}"]
    lines.append(f"accuracy = np.mean({'Z.argmax(axis=1)' if many else '(Z[:, 0] >= 0)'} == y)")
    if many and not report.is_one_vs_all(model):
        return [*lines, "log_loss = np.mean(np.logaddexp.reduce(Z, axis=1) - (Y * Z).sum(axis=1))"]
    return [*lines, "log_loss = np.mean(np.logaddexp(0, (1 - 2 * Y) * Z))  # -ln σ(±z)"]
