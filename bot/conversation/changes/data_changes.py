"""Changes to the last fit's data: "only the size this time", "add (3, 3) blue and refit"."""

import re

from bot.conversation.changes import last_fit
from bot.conversation.changes.words import REPEAT, is_filler, plainly
from bot.conversation.english import core
from bot.conversation.memory import Turn
from bot.conversation.requests.points import column_patterns, cut_points
from bot.conversation.utterance import Reading, Utterance
from bot.datasets import Origin
from bot.datasets.fields import words_of
from bot.models.commands import current

_ADDS = re.compile(r"\b(?:add|include|throw in|plus)\b")
_AS_WELL = re.compile(r"\b(?:also|too|as well|include|what if|to (?:it|that|(?:the|my) data))\b")
_KEEPS = re.compile(r"\b(?:only|just|alone|using|use)\b")
_DROPS = re.compile(r"\b(?:without|drop|remove|ignore|exclude|(?:leave|take) out|get rid of)\b")
_COLUMNS = re.compile(r"\b(?:columns?|feature|measurements?|inputs?|variables?|ones)\b")


async def read(said: Utterance, words: str, last: Turn) -> Reading | None:
    is_change = any(each.search(words) for each in (_ADDS, _KEEPS, _DROPS))
    if not (is_change and last.call.name in last_fit.FITS):
        return None
    if not (model := await current.peek(said.ctx)):
        return None
    if features := _features(words, [column.name for column in model.data.columns]):
        return Reading(last_fit.refit(said, model, {"features": ",".join(features)}, ""), last)
    old = last_fit.parts(said, last.call)[0]
    new, rest = cut_points(said.text, said.runner.commands[last.call.name])
    # With no word of the last fit, "add a point" is for the board.
    adds = _ADDS.search(words) and (REPEAT.search(words) or _AS_WELL.search(said.text.lower()))
    if old and new and adds and model.data.origin is Origin.TYPED:
        rest = re.sub(r"\b(?:point|dot|new|extra|outlier)\b", "", plainly(core(rest)))
        if is_filler(_ADDS.sub("", rest)):
            return Reading(last_fit.refit(said, model, {}, f"{old}; {new}"), last)
    return None


def _features(words: str, names: list[str]) -> list[str]:
    """The columns that remain. A word that several share, such as "petal", names them all."""
    patterns = column_patterns(names)
    named = {name for name in names if re.search(patterns[name], words)}
    rest = re.sub("|".join(patterns.values()), "", words)
    for word in re.findall(r"[a-z]{3,}", rest):
        if sharing := {it for it in names if word.removesuffix("s") in words_of(it).split()}:
            named, rest = named | sharing, rest.replace(word, "")
    drops = bool(_DROPS.search(rest))
    if not (named and (drops or _KEEPS.search(rest))):
        return []
    is_all = is_filler(_COLUMNS.sub("", _DROPS.sub("", _KEEPS.sub("", rest))))
    return [name for name in names if (name in named) != drops] if is_all else []
