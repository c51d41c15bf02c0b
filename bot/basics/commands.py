"""`!sigmoid`, `!logit` and `!loss`: one formula each, with the working shown."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Annotated

import numpy as np

from bot.arithmetic import Value, has_decimal_comma, read_values
from bot.basics import graphs
from bot.core.context import Context
from bot.core.declaration import Example, command
from bot.core.messages import Button, Call, Result
from bot.core.options import Option
from bot.errors import UserError
from bot.ml.functions import log_sigmoid
from bot.text import code, exact, number, probability_from_logs, quote

MAX_VALUES = 50
_NAMED = re.compile(r"\b([zxphy])\s*=\s*", re.I)


@command(
    "Basics",
    examples=[
        Example("!sigmoid 0.3", "0.5744"),
        Example("!sigmoid -4 0 4", "0.982"),
        Example("!sigmoid 2*0.5-1", "= 0.5"),
        Example("!sigmoid", "between 0 and 1"),
    ],
)
async def sigmoid(
    ctx: Context, values: Annotated[str, Option("One or more numbers, or sums like 2*0.5-1")] = ""
) -> Result:
    """Squeeze any number into a probability. Alone: the graph."""
    if not values:
        return Result(
            f"{code('σ(z) = 1/(1 + e^-z)')} squeezes any number to between 0 and 1, with 0.5 at "
            f"z = 0. Try {code('!sigmoid 0.3')}.",
            short=code("σ(z) = 1/(1 + e^-z)"),
            scene=graphs.sigmoid_graph(),
            buttons=(Button("Try a number", Call("sigmoid"), asks="z"),),
        )
    parsed = _read(values)
    z = [each.value for each in parsed]
    logs = log_sigmoid(np.array([(each, -each) for each in z])).tolist()  # ln σ and ln(1 - σ)
    shown = [probability_from_logs(*pair) for pair in logs]
    results = [code(f"σ({_typed(each)}) = {p}") for each, p in zip(parsed, shown, strict=True)]
    text = short = ", ".join(results)
    if len(parsed) == 1:
        text = _sigmoid_working(parsed[0], shown[0])
    numbers = {"z": z, "sigmoid": [math.exp(log_p) for log_p, _ in logs]}
    return Result(f"{text}.{_comma_note(values)}", short, values=_single(numbers))


def _sigmoid_working(z: Value, p: str) -> str:
    worked = f" = σ({_worked(z)})" if z.is_sum else ""
    power = _worked(Value(-z.value, "", z.is_sum))
    side = "above 0.5, so class 1" if z.value > 0 else "below 0.5, so class 0"
    if z.value == 0:
        side = "exactly on the boundary between the classes"
    elif p == "0.5":
        side = f"or rather a hair {side}"
    return f"{code(f'σ({_typed(z)}){worked} = 1/(1 + e^{power}) = {p}')}, {side}"


@command(
    "Basics", examples=[Example("!logit 0.8", "1.386"), Example("!logit", "undoes the sigmoid")]
)
async def logit(
    ctx: Context, probabilities: Annotated[str, Option("One or more numbers from 0 to 1")] = ""
) -> Result:
    """The log-odds of a probability: the sigmoid run backwards. Alone: the graph."""
    if not probabilities:
        return Result(
            f"{code('logit(p) = ln(p/(1 - p))')} undoes the sigmoid: it gives the z behind a "
            f"probability. Try {code('!logit 0.8')}.",
            short=code("logit(p) = ln(p/(1 - p))"),
            scene=graphs.logit_graph(),
        )
    parsed = _read(probabilities)
    p = [_probability(each) for each in parsed]
    z = [_ln(each) - _ln_rest(each) for each in p]
    pairs = zip(parsed, z, strict=True)
    text = short = ", ".join(code(f"logit({_typed(a)}) = {number(b)}") for a, b in pairs)
    if len(parsed) == 1:
        shown = _worked(parsed[0])
        text = code(f"logit({_typed(parsed[0])}) = ln({shown}/(1 - {shown})) = {number(z[0])}")
        text += (
            f", the z whose sigmoid is {shown}"
            if math.isfinite(z[0])
            else f": no z is far enough out for the sigmoid to reach {shown}"
        )
    numbers = _single({"p": p, "logit": [_finite(each) for each in z]})
    return Result(f"{text}.{_comma_note(probabilities)}", short, values=numbers)


@command(
    "Basics",
    examples=[
        Example("!loss 0.9 1", "0.1054"),
        Example("!loss 0.9 0", "2.303"),
        Example("!loss", "-ln(1 - h)"),
    ],
)
async def loss(
    ctx: Context,
    values: Annotated[
        str, Option("The predicted probability of class 1, then the true class")
    ] = "",
) -> Result:
    """The log loss of predicting P when the true class is Y, 0 or 1. Alone: the two graphs."""
    if not values:
        formulas = f"{code('-ln(h)')} when y = 1, and {code('-ln(1 - h)')} when y = 0"
        return Result(
            f"The log loss of a prediction h is {formulas}. Try {code('!loss 0.9 1')}.",
            short=formulas,
            scene=graphs.loss_graphs(),
        )
    first, y = _prediction_and_class(values)
    p, shown = _probability(first), _worked(first)
    cost = -(_ln(p) if y else _ln_rest(p)) + 0.0
    result = code(f"-ln({shown if y else f'1 - {shown}'}) = {number(cost)}")
    if math.isinf(cost):
        verdict = "Certain and wrong costs without limit"
    elif p == 0.5:
        verdict = "A coin toss costs this whatever the class"
    elif (p > 0.5) == y:
        verdict = "The right side of 0.5, so it costs less than a coin toss (0.6931)"
    else:
        verdict = "The wrong side of 0.5, so it costs more than a coin toss (0.6931)"
    return Result(
        f"Loss = {result}, for predicting {_typed(first)} when the class is {y}. {verdict}."
        + _comma_note(values),
        short=f"loss = {result}",
        values={"p": p, "y": y, "loss": _finite(cost)},
    )


def _prediction_and_class(text: str) -> tuple[Value, int]:
    parsed = _read(text)
    if text.lower().lstrip("( ").startswith("y") and _NAMED.search(text):
        parsed.reverse()
    example = code("!loss 0.9 1")
    if len(parsed) != 2:
        got = quote(", ".join(_typed(each) for each in parsed))
        raise UserError(f"I need a probability and then the class, as in {example}. I read {got}.")
    if parsed[1].value not in (0, 1):
        raise UserError(
            f"The true class comes second, and is 0 or 1, not {_typed(parsed[1])}. Try {example}."
        )
    return parsed[0], int(parsed[1].value)


def _read(text: str) -> list[Value]:
    values = read_values(_NAMED.sub("", text))
    if not values:
        raise UserError(f"I find no number in {quote(text)}.")
    if len(values) > MAX_VALUES:
        raise UserError(f"That is {len(values)} values, and my limit is {MAX_VALUES} at a time.")
    return values


def _probability(p: Value) -> float:
    if 0 <= p.value <= 1:
        return p.value
    hint = f" For a percentage, write {_typed(p)}%." if 1 < p.value <= 100 else ""
    raise UserError(f"A probability lies between 0 and 1, and {_worked(p)} does not.{hint}")


def _ln(p: float) -> float:
    return math.log(p) if p > 0 else -math.inf


def _ln_rest(p: float) -> float:
    return math.log1p(-p) if p < 1 else -math.inf


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def _typed(value: Value) -> str:
    return value.typed if value.is_sum else exact(value.value)


def _worked(value: Value) -> str:
    return number(value.value, 6) if value.is_sum else exact(value.value)


def _comma_note(text: str) -> str:
    note = " I read the comma as a decimal point; put a space between separate values."
    return note if has_decimal_comma(text) else ""


def _single(columns: Mapping[str, Sequence[object]]) -> dict[str, object]:
    """One value stands by itself, and several make a list."""
    return {name: values[0] if len(values) == 1 else values for name, values in columns.items()}
