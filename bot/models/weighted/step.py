"""`!step`: one update of the weights, worked through on one point."""

from dataclasses import asdict, dataclass, replace
from itertools import islice

import numpy as np

from bot.core.messages import Button, Call, Result
from bot.ml import descent
from bot.ml.functions import Array
from bot.ml.terms import expand
from bot.models import views
from bot.models.family import Values
from bot.models.model import Model
from bot.models.options import DescentOptions
from bot.models.weighted import family_of
from bot.models.weighted.formula import weight_values
from bot.models.weighted.problem import Problem
from bot.models.wording import change, coordinates
from bot.text import code, exact, listing, number, probability

SHOWN = 5  # weights spelled out, the bias included
BUTTONS = (
    Button("Next step", Call("step")),
    Button("100 steps", Call("step", options={"steps": 100})),
    Button("Start over", Call("step", "reset")),
    Button("Animate", Call("animate")),
)


@dataclass(frozen=True, slots=True)
class Link:
    """From one point's score to its cost, as its family has it."""

    activation: str  # the function that makes h from z, if there is one
    h: float
    formula: str  # of the cost
    cost: float
    factors: list[tuple[str, str, float]]  # name in the values, how it is written, size


@dataclass(frozen=True, slots=True)
class Chain(Link):
    """The chain rule on one point, for one column of the weights."""

    inputs: Array  # ∂z/∂w for each weight: 1 for the bias, then the point's terms
    y: float
    z: float

    @property
    def slopes(self) -> Array:
        return self.inputs * float(np.prod([size for _, _, size in self.factors]))


def take(model: Model, options: DescentOptions) -> tuple[Result, Values]:
    """The reply, and the `Model.walk` from which the next step goes on."""
    problem = Problem.of(model)
    walk = {} if options.placed else dict(model.walk)
    W, origin = (np.array(walk["weights"]), "") if walk else problem.start(options)
    lr = problem.rate(options.lr or walk.get("lr"))
    taken, steps = walk.get("step", 0), options.steps or 1
    with np.errstate(all="ignore"):
        run = descent.descend(
            problem.X, problem.Y, problem.objective, solver=problem.solver, lr=lr, steps=steps,
            l2=problem.l2, seed=problem.options.seed, start=W, taken=taken,
        )  # fmt: skip
    if run.steps < steps or run.costs[-1] > 1e100:
        return _diverged(model, run, taken), {}
    index = _worked_point(problem, run.path[-2], taken + steps)
    run.path[-1] = np.where(_slopes(problem, run.path[-2], index) == 0, *run.path[-2:])
    result = _explain(problem, run, index, taken + steps, origin)
    return result, {"step": taken + steps, "lr": lr, "weights": run.weights.tolist()}


def _worked_point(problem: Problem, W: Array, step: int) -> int:
    """The point that sgd drew. For gd, the one that pulls hardest on the weights."""
    if problem.solver == "sgd":
        picks = descent.picks(len(problem.X), problem.options.seed)
        return next(islice(picks, step - 1, None))
    pulls = descent.LOSSES[problem.objective].slope(problem.X @ W[1:] + W[0], problem.Y)
    return int((np.abs(pulls[:, 0]) * (1 + np.abs(problem.X).sum(axis=1))).argmax())


def _slopes(problem: Problem, W: Array, index: int) -> Array:
    """The gradient of this step: over all points, or for sgd on the one."""
    rows = slice(index, index + 1) if problem.solver == "sgd" else slice(None)
    X, Y = problem.X[rows], problem.Y[rows]
    slopes = descent.gradient(X, Y, W, problem.objective, problem.l2 * len(X) / len(problem.X))
    # Where the points' slopes cancel, rounding leaves crumbs such as 3e-16.
    pulls = np.abs(descent.LOSSES[problem.objective].slope(X @ W[1:] + W[0], Y))
    sizes = np.abs(expand(X, 1)).T @ pulls / len(X)
    return np.where(np.abs(slopes) < 1e-13 * sizes, 0.0, slopes)


def _chain(problem: Problem, W: Array, index: int) -> Chain:
    inputs, Y = np.array([1.0, *problem.X[index]]), problem.Y[index : index + 1]
    Z = inputs[None] @ W
    link = family_of(problem.model).chain_rule(Z, Y)
    return Chain(**asdict(link), inputs=inputs, y=float(Y[0, 0]), z=float(Z[0, 0]))


