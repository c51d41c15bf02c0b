"""Other numbers for the last prediction or formula: "and for 5 and 2?"."""

import re
from collections.abc import Sequence

from bot.conversation.changes.words import is_filler, is_order, take_shifts
from bot.conversation.english import NUMBER
from bot.conversation.memory import Turn
from bot.conversation.requests.slots import in_digits
from bot.core.messages import Call
from bot.text import exact

# Each formula's inputs: their keys in its reply's `values`, and what people call them.
FORMULAS = {
    "sigmoid": {"z": "z|x|input"},
    "logit": {"p": "p|probability"},
    "loss": {
        "p": "p|h|probability|predict(?:ion|ed|s)?",
        "y": "y|(?:true |real |actual )?(?:class|label|answer)|truth",
    },
}
_NEGATED = re.compile(r"\b(?:negative|minus|negate|opposite(?: sign)?|flip sign)\b")
_BETWEEN = r"(?:\s|[=:]|\b(?:is|was|were|of|to|at|as)\b)*"


def changed(words: str, turn: Turn, features: Sequence[str]) -> Call | None:
    name, values = turn.call.name, turn.reply.values
    if name in FORMULAS:
        names, old = [*FORMULAS[name].values()], [values.get(key) for key in FORMULAS[name]]
    else:
        names = [re.escape(each.lower()).replace("_", "[_ ]") for each in features]
        old = values.get("point") or [None] * len(names)
    old = old if len(old) == len(names) else [None] * len(names)
    new = numbers(words, names, [it if isinstance(it, int | float) else None for it in old], name)
    return Call(name, " ".join(new)) if new else None


def numbers(words: str, names: list[str], old: list[float | None], command: str) -> list[str]:
    new = [None if value is None else exact(value) for value in old]
    about = [
        n for n, name in enumerate(names) if len(old) == 1 or re.search(rf"\b(?:{name})\b", words)
    ]
    if len(about) == 1 and None not in old:
        value = old[n := about[0]] or 0
        shifts, rest = take_shifts(re.sub(rf"\b(?:{names[n]})\b", "", words))
        if len(shifts) == 1 and not shifts[0].option and is_filler(rest):
            new[n] = exact(shifts[0].of(value))
            return [*map(str, new)] if shifts[0].times or shifts[0].plus else []
        if _NEGATED.search(rest) and is_filler(_NEGATED.sub("", rest)):
            new[n] = exact(-value)
            return [*map(str, new)] if value > 0 else []
    words = re.sub(r"\b(?:minus|negative) (?=[\d.])", "-", in_digits(_without_pronoun(words)))
    named = 0
    for index, name in enumerate(names):
        after = re.search(rf"\b(?:{name})\b{_BETWEEN}({NUMBER})", words)
        if found := after or re.search(rf"({NUMBER}) (?:{name})\b", words):
            new[index], words, named = found[1], words.replace(found[0], " "), named + 1
    bare = re.findall(rf"(?<![\w.]){NUMBER}", words)
    rest = re.sub(rf"(?<![\w.]){NUMBER}|\b(?:{command}|point|or)\b", "", words)
    if not is_filler(rest, loosely=bool(named) and is_order(words)):
        return []
    if re.search(r"[*/+^]|\d-", words) or (named and bare):
        return []  # a sum, or a number whose place is unclear
    if bare and (len(bare) == len(names) or command in ("sigmoid", "logit")):
        return bare
    if len(bare) == 1 and command == "loss":
        new[bare[0] in ("0", "1")] = bare[0]
    elif not named:
        return []
    return [] if None in new else [str(each) for each in new]


def _without_pronoun(words: str) -> str:
    return re.sub(r"\bone (?=with|that|at|of|where)|(?:this|that) one\b", "", words)
