"""What a model has learned: its boundary, its odds ratios, and the features that it leans on."""

from itertools import combinations

import numpy as np

from bot.core.messages import Result
from bot.datasets import Task
from bot.ml.functions import Array
from bot.models import report, views
from bot.models.inspecting import Inquiry, named_in
from bot.models.model import Model
from bot.models.weighted import equation_of
from bot.models.weighted.family import Weighted
from bot.models.weighted.formula import weighted_sum
from bot.models.wording import called
from bot.text import code, count, listing, number, percent

_SAMPLE = 2000  # points that are enough to rank the features of a polynomial


def formula(asked: Inquiry) -> Result:
    model = asked.model
    written = report.written(model) or f"no short formula. {code('!plot')} shows it"
    text = f"{asked.family}, fitted on {model.points()}: {written}. {_reading(model)}"
    return Result(text.strip(), values=report.values(model))


def _reading(model: Model) -> str:
    """How to read the formula, and where it came from."""
    classes = model.data.classes
    if not isinstance(model.fit, Weighted):
        return "Each of its questions is the cut that best sorts the points." * (
            model.data.task is not Task.CLUSTER
        )
    search = "I solved for" if model.settings.options.solver == "exact" else "Descent looked for"
    origin = f"{search} the weights with the lowest cost ({model.fit.family.cost_name})."
    if len(classes) == 2:
        return (
            f"The sum is z, and the sigmoid σ turns it into the probability of {classes[1]} "
            f"(y = 1) rather than {classes[0]} (y = 0). {origin}"
        )
    return "Each class has its own formula, and the highest score wins. " * bool(classes) + origin


def boundary(asked: Inquiry) -> Result:
    model, data = asked.model, asked.model.data
    if data.task is Task.REGRESS:
        return Result(
            f"It predicts numbers, so it has a fit and no boundary. {formula(asked).text}"
        )
    if data.task is Task.CLUSTER:
        return Result(
            "A point joins its nearest centre, so each boundary is straight and lies halfway "
            f"between two centres. {code('!plot')} shows the clusters."
        )
    is_straight = isinstance(model.fit, Weighted) and equation_of(model).degree == 1
    if is_straight and len(data.classes) == 2:
        where = _level(equation_of(model).weights[:, 0], data.names, called(data.classes[1]))
        return Result(f"The boundary is where z = 0 and P = 0.5: {where}.")
    if len(data.names) == 1:
        cuts = views.crossings(model.fit, views.View(data).x)
        at = f"at {data.names[0]} = {listing(map(number, cuts), most=6)}" if cuts else "nowhere"
        return Result(f"Within the range of the data, its answer changes {at}.")
    if not isinstance(model.fit, Weighted):
        rules = report.written(model) or f"{code('!explain')} shows those for one point"
        return Result(f"{asked.family} has no one line. It cuts one feature at a time: {rules}.")
    if len(data.classes) == 2:
        weights, terms = equation_of(model).weights[:, 0], report.values(model)["terms"]
        curve = code(f"{weighted_sum(weights, terms, 6, most=9)} = 0")
        return Result(f"The boundary is curved. It is where z = 0 and P = 0.5: {curve}.")
    rule = "The highest score wins, so a boundary is where the two best classes have the same z"
    if not is_straight or len(data.classes) > 3:
        return Result(f"{rule}. The scores come from {report.written(model)}.")
    W = equation_of(model).weights
    pairs = (
        f"{data.classes[a]} and {data.classes[b]} tie at {_level(W[:, a] - W[:, b], data.names)}"
        for a, b in combinations(range(3), 2)
    )
    return Result(f"{rule}: {'; '.join(pairs)}.")


def _level(weights: Array, names: tuple[str, ...], positive: str = "") -> str:
    """Where a weighted sum is 0, solved for the last feature that it depends on."""
    used = np.flatnonzero(weights[1:])
    if not len(used):
        return "no place, because every weight is 0"
    if len(names) > 2:
        return code(f"{weighted_sum(weights, names, most=8)} = 0")
    last = int(used[-1])
    line = weighted_sum(-weights[: last + 1] / weights[last + 1], names[:last])
    side = (
        f". Where {names[last]} is {'above' if weights[last + 1] > 0 else 'below'} that, it says "
    )
    return code(f"{names[last]} = {line}") + (side + positive if positive else "")


