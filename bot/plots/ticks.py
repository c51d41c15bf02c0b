"""The marked values on an axis, for pictures and the whiteboard. matplotlib picks them."""

import math

import numpy as np

from bot.plots.axes import farthest
from bot.plots.scene import Axis
from bot.text import number, raised


def ticks(axis: Axis, most: int) -> list[tuple[float, str]]:
    """About `most` round positions on the axis, with labels that tell them apart."""
    from matplotlib.ticker import LogLocator, MaxNLocator

    if axis.ticks is not None:
        return list(axis.ticks)
    if axis.bulk:
        ends = [(value, number(value, 3).replace("-", "−")) for value in farthest(axis)]
        return sorted([*ticks(Axis("", *axis.bulk), most), *ends])
    if axis.log and axis.high > 8 * axis.low:
        multiples = (1, 2, 5) if axis.high < 60 * axis.low else (1,)
        with np.errstate(over="ignore"):
            values = LogLocator(subs=multiples, numticks=most + 1).tick_values(axis.low, axis.high)
        plain = axis.low >= 1e-4 and axis.high <= 1e5
        labels = [f"{value:g}" if plain else _as_power(value) for value in values]
    else:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=axis.whole)
        values = locator.tick_values(axis.low, axis.high)
        step, size = values[1] - values[0], max(abs(axis.low), abs(axis.high))
        labels = [_label(float(value), step, size).replace("-", "−") for value in values]
    slack = 0 if axis.log else (axis.high - axis.low) * 1e-9
    pairs = zip(map(float, values), labels, strict=True)
    return [(at, label) for at, label in pairs if axis.low - slack <= at <= axis.high + slack]


def _as_power(value: float) -> str:
    multiple, _, power = f"{value:.0e}".partition("e")
    return f"{multiple}×10".removeprefix("1×") + raised(int(power or 0))


def _label(value: float, step: float, size: float) -> str:
    """A multiple of `step`, written like its neighbours on an axis that reaches `size`."""
    decimals = -math.floor(math.log10(step * 1.5))
    if not (value := round(value, decimals)):
        return "0"
    if 1e-3 <= size < 1e5 or (1e5 <= size < 1e15 and step < 1000):
        return f"{value:.{max(0, decimals)}f}"
    if 1e5 <= size < 1e9:
        return f"{value / 1e6:g}M" if size >= 1e6 else f"{value / 1e3:g}k"
    return np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
