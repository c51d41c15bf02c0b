"""`!try`: someone's own weights, beside the best fit."""

from dataclasses import replace

import numpy as np

from bot.core.messages import Result
from bot.datasets import Dataset
from bot.errors import UserError
from bot.ml import terms
from bot.ml.functions import Array
from bot.models import fitting, report, views
from bot.models.family import USUAL
from bot.models.model import Model, Settings
from bot.models.weighted import costs, equation_of, family_of
from bot.plots import Scene
from bot.text import code, count, exact, listing


def _by_hand(best: Model, w: Array, b: Array) -> Model:
    data, settings, degree = best.data, best.settings, equation_of(best).degree
    names = terms.names(data.names, degree)
    outputs = costs.outputs(data)
    in_turn = f", for {listing(data.classes, most=4)} in turn" if outputs > 1 else ""
    if len(w) != len(names) * outputs:
        raise UserError(
            f"For {data.source}, {code('w=')} takes {count(len(names) * outputs, 'weight')} "
            f"({listing(names, most=9)}{in_turn}), and you gave {len(w)}. The bias goes in "
            f"{code('b=')}, and {code('degree=')} sets the terms."
        )
    if len(b) not in (0, outputs):
        raise UserError(
            f"For {data.source}, {code('b=')} takes {count(outputs, 'number')}{in_turn}, "
            f"and you gave {len(b)}."
        )
    W = np.vstack([b if len(b) else np.zeros(outputs), np.reshape(w, (outputs, -1)).T])
    fit = family_of(best).with_weights(W, data, settings.options)
    if not np.abs(fit.equation.scores(data.x)).max() < 1e150:
        raise UserError("Those weights give scores that are too large for me. Try smaller ones.")
    return replace(best, fit=fit)


def judge(data: Dataset, model: Model | None, degree: int | None, w: Array, b: Array) -> Result:
    name = (model.family.fallback or model.family.name) if model else USUAL[data.task]
    if degree is None:  # the model's own, unless the weights are too few for that
        degree = equation_of(model).degree if model else 1
        degree = degree if len(w) >= terms.count(len(data.names), degree) else 1
    best = fitting.fit_model(data, Settings.of(name, degree=degree))
    yours = replace(_by_hand(best, w, b), own=not model or model.own)
    # `!step` starts from the same weights if it has the same model in hand.
    can_step = model and (model.family.name, equation_of(model).degree) == (name, degree)
    mine, its = report.values(yours), report.values(best)
    verdict = f"Yours: {report.headline(yours, mine)}. Best fit: {report.headline(best, its)}"
    said = [
        f"On {yours.points()}, you tried {report.written(yours)}.",
        f"{verdict}, with {report.written(best)}.",
        _why_beaten(best, mine, its) or (_onward(yours) if can_step else ""),
        *data.remarks,
    ]
    view = views.View(data)
    both = {"Yours": yours, "Best fit": best}
    panels = [
        views.named(view.panel(it.fit, report.finding(it)), name) for name, it in both.items()
    ]
    title, note = "Your weights beside the best fit", view.note(best.fit)
    text, short = " ".join(filter(None, said)), f"On {yours.source}. {verdict}."
    scene = Scene(title, panels, f"{verdict}.", data.classes, note)
    return Result(text, short, scene, values=mine | {"best": its})


def _onward(yours: Model) -> str:
    """The command that goes on from these weights, where it is short enough to retype."""
    weights = equation_of(yours).weights
    if weights.shape[1] > 1 or len(weights) > 4:
        return ""
    b, *w = map(exact, weights[:, 0].tolist())
    step = f"!step w={','.join(w)} b={b}"
    return f"{code(step)} lets descent improve on yours."


def _why_beaten(best: Model, mine: dict[str, float], its: dict[str, float]) -> str:
    """How hand-set weights can look better than the best ones."""
    if not best.data.classes:
        return ""
    if any(equation_of(best).penalties) and mine["log_loss"] < its["log_loss"]:
        return (
            "Where classes separate, larger weights always lower the loss further, so my fit "
            "holds them back with a light penalty."
        )
    if mine["errors"] < its["errors"]:
        return "The best fit has the lowest log loss, which need not mean the fewest mistakes."
    return ""
