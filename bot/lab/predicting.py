"""The job behind `!predict`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bot.chat import Attachment, Button, Reply
from bot.data import Dataset
from bot.data.model import Model
from bot.data.query_file import Query
from bot.errors import UserError
from bot.lab import report, views
from bot.lab.formula import called
from bot.ml.fit import Kind
from bot.ml.functions import Array
from bot.plots import Scene
from bot.text import code, count, exact, listing, number, plain

_TIE = 1e-9  # raw scores this close differ only by rounding
_SPELLED_OUT = 4  # points that get their full scores in the text
_LISTED = 12


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: str  # "(4.5, 1) is red"
    detail: str
    values: dict[str, Any]

    @property
    def text(self) -> str:
        return f"{self.verdict}: {self.detail}" if self.detail else self.verdict


def predict(model: Model, query: Query) -> Reply:
    points = query.points
    answers = [answer(model, point) for point in points]
    low, high = model.data.x.min(axis=0), model.data.x.max(axis=0)
    warnings = [_far_outside(model.data.names, low, high, point) for point in points]
    each = [
        it.values | {"far": bool(warning)} for it, warning in zip(answers, warnings, strict=True)
    ]
    first = each[0]
    for row, why in query.unanswered.items():
        answers.insert(row, Answer("no answer", why, {}))
        each.insert(row, {"point": None, "unanswered": why})
    said = [it.text if len(answers) <= _SPELLED_OUT else it.verdict for it in answers[:_LISTED]]
    text = "; ".join(said)
    file = None
    if len(answers) > _LISTED:
        text += f"; and {len(answers) - _LISTED:,} more"
        whole = "".join(f"{plain(it.text)}\n" for it in answers)
        file = Attachment("predictions.txt", whole.encode())
    text += "."
    if far := [warning for warning in warnings if warning]:
        which = (
            "That is" if len(points) == 1 else f"Of these, {len(far)} lie{'s' * (len(far) == 1)}"
        )
        text += f" {which} far outside the data ({far[0]}), so treat it as a guess."
    if query.unanswered and len(answers) > _SPELLED_OUT:
        reasons = listing(query.unanswered.values(), most=3)
        text += f" I could not answer {count(len(query.unanswered), 'row')}: {reasons}."
    text = " ".join([text, *query.remarks])
    return Reply(
        f"{text} Fitted on {model.points()}.",
        short=f"{text.rstrip('.')} ({model.source}).",
        scene=(scene(model, points)),
        file=file,
        buttons=(Button("Explain", "explain"), Button("Another…", "predict", asks="A point")),
        values=first | {"predictions": each, "source": model.data.source},
    )


def scene(model: Model, points: Array) -> Scene:
    title = answer(model, points[0]).verdict if len(points) == 1 else f"{len(points)} predictions"
    return views.scene(model, points, title)


def answer(model: Model, point: Array) -> Answer:
    fit, data = model.fit, model.data
    where = as_typed(data, point)
    with np.errstate(all="ignore"):
        z = fit.scores(point[None, :])
    if not (np.abs(z) < 1e300).all():
        raise UserError(f"{where} is so far outside the data that its score is too large for me.")
    values: dict[str, Any] = {"point": point.tolist()}
    if fit.kind is Kind.LINEAR:
        value = float(z[0, 0])
        shown = 0 if abs(value) < 1e-13 * np.abs(data.y).max() else value
        verdict = f"At {where}, {data.label or 'y'} = {number(shown, _digits_for(data.y))}"
        return Answer(verdict, "", values | {"prediction": value})

    names, raw = views.class_names(model), z[0]
    rivals = np.append(0, raw) if len(raw) < len(names) else raw
    scale = abs(rivals.max()) if fit.kind is Kind.KMEANS else 1
    level = [names[c] for c in np.flatnonzero(rivals >= rivals.max() - _TIE * scale)]
    winner = level[-1] if len(raw) == 1 else level[0]
    tie = len(level) > 1
    verdict = (
        f"{where} is a tie between {listing(map(called, level))}"
        if tie
        else f"{where} is {called(winner)}"
    )
    values |= {"winner": winner, "tie": tie}
    if fit.kind is Kind.KMEANS:
        distances = np.sqrt(-raw + 0.0).tolist()
        apart = listing(f"{number(d)} from centre #{n + 1}" for n, d in enumerate(distances))
        values |= {"cluster": names.index(winner) + 1, "distances": distances}
        return Answer(verdict.replace(" is #", " is in cluster #"), apart, values)

    chances, shown_scores = fit.probabilities(z)[0].tolist(), report.scores(fit, raw)
    order = np.argsort(-rivals, kind="stable")
    values |= {"scores": dict(zip(names, chances, strict=True)), "z": raw.tolist()}
    if len(raw) == 1:
        values |= {"z": float(raw[0]), "positive": names[1], "probability": chances[1]}
    if len(raw) == 1 or fit.kind is Kind.SOFTMAX:
        detail = ", ".join(code(f"P({names[c]}) = {shown_scores[c]}") for c in order)
    else:
        detail = ", ".join(f"{called(names[c])} {shown_scores[c]}" for c in order)
        detail = f"the one-vs-all scores are {detail}"
    if tie and len(raw) == 1:
        detail += f", right on the boundary (by convention, 0.5 counts as {called(winner)})"
    elif not tie and shown_scores[order[0]] == shown_scores[order[1]]:
        detail += ", very nearly a tie"
    return Answer(verdict, detail, values)


def _digits_for(y: Array) -> int:
    """Four digits, and more where the targets all begin alike, as 100.01 and 100.07 do."""
    alike = np.abs(y).max() / (np.ptp(y) or np.inf)
    return min(4 + int(np.log10(max(alike, 1))), 15)


def as_typed(data: Dataset, point: Array) -> str:
    """(4.5, 1), with a text column's word in place of its indicators."""
    parts, rest = [], point.tolist()
    for column in data.columns:
        own, rest = rest[: len(column.names)], rest[len(column.names) :]
        level = own.index(1) + 1 if 1 in own else 0
        parts.append(column.levels[level] if column.levels else number(own[0], 10))
    if len(parts) == 1:
        return f"{data.columns[0].name} = {parts[0]}"
    return f"({', '.join(parts if len(parts) <= 10 else [*parts[:6], '…'])})"


def _far_outside(names: tuple[str, ...], low: Array, high: Array, point: Array) -> str:
    """The feature that lies further beyond the data than half the data's own width, if any."""
    for column in np.flatnonzero(np.maximum(low - point, point - high) > (high - low) / 2):
        name = names[column]
        if low[column] == high[column]:
            return f"{name} is always {exact(low[column])} there"
        return f"{name} runs from {number(low[column], 6)} to {number(high[column], 6)}"
    return ""
