"""Changes to the last command: "again with degree 2", "double the steps", "same on moons"."""

import re
from dataclasses import dataclass, replace
from typing import Any

from bot import limits
from bot.conversation.changes import amounts, data_changes, inputs, last_fit, sequels
from bot.conversation.changes.last_fit import FITS
from bot.conversation.changes.words import (
    FIT,
    OPTIONS,
    REPEAT,
    Shift,
    is_filler,
    is_order,
    plainly,
    take_shifts,
    without_direction,
)
from bot.conversation.english import NUMBER
from bot.conversation.memory import Turn
from bot.conversation.requests.slots import in_digits, take_options
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Call, Result
from bot.models.commands import current
from bot.models.commands.sources import set_names
from bot.models.model import Model
from bot.text import code, exact

HANDLERS: dict[str, Reader] = {}

_VIEWS = ("eval", "compare", "step", "animate", "surface", "try", "data", "plot")
_INPUTS = ("predict", "explain", *inputs.FORMULAS)
_DEEDS = ("add", "clear", "undo")
_WHAT_HAPPENS = re.compile(r"\bwhat (?:happens|would happen|will happen)\b")
# Questions about a run, and statements about one, use the very words of a change.
_NO_REQUEST = re.compile(
    r"(?:(?:and|but) )?"
    r"(?:is|was|were|when|do (?:i|you|we)|my|it'?s|it is|(?:i|you) (?:used|made))\b"
)
# Without one of these, "logistic regression" is a subject, not a change.
_BIDS = re.compile(r"\d|\b(?:using|with(?:out)?|no|remove)\b")
_FOR = re.compile(r"(?<=\d) (?:for|as) (?:my |a )?")  # "0.01 for the learning rate"
_CARRIES_ON = re.compile(r"^(?:and|now|what|how|try)\b|\b(?:it|that|this|next|too|as well|wrong)\b")


@dataclass(frozen=True, slots=True)
class Change:
    options: dict[str, str]
    shifts: list[Shift]
    data: str  # a set's name

    @property
    def is_vague(self) -> bool:
        """Whether it gives one direction and nothing else."""
        first, *others = self.shifts
        return not (others or first.times or first.plus or self.options or self.data)


async def read(said: Utterance) -> Reading | None:
    """It is sure only if it has a use for every word."""
    turns = [t for t in said.turns if not (t.reply.refused or t.reply.values.get("small_talk"))]
    done = [turn for turn in turns if turn.call.name in (*FITS, *_VIEWS, *_INPUTS, *_DEEDS)]
    if not done or len(said.words) > 200 or said.ctx.message.attachments:
        return None
    words = plainly(said.words)
    if reading := await _change(said, words, done, is_latest=done[0] is turns[0]):
        return reading
    if done[0] is turns[0] and (reading := await data_changes.read(said, words, done[0])):
        return reading
    # A remark may come first: "that looks overfit, add some regularisation".
    remark, *rest = re.split(r"[,.;!] | - | so ", words, maxsplit=1)
    if rest and is_order(rest[0]) and not re.search(r"\d|\?", remark):
        return await _change(said, rest[0], done, is_latest=done[0] is turns[0])
    return None


async def _change(
    said: Utterance, words: str, done: list[Turn], *, is_latest: bool
) -> Reading | None:
    """Words such as "again" and "it" are about the very last reply, which may have been a note."""
    if _NO_REQUEST.match(words):
        return None
    last, name = done[0], done[0].call.name
    if is_latest and name in _INPUTS:
        model = await current.peek(said.ctx) if name in ("predict", "explain") else None
        if call := inputs.changed(words, last, model.data.names if model else _unnamed(last)):
            return Reading(call, last)
    if is_latest and (reading := sequels.read(said, words, done)):
        return reading
    if REPEAT.search(words) and is_filler(in_digits(words).replace(name, "")):
        if not (is_latest or FIT.search(words)):
            return None
        if name not in FITS and not FIT.search(words):
            return Reading(last.call, last, confirm=name in _DEEDS)
        if name == "neuron" and (
            last_fit.parts(said, last.call)[0] or last.reply.values["source"] == "flowers"
        ):
            return Reading(last.call, last)  # which draws a new seed, unless one was typed
    views = [name] if name in _VIEWS and not FIT.search(words) else []
    for command in dict.fromkeys([*views, "train", "kmeans", "eval"]):
        change = _read(said, words, command, last if is_latest else None)
        if change and (reading := await _apply(said, change, command, done)):
            return reading
    return None


