"""The values that a relative change starts from, and where it takes them."""

from collections.abc import Iterable
from typing import Any

from bot import limits
from bot.conversation.changes.words import OPTIONS, Shift
from bot.conversation.memory import Turn
from bot.core.messages import Call, Result
from bot.models.model import Model
from bot.text import code, exact

_EXAMPLES = {"lr": "lr=0.1", "steps": "steps=1000", "test": "test=0.3"}


def used(model: Model | None, fit: Iterable[Turn], view: Turn | None) -> dict[str, Any]:
    """Each option's value in the run, also where the bot chose it. A view's own come first."""
    sources = [{"threshold": 0.5, "l2": 0}]
    for turn in fit:
        sources += [{**turn.reply.values}]
        sources += [{"l2": max(turn.reply.values.get("penalties") or [0])}]
    sources += [model.settings.stored() if model else {}, {**view.reply.values} if view else {}]
    return {k: it for each in sources for k, it in each.items() if k in OPTIONS and it is not None}


def shifted(shift: Shift, now: float) -> str:
    value = shift.of(now, shift.option)
    if shift.option in ("lr", "l2", "threshold", "test"):
        digits = 6 if shift.times or shift.plus or shift.option in ("threshold", "test") else 2
        return exact(float(f"{value:.{digits}g}"))
    if shift.option == "steps" and not (shift.times or shift.plus):
        value = min(value, limits.STEPS)
    return str(round(value))


def comparison(shift: Shift, values: dict[str, Any]) -> Call:
    """Their own value beside two further ones."""
    second = shifted(shift, first := values[shift.option])
    each = dict.fromkeys([exact(first), second, shifted(shift, float(second))])
    # Each descent takes the steps that theirs took, so that the first is their own.
    steps = {"steps": values["steps"]} if shift.option == "lr" and "steps" in values else {}
    return Call("compare", options=steps | {shift.option: ",".join(each)})


def unused(shift: Shift) -> Result:
    example = _EXAMPLES.get(shift.option)
    hint = f" Say a value, such as {code(example)}." if example else ""
    return Result(f"That run had no {code(shift.option + '=')}, so there is none to change.{hint}")
