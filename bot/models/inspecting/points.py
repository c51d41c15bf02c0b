"""Single points: the wrong ones, the close calls, and the clusters that they fall in."""

import numpy as np

from bot.core.messages import Result
from bot.datasets import Task
from bot.models import predicting, report
from bot.models.family import Values
from bot.models.inspecting import Inquiry
from bot.models.weighted.family import Weighted
from bot.models.wording import called, coordinates
from bot.text import code, count, listing, number

_LISTED = 3


def summary(asked: Inquiry) -> Result:
    return Result(f"It learned from {asked.model.data.summary()}.")


def mistakes(asked: Inquiry) -> Result:
    model, data = asked.model, asked.model.data
    if data.task is Task.REGRESS:
        return _residuals(asked)
    predicted = model.fit.predict(data.x)
    if data.task is Task.CLUSTER:
        distances = np.sqrt(np.abs(predicted.scores.max(axis=1)))
        row = int(distances.argmax())
        return Result(
            "Clusters have no right answers, so no point is wrong. The furthest from its centre is "
            f"{_name(asked, row)}, {number(distances[row])} from #{predicted.answers[row] + 1}."
        )
    wrong = np.flatnonzero(predicted.answers != data.labels)
    if not len(wrong):
        return Result(f"None: on {model.points()}, it makes no mistake. {close_call(asked).text}")
    worst = wrong[np.argsort(predicted.log_odds[wrong, data.labels[wrong]], kind="stable")]
    listed = "; ".join(_verdict(asked, row) for row in worst[:_LISTED])
    if isinstance(model.fit, Weighted):
        why = "lies on the other class's side of the boundary, and the model sees only its features"
    else:
        why = "lands in a leaf where another class is the commonest"
    return Result(
        f"It gets {len(wrong):,} of {model.points()} wrong"
        f"{'. The worst' * (len(wrong) > _LISTED)}: {listed}. "
        f"{'Each' if len(wrong) > 1 else 'That point'} {why}.",
        values={"rows": worst[:_LISTED].tolist()},
    )


def mix_ups(values: Values) -> str:
    """The mistakes of an `!eval`, from its confusion matrix."""
    counts, classes = np.array(values["confusion"]), [called(it) for it in values["classes"]]
    np.fill_diagonal(counts, 0)
    pairs = sorted(np.argwhere(counts).tolist(), key=lambda pair: -counts[*pair])
    each = (f"{classes[a]} for {classes[b]} {count(counts[a, b], 'time')}" for a, b in pairs)
    did = f"takes {listing(each, most=4)}" if pairs else "makes no mistake"
    return f"On those {count(values['points'], values['on'] + ' point')}, it {did}."


def close_call(asked: Inquiry) -> Result:
    """The point whose two best answers are nearest to a tie, or if so asked, furthest from one."""
    model, data = asked.model, asked.model.data
    if data.task is Task.REGRESS:
        return Result(f"It predicts numbers, with no probability. {_residuals(asked).text}")
    scores = model.fit.predict(data.x).scores
    if len(report.class_names(model)) == 1:
        return Result("There is only one cluster, so no point is in doubt.")
    two_best = np.sort(scores, axis=1)[:, -2:]
    margins = np.abs(scores[:, 0]) if scores.shape[1] == 1 else np.ptp(two_best, axis=1)
    if len(data) > 1 and not np.ptp(margins):
        return Result("It is equally sure of every point.")
    surest = asked.mentions("most (sure|confident|certain)|surest|easiest")
    row = int(margins.argmax() if surest else margins.argmin())
    text = f"It is {'most' if surest else 'least'} sure of {_verdict(asked, row)}."
    return Result(text, values={"rows": [row]})


def clusters(asked: Inquiry) -> Result:
    model, data = asked.model, asked.model.data
    if data.task is not Task.CLUSTER:
        return Result(f"{asked.family} makes no clusters. {code('!kmeans')} finds some.")
    values = report.values(model)
    each = (
        f"#{n + 1} has {count(size, 'point')} around {coordinates(np.array(centre))}"
        for n, (size, centre) in enumerate(zip(values["sizes"], values["centres"], strict=True))
    )
    return Result(
        f"{count(len(values['sizes']), 'cluster')}: {listing(each, most=8)}. A centre is the mean "
        f"{listing(data.names, most=4)} of its points. The clusters' numbers are only names.",
        values=values,
    )


def _residuals(asked: Inquiry) -> Result:
    data = asked.model.data
    predicted = asked.model.fit.predict(data.x).answers
    residuals, digits = data.y - predicted, predicting.digits_for(data.y)
    sign = asked.mentions("under") - asked.mentions("over")
    row = int((sign * residuals if sign else np.abs(residuals)).argmax())
    which = ("residual", "underestimate (residual)", "overestimate (residual)")[sign]
    if np.abs(residuals).max() <= 1e-12 * np.abs(data.y).max():
        return Result(f"Every residual is 0: it passes through all of {asked.model.points()}.")
    return Result(
        f"The largest {which} is {number(residuals[row])}, at {_name(asked, row)}: the real "
        f"{data.label or 'y'} is {number(data.y[row], digits)}, and it predicts "
        f"{number(predicted[row], digits)}. The typical error (RMSE) is "
        f"{number(rmse := float(np.mean(residuals**2) ** 0.5))}.",
        values={"rows": [row], "residual": float(residuals[row]), "rmse": rmse},
    )


def _name(asked: Inquiry, row: int) -> str:
    if asked.point_names:
        return asked.point_names[row]
    data = asked.model.data
    where = predicting.as_typed(data, data.x[row])
    return f"{where}, which is {called(data.classes[data.labels[row]])}" if data.classes else where


def _verdict(asked: Inquiry, row: int) -> str:
    """A point with what the model makes of it."""
    model = asked.model
    answer = predicting.answer(model, model.data.x[row])
    if not model.data.classes:
        return f"{_name(asked, row)}, which is {answer.detail}"
    z, winner, classes = answer.values["z"], answer.values["winner"], model.data.classes
    chances = report.chances(model.fit.predict(model.data.x[row : row + 1]).log_odds[0])
    if len(classes) == 2:
        shown = [1]
    else:
        first, second = np.argsort(z)[::-1][:2].tolist()
        shown = [first, second if first == model.data.labels[row] else model.data.labels[row]]
    working = [f"z = {number(z)}"] if isinstance(z, float) else []
    working += [f"P({classes[which]}) = {chances[which]}" for which in shown]
    return f"{_name(asked, row)}: it says {called(winner)}, with {listing(map(code, working))}"