def _unnamed(turn: Turn) -> list[str]:
    return [f"x{n}" for n, _ in enumerate(turn.reply.values.get("point", ()), start=1)]


def _read(said: Utterance, words: str, name: str, last: Turn | None) -> Change | None:
    """The change, if this command has all that it names."""
    command, sets = said.runner.commands[name], set_names(said.ctx)
    data = next((it for it in sets if re.search(rf"\b{re.escape(it)}\b", words)), "")
    if data and not (REPEAT.search(f"{said.words} {words}") or _CARRIES_ON.search(words)):
        return None  # "train on moons" starts afresh
    if data and re.search(r"\b(?:show|see)\b(?! (?:me )?(?:it|that|same|what))", words):
        return None
    shifts, rest = take_shifts(words.replace(data, " ") if data else words)
    options, rest = take_options(_FOR.sub(" ", rest), command)
    rest = re.sub(rf"\b{name}\b", "", without_direction(rest) if options else rest)
    it = _it(said, last) if last else ""
    digits = in_digits(re.sub(r"\bone\b", "", words))
    bare = re.findall(NUMBER, digits)
    spare = re.sub(NUMBER, "", digits if shifts else without_direction(digits))
    if it and len(bare) == 1 and is_filler(spare) and not is_filler(words):
        options, rest = {it: bare[0]}, spare
    shifts = [replace(shift, option=shift.option or it) for shift in shifts]
    named = {*options, *(shift.option for shift in shifts)}
    # With no amount, spare words may well be the point: "go over softmax again".
    loosely = bool(shifts or (options and re.search(r"\d", in_digits(words)))) and is_order(words)
    if not (is_filler(rest, loosely=loosely) and named <= command.options.keys()):
        return None
    is_bid = _BIDS.search(in_digits(words)) or is_order(words) or REPEAT.search(said.words)
    if not (shifts or is_bid or (last and _CARRIES_ON.search(words))):
        return None
    if options.get("steps") == "1" or (name == "step" and "steps" in named - options.keys()):
        return None  # "one step", and "10 more" after it, are requests for `!step`
    return Change(options, shifts, data) if named or data or REPEAT.search(words) else None


def _it(said: Utterance, turn: Turn) -> str:
    """The option that "it" is: the one that was last changed, or the only one that was typed."""
    names = [name for name in last_fit.parts(said, turn.call)[1] if name in OPTIONS]
    if len(names) == 1 or (names and turn.call.options):
        return names[-1]
    return (
        "lr" if "lr" in names and re.search(r"\b(?:small|big|larg|slow|fast)", said.words) else ""
    )


async def _apply(said: Utterance, change: Change, name: str, done: list[Turn]) -> Reading | None:
    """Change the last fit, or the last view of it by this command."""
    since = next((n for n, it in enumerate(done) if it.call.name in (*FITS, "add")), len(done))
    fit = done[since : since + 1]
    view = next((it for it in done[:since] if it.call.name == name), None)
    if all(it.call.name in inputs.FORMULAS for it in done):
        return None
    text, kept = last_fit.parts(said, view.call) if view else ("", {})
    model = None if text and not change.shifts else await current.find(said.ctx)
    if not (view or (model and model.own)):
        return None
    turns = [view or done[0], *([] if text else fit)]
    turn = next((it for it in turns if it.message.off_record), turns[0])
    used, declared = amounts.used(model, fit, view), said.runner.commands[name].options
    for key in kept.keys() & OPTIONS.keys():
        used[key] = declared[key].option.parse(kept[key].split(",")[-1])
        used[key] = used[key][-1] if declared[key].option.many else used[key]
    options, wonders = dict(change.options), _WHAT_HAPPENS.search(said.words)
    for shift in change.shifts:
        if shift.option not in used:
            return None if wonders else Reading(amounts.unused(shift), turn)
        if wonders and name in FITS and change.is_vague:
            return Reading(amounts.comparison(shift, used), turn)
        options[shift.option] = amounts.shifted(shift, used[shift.option])
    if name in FITS and model:
        return Reading(last_fit.refit(said, model, options, change.data), turn)
    if change.data:
        kept = {k: it for k, it in kept.items() if k not in ("label", "features", "positive")}
        if model and not text and name in ("eval", "step", "animate"):
            carried = {"model": model.family.name} | last_fit.options(model)
            kept = {key: it for key, it in carried.items() if key in declared} | kept
    for key in options.keys() & kept.keys() if name == "compare" else ():
        if "," in kept[key] and "," not in options[key]:
            options[key] = f"{kept[key]},{options[key]}"
    return Reading(Call(name, change.data or text, last_fit.merged(kept, options)), turn)
