"""The jobs behind `!predict` and `!explain`."""

from dataclasses import dataclass

import numpy as np

from bot.core.messages import Attachment, Button, Call, Result
from bot.datasets import Dataset, Task
from bot.datasets.files.query import Query
from bot.errors import UserError
from bot.ml.functions import Array, sigmoid
from bot.models import report, views
from bot.models.family import Values
from bot.models.model import Model
from bot.models.wording import called
from bot.plots import Scene
from bot.text import code, count, exact, listing, number, plain

TIE = 1e-9  # scores this close differ only by rounding
_SPELLED_OUT = 4  # points that get their full scores in the text
_LISTED = 12


@dataclass(frozen=True, slots=True)
class Answer:
    verdict: str  # "(4.5, 1) is red"
    detail: str
    values: Values

    @property
    def text(self) -> str:
        return f"{self.verdict}: {self.detail}" if self.detail else self.verdict


def predict(model: Model, query: Query) -> Result:
    points = query.points
    answers = [answer(model, point) for point in points]
    low, high = model.data.x.min(axis=0), model.data.x.max(axis=0)
    warnings = [_far_outside(model.data.names, low, high, point) for point in points]
    each = [
        it.values | {"far": bool(warning)} for it, warning in zip(answers, warnings, strict=True)
    ]
    first, title = each[0], answers[0].verdict if len(each) == 1 else f"{len(each)} predictions"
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
    return Result(
        f"{text} Fitted on {model.points()}.",
        short=f"{text.rstrip('.')} ({model.source}).",
        scene=views.scene(model, points, title),
        file=file,
        buttons=(
            Button("Explain", Call("explain")),
            Button("Another…", Call("predict"), asks="A point"),
        ),
        values=first | {"predictions": each, "source": model.data.source},
    )


def explain(model: Model, point: Array, opening: str = "") -> Result:
    outcome, shown = answer(model, point), model.fit.explain(model, point)
    working, source = f"{outcome.verdict}: {shown.working}.", f"Fitted on {model.source}."
    if bars := shown.bars:
        pairs = zip(bars.names, bars.values, strict=True)
        words = listing((f"{name} {number(value)}" for name, value in pairs), most=8)
        alt = f"{outcome.verdict}. {bars.title}: {words}"
        scene = Scene(outcome.verdict, [bars], alt, model.data.classes)
    else:
        scene = views.scene(model, point[None, :], outcome.verdict)
    text = " ".join(filter(None, [opening, working, shown.further, source]))
    values = outcome.values | shown.values | {"source": model.data.source}
    return Result(text, f"{working} {source}", scene, values=values)


def answer(model: Model, point: Array) -> Answer:
    data, where = model.data, as_typed(model.data, point)
    with np.errstate(all="ignore"):
        predicted = model.fit.predict(point[None, :])
    raw = predicted.answers if data.task is Task.REGRESS else predicted.scores[0]
    if not (np.abs(raw) < 1e300).all():
        raise UserError(f"{where} is so far outside the data that its score is too large for me.")
    values: Values = {"point": point.tolist()}
    if data.task is Task.REGRESS:
        value = float(raw[0])
        shown = 0 if abs(value) < 1e-13 * np.abs(data.y).max() else value
        verdict = f"At {where}, {data.label or 'y'} = {number(shown, digits_for(data.y))}"
        return Answer(verdict, "", values | {"prediction": value})

    names = report.class_names(model)
    is_logit = len(raw) < len(names)
    rivals = np.append(0, raw) if is_logit else raw
    scale = abs(rivals.max()) if data.task is Task.CLUSTER else 1
    level = [names[c] for c in np.flatnonzero(rivals >= rivals.max() - TIE * scale)]
    winner, tie = level[-1] if is_logit else level[0], len(level) > 1
    verdict = f"{where} is {'a tie between ' * tie}{listing(map(called, level))}"
    values |= {"winner": winner, "tie": tie}
    if data.task is Task.CLUSTER:
        distances = np.sqrt(-raw + 0.0).tolist()
        apart = listing(f"{number(d)} from centre #{n + 1}" for n, d in enumerate(distances))
        values |= {"cluster": names.index(winner) + 1, "distances": distances}
        return Answer(verdict.replace(" is #", " is in cluster #"), apart, values)

    values["z"] = float(raw[0]) if is_logit else raw.tolist()
    odds, order = predicted.log_odds[0], np.argsort(-rivals, kind="stable")
    chances, texts = sigmoid(odds).tolist(), report.chances(odds)
    values["scores"] = dict(zip(names, chances, strict=True))
    if len(names) == 2:
        values |= {"positive": names[1], "probability": chances[1]}
    if predicted.one_vs_all:
        detail = "the one-vs-all scores are " + ", ".join(
            f"{called(names[c])} {texts[c]}" for c in order
        )
    else:
        detail = ", ".join(code(f"P({names[c]}) = {texts[c]}") for c in order)
    if tie and is_logit:
        detail += f", right on the boundary (by convention, 0.5 counts as {called(winner)})"
    elif not tie and texts[order[0]] == texts[order[1]]:
        detail += ", very nearly a tie"
    return Answer(verdict, detail, values)


def digits_for(y: Array) -> int:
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
