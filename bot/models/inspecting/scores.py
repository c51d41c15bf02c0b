"""Whether a model is good, whether it overfits, and what would improve it."""

import math
from contextlib import suppress

import numpy as np

from bot.core.messages import Result
from bot.datasets import Task
from bot.errors import UserError
from bot.models import evaluating, fitting, report
from bot.models.family import Values
from bot.models.inspecting import Inquiry, points
from bot.models.model import Model
from bot.text import code, count, number, percent

_HELD_OUT = evaluating.EvalOptions(test=0.3)
_ENOUGH = 15  # held-out points; on fewer, a score is mostly luck
_GAP = 0.1  # in accuracy or R², between training and held-out points, that shows overfitting
_GAIN = 0.03  # in the same, that is worth advising
_SPLITS = 3
_FEW = 3  # mistakes, which are then worth naming


def all_values(asked: Inquiry) -> Result:
    """Every number that the model has on its own data."""
    model, values = asked.model, report.values(asked.model)
    if model.data.task is not Task.CLUSTER:
        values = {**evaluating.evaluate(model, evaluating.EvalOptions()).values, **values}
    options = model.settings.stored()
    given = {key: options[key] for key in ("lr", "steps", "k") if options.get(key) is not None}
    return Result("", values=given | values)


def quality(asked: Inquiry) -> Result:
    values = dict(all_values(asked).values)
    if asked.model.data.task is not Task.CLUSTER:
        return Result(judge(values, loss=asked.mentions("loss|cost")), values=values)
    x = asked.model.data.x
    total = float(((x - x.mean(axis=0)) ** 2).sum())
    return Result(
        f"Clusters have no right answers, but these leave a cost of {number(values['inertia'])}, "
        f"against {number(total)} for one single cluster. More clusters always lower it, so look "
        f"for where it stops falling fast: {code('!compare k=2,3,4,5')}.",
        values=values,
    )


def judge(values: Values, *, loss: bool = False) -> str:
    """The scores of an `!eval`, against those of a model that ignores the features."""
    if "rmse" in values:
        error, baseline = values["rmse"] ** 2, values["baseline"] ** 2
        r2 = "" if values["r2"] is None else f"R² is {report.r_squared(values['r2'])}, and "
        facts = f"{r2}its typical error (RMSE) is {number(values['rmse'])}, against "
        facts += f"{number(values['baseline'])} for always guessing the mean"
    elif loss:
        share = 1 / len(values["classes"])
        one_vs_all = len(values.get("log_losses", ())) > 1
        error, baseline = values["log_loss"], -math.log(share)
        if one_vs_all:  # each of its models answers yes or no
            baseline = -share * math.log(share) - (1 - share) * math.log(1 - share)
        facts = f"its log loss is {number(error)}, against {number(baseline)} for giving every "
        facts += "class the same probability, and 0 is perfect"
    else:
        error, baseline = 1 - values["accuracy"], 1 - values["baseline"]
        facts = f"it gets {report.tally(values['correct'], values['points'])}, against "
        facts += f"{percent(values['baseline'])} for always guessing the commonest class"
    left = error / baseline if baseline else 1
    verdicts = {0.5: "Good", 0.8: "Better than guessing", 0.999: "Little better than guessing"}
    verdict = next((it for most, it in verdicts.items() if left < most), "No better than guessing")
    scored = count(values["points"], f"{values['on']} point")
    caution = f" Training scores are optimistic: {code('!eval test=0.3')} scores unseen points."
    return f"{verdict}, on {scored}: {facts}.{caution * (values['on'] == 'training')}"


def overfitting(asked: Inquiry) -> Result:
    model = asked.model
    if model.data.task is Task.CLUSTER:
        return Result(f"Too large a k would split real groups. {quality(asked).text}")
    opening = f"A score on its {count(len(model.data), 'training point')} cannot tell."
    try:
        fitting.check(model.data, model.settings)
        values = dict(evaluating.evaluate(model, _HELD_OUT).values)
    except UserError as error:
        return Result(f"{opening} That takes points that it has not seen. {error}")
    text = f"{opening} So I held out 30%, as {code('!eval test=0.3')} does. {gap(values)}"
    return Result(text, values=values)