def odds_ratios(asked: Inquiry) -> Result:
    model, data = asked.model, asked.model.data
    if not (data.classes and isinstance(model.fit, Weighted)):
        return Result(f"{asked.family} has no odds ratios: they come from logistic regression.")
    if (equation := equation_of(model)).degree > 1:
        return Result(
            f"At degree {equation.degree} a feature is in several terms, so its odds ratio changes "
            f"from point to point. A fit with {code('degree=1')} has one for each feature."
        )
    W, outcomes = equation.weights[1:], [called(name) for name in data.classes]
    if equation.outputs == 1:
        outcomes = outcomes[1:]
    elif report.is_one_vs_all(model):
        outcomes = [f"{name} against the rest" for name in outcomes]
    else:  # in softmax, only the differences between classes mean anything
        W, outcomes = W[:, 1:] - W[:, :1], [f"{it} against {outcomes[0]}" for it in outcomes[1:]]
    features = named_in(asked.words, data.names) or data.names
    with np.errstate(over="ignore"):
        ratios = np.exp(W)
    rows = [data.names.index(name) for name in features]
    each = [
        f"of {outcome} by "
        + listing((f"{number(ratios[row, column])} for {data.names[row]}" for row in rows), most=4)
        for column, outcome in enumerate(outcomes[:3])
    ]
    return Result(
        f"One more unit of a feature, with the others fixed, multiplies the odds {'; '.join(each)}."
        f" Each odds ratio is {code('e^weight')}: above 1 the odds rise, and below 1 they fall."
        + " These classes separate, so the sizes depend on my penalty."
        * any(equation.penalties),
        values={"odds_ratios": ratios.T.tolist()},
    )


def importance(asked: Inquiry) -> Result:
    model, names = asked.model, asked.model.data.names
    if len(names) == 1:
        return Result(f"It has only one feature, {names[0]}, so all that it knows comes from that.")
    sizes, measure = _importances(model)
    if not sizes.any():
        return Result("No feature changes its answers.")
    order = np.argsort(-sizes, kind="stable")
    show = number if isinstance(model.fit, Weighted) else percent
    least = asked.mentions("least|less|useless|drop|remove")
    order = order[::-1] if least else order
    ranked = listing((f"{names[n]} {show(sizes[n])}" for n in order), most=6)
    tied = [names[n] for n in order if np.isclose(sizes[n], sizes[order[0]])]
    verdict = f"{listing(tied, most=4)} {'matter' if len(tied) > 1 else 'matters'}"
    return Result(
        f"{verdict} {'least' if least else 'most'} to this model. {measure}: {ranked}.",
        values={"ranking": dict(zip(names, sizes.tolist(), strict=True))},
    )


def _importances(model: Model) -> tuple[Array, str]:
    """A size for each feature, and what that size measures."""
    x, values = model.data.x, report.values(model)
    if "centres" in values:
        between = np.array(values["sizes"]) @ (np.array(values["centres"]) - x.mean(axis=0)) ** 2
        return between / (between.sum() or 1), "Each one's share of the spread between the centres"
    if not isinstance(model.fit, Weighted):
        shares = np.array(values.get("importances", np.zeros(x.shape[1])))
        return shares, "Each one's share of what the tree's questions gain"
    equation = equation_of(model)
    over = f", averaged over {count(equation.outputs, 'class')}" * (equation.outputs > 1)
    if equation.degree == 1:
        return np.abs(equation.weights[1:]).mean(axis=1) * x.std(axis=0), (
            "Raw weights depend on units, so these are their sizes on standardised features "
            f"(weight × standard deviation{over})"
        )
    x = x[:: 1 + len(x) // _SAMPLE]
    z, columns = equation.scores(x), np.eye(x.shape[1], dtype=bool)
    moves = [(z - equation.scores(np.where(it, x.mean(axis=0), x))).std(axis=0) for it in columns]
    return np.mean(moves, axis=1), f"How far the score moves when each is held at its mean{over}"