def _explain(problem: Problem, run: descent.Descent, index: int, step: int, origin: str) -> Result:
    model, m = problem.model, len(problem.X)
    before, after = run.path[-2:]
    chain = _chain(problem, before, index)
    slopes = _slopes(problem, before, index)
    names = ["b", "w"] if len(before) == 2 else ["b", *(f"w{i}" for i in range(1, len(before)))]
    moves = ", ".join(
        f"{name} {change(old, new)}"
        for name, old, new in zip(names[:SHOWN], before[:, 0], after[:, 0], strict=False)
    ) + (f" and {len(names) - SHOWN} more" if len(names) > SHOWN else "")
    point_cost, errors = _chain(problem, after, index).cost, problem.errors(after)
    costs = change(*run.costs[-2:])
    score = "" if errors is None else f", {errors:,} of {m:,} wrong"
    opening = f"Step {step:,} on {model.source}" + (f", starting from {origin}" if origin else "")
    penalty = " plus the penalty's" if problem.l2 else ""
    if problem.solver == "sgd":
        update = f"Update: each weight moves by {code(f'-{exact(run.lr)} × its slope')}{penalty}"
        own = f"This point's cost {change(chain.cost, point_cost)}; the mean over all"
    else:
        update = (
            f"Update: the mean of all {m:,} points' slopes{penalty} is "
            f"{coordinates(slopes[:, 0], SHOWN)}. "
            f"Each weight moves by {code(f'-{exact(run.lr)} × that')}"
        )
        own = f"Cost ({problem.cost_name})"
    lines = [
        f"{opening}. {_forward(problem, chain, before[:, 0], index)}",
        _backward(chain, names),
        f"{update}: {moves}. {own} {costs}{score}. {_advice(problem, run)}",
    ]
    values = {
        "step": step,
        "model": model.family.name,
        "solver": problem.solver,
        "lr": run.lr,
        "terms": problem.names,
        "point": model.data.x[index].tolist(),
        "point_number": index + 1,
        "y": chain.y,
        "z": chain.z,
        "h": chain.h,
        **{name: size for name, _, size in chain.factors},
        "dz_dw": chain.inputs.tolist(),
        "point_slopes": chain.slopes.tolist(),
        "point_cost_before": chain.cost,
        "point_cost": point_cost,
        "gradient": (slopes[:, 0] if slopes.shape[1] == 1 else slopes.T).tolist(),
        **{f"{name}_before": value for name, value in weight_values(before).items()},
        **weight_values(after),
        "cost_before": float(run.costs[-2]),
        "cost": float(run.costs[-1]),
        "errors": errors,
        "points": m,
        "diverged": False,
    }
    title, short = f"Step {step:,}: mean cost {costs}", f"{opening}: {moves}; mean cost {costs}."
    scene = views.scene(replace(model, fit=problem.fit(after)))
    scene = replace(scene, title=title, alt=f"{title}; {moves}{score}.")
    return Result("\n".join(lines), short, scene, buttons=BUTTONS, values=values)


def _forward(problem: Problem, chain: Chain, weights: Array, index: int) -> str:
    data = problem.model.data
    verb = "It draws" if problem.solver == "sgd" else "Take"
    lone = f"with {data.names[0]} = " if len(data.names) == 1 else ""
    point = f"{verb} the point {lone}{coordinates(data.x[index])}"
    if data.classes:
        point += f", which is {data.classes[data.labels[index]]}"
    sets = problem.Y.shape[1]
    whose = f" for {data.classes[0]}'s weights, the first of {sets} sets" if sets > 1 else ""
    parts = [
        f"{'-' if w < 0 else '+'} {number(abs(w))}·{f'({number(x)})' if x < 0 else number(x)}"
        for w, x in zip(weights[1:SHOWN], chain.inputs[1:], strict=False)
    ]
    total = " ".join([number(weights[0]), *parts, *["+ …"] * (len(weights) > SHOWN)])
    if not chain.activation:
        working = [f"h = {total} = {number(chain.h)}"]
    else:
        h = f"h = {chain.activation}(z) = {probability(chain.h)}"
        working = [f"z = {total} = {number(chain.z)}", h]
    working.append(f"cost = {chain.formula} = {number(chain.cost)}")
    point += f" (y = {number(chain.y)}{whose})."
    if problem.options.scale:
        inputs = coordinates(chain.inputs[1:])
        point += f" Standardised, it is {inputs}, and the weights here are for such inputs."
    return f"{point} Forward: {', '.join(map(code, working))}."


def _backward(chain: Chain, names: list[str]) -> str:
    factors = [code(f"{written} = {number(size)}") for _, written, size in chain.factors]
    link = "z" if chain.activation else "h"
    factors.append(code(f"∂{link}/∂w = the input = {coordinates(chain.inputs, SHOWN)}"))
    whose = ", ".join(names[:SHOWN] + ["…"] * (len(names) > SHOWN))
    return (
        f"Backward, by the chain rule: {listing(factors)}. Multiplied, they give this point's "
        f"slopes for ({whose}): {coordinates(chain.slopes, SHOWN)}."
    )


def _advice(problem: Problem, run: descent.Descent) -> str:
    rose = run.costs[-1] > run.costs[-2] * 1.000001  # by enough to show
    if rose and problem.solver == "gd" and run.lr > run.safe_lr:
        return f"It rose: the step overshot. Try {code(f'!step lr={exact(run.safe_lr)}')}."
    if rose and problem.solver == "sgd":
        return f"What helps one point can hurt others. {code('!step')} takes the next."
    return f"{code('!step')} takes the next."


def _diverged(model: Model, run: descent.Descent, taken: int) -> Result:
    finding = f"At rate {exact(run.lr)} the steps on {model.source} diverge"
    retry = Call("step", options={"lr": exact(run.safe_lr)})
    return Result(
        f"{finding}: each overshoots further, until the numbers are too large to go on with. "
        f"I have put the weights back to the start. Try {code(f'!{retry}')}.",
        short=f"{finding}. Try {code(f'!{retry}')}.",
        buttons=(Button("A smaller rate", retry),),
        values={"diverged": True, "step": taken + run.steps, "lr": run.lr, "safe_lr": run.safe_lr},
    )