def gap(values: Values) -> str:
    """What an `!eval test=` shows about overfitting."""
    if "rmse" in values:
        known, unseen = values["training_rmse"], values["rmse"]
        drop = (unseen**2 - known**2) / (values["baseline"] ** 2 or 1)
        is_poor = known > 0.7 * values["baseline"]
        scores = f"Its RMSE is {number(known)} on the training points, and {number(unseen)}"
    else:
        known, unseen = values["training_accuracy"], values["accuracy"]
        drop, is_poor = known - unseen, 1 - known > 0.6 * (1 - values["baseline"])
        scores = f"It gets {percent(known)} of the training points right, and {percent(unseen)}"
    if values["points"] < _ENOUGH and (drop < 1 or "rmse" not in values):
        verdict = "So few points prove little either way: it takes more data to be sure."
    elif is_poor:
        verdict = "It does poorly even on its training points, which is underfitting."
    elif drop > _GAP:
        verdict = "That gap is a sign of overfitting: try a simpler model or more data."
    else:
        verdict = "It does about as well on new points, so there is little sign of overfitting."
    return f"{scores} on {count(values['points'], 'held-out point')}. {verdict}"


def improvement(asked: Inquiry) -> Result:
    """The one change of an option that does best on held-out points, if any helps."""
    model = asked.model
    if model.data.task is Task.CLUSTER:
        return quality(asked)
    if model.fit.diverged:
        return Result(f"Its learning rate is too high. Train it again with a lower {code('lr=')}.")
    now, finding = _held_out(model, {}), f"It has {report.finding(model)} on its training points."
    if now is None:
        return Result(
            f"{finding} I cannot compare changes fairly on data of this size. "
            + ("More points would help most." if len(model.data) < 100 else "Try other features.")
        )
    best, change = now, Values()
    for each in _changes(model):
        if (score := _held_out(model, each)) is not None and score > best:
            best, change = score, each
    name, show = ("accuracy", percent) if model.data.classes else ("R²", number)
    if best - now < _GAIN:
        return Result(
            f"{finding} Its held-out {name} is {show(now)}, and no simple change of options that I "
            "tried does clearly better. More points or a new feature would help most."
        )
    typed = " ".join(f"{key}={value}" for key, value in change.items())
    return Result(
        f"Train it again with {code(typed)}. That takes its held-out {name} from {show(now)} to "
        f"{show(best)}, averaged over {_SPLITS} splits."
    )


def shortfall(asked: Inquiry) -> Result:
    """Why the score is no higher, and what would raise it."""
    model = asked.model
    if model.data.task is Task.CLUSTER or model.fit.diverged:
        return improvement(asked)
    values = dict(all_values(asked).values)
    if values.get("errors") == 0:
        return quality(asked)
    options = model.settings.stored()
    is_best = options.get("solver") == "exact" and not options.get("l2")
    is_straight = bool(model.data.classes) and options.get("degree") == 1
    why = "No straight boundary splits these classes. " * (is_best and is_straight)
    if values.get("errors", math.inf) <= _FEW:
        return Result(why + points.mistakes(asked).text)
    verdict = judge(values).partition(" Training scores")[0]
    return Result(f"{verdict} {why}{improvement(asked).text}", values=values)


def _changes(model: Model) -> list[Values]:
    options = model.settings.stored()
    if "depth" in options:
        return [{"depth": depth} for depth in (2, 4, 8)]
    degree = options.get("degree", 1)
    degrees: list[Values] = [{"degree": it} for it in sorted({1, 2, 3} - {degree})]
    solver: list[Values] = [{"solver": "exact"}] * (options.get("solver", "exact") != "exact")
    return [*solver, *degrees, {"l2": 1, "scale": "yes"}]


def _held_out(model: Model, change: Values) -> float | None:
    """The mean accuracy or R² over a few splits. None if that would be slow, or mostly luck."""
    data = model.data
    with suppress(UserError):
        settings = model.settings.changed(**change)
        if len(data) >= 20 and settings.family.cost(data, settings.options).seconds < 0.2:
            splits = (evaluating.split(data, 0.3, seed) for seed in range(_SPLITS))
            scores = [
                report.values(Model(fitting.fit_model(known, settings).fit, unseen, settings))
                for known, unseen in splits
            ]
            return float(np.mean([it.get("accuracy", it.get("r2")) or 0 for it in scores]))
    return None
