"""The job behind `!try`: someone's own weights, beside the best fit."""

import numpy as np

from bot.chat import Reply
from bot.data import Dataset
from bot.data.model import Model, Settings
from bot.errors import UserError
from bot.lab import fitting, report, views
from bot.lab.comparing import named
from bot.ml import terms
from bot.ml.fit import Fit, Kind
from bot.plots import Scene
from bot.text import code, count, exact, listing


def by_hand(
    kind: Kind, data: Dataset, degree: int, w: tuple[float, ...], b: tuple[float, ...]
) -> Model:
    """The model with these weights. With several classes, they come class by class."""
    settings = Settings(degree)
    fitting.check(kind, data, settings)
    names = terms.names(data.names, degree)
    outputs = fitting.outputs(data)
    in_turn = f", for {listing(data.classes, most=4)} in turn" if outputs > 1 else ""
    if len(w) != len(names) * outputs:
        raise UserError(
            f"For {data.source}, {code('w=')} takes {count(len(names) * outputs, 'weight')} "
            f"({listing(names, most=9)}{in_turn}), and you gave {len(w)}. The bias goes in "
            f"{code('b=')}, and {code('degree=')} sets the terms."
        )
    if b and len(b) != outputs:
        raise UserError(
            f"For {data.source}, {code('b=')} takes {count(outputs, 'number')}{in_turn}, "
            f"and you gave {len(b)}."
        )
    weights = np.vstack([b or np.zeros(outputs), np.reshape(w, (outputs, -1)).T])
    return Model(Fit.of(kind, weights, len(data.names), degree), data, settings)


def judge(yours: Model, can_step: bool) -> Reply:
    data = yours.data
    if not np.abs(yours.fit.scores(data.x)).max() < 1e150:
        raise UserError("Those weights give scores that are too large for me. Try smaller ones.")
    best = fitting.fit_model(yours.fit.kind, data, yours.settings)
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
    panels = [named(view.panel(it.fit, views.finding(it)), name) for name, it in both.items()]
    scene = Scene(
        "Your weights beside the best fit", panels, f"{verdict}.", data.classes, view.note
    )
    return Reply(
        " ".join(filter(None, said)),
        short=f"On {yours.source}. {verdict}.",
        scene=scene,
        values=mine | {"best": its},
    )


def _onward(yours: Model) -> str:
    """The command that goes on from these weights, where it is short enough to retype."""
    weights = yours.fit.weights
    if weights.shape[1] > 1 or len(weights) > 4:
        return ""
    b, *w = map(exact, weights[:, 0].tolist())
    step = f"!step w={','.join(w)} b={b}"
    return f"{code(step)} lets descent improve on yours."


def _why_beaten(best: Model, mine: dict[str, float], its: dict[str, float]) -> str:
    """How hand-set weights can look better than the best ones."""
    if best.fit.kind is Kind.LINEAR:
        return ""
    if any(best.fit.penalties) and mine["log_loss"] < its["log_loss"]:
        return (
            "Where classes separate, larger weights always lower the loss further, so my fit "
            "holds them back with a light penalty."
        )
    if mine["errors"] < its["errors"]:
        return "The best fit has the lowest log loss, which need not mean the fewest mistakes."
    return ""
