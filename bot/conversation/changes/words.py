"""The words of a change, and above all of one that is relative: "double the steps"."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from bot.conversation.english import NUMBER
from bot.conversation.requests.slots import ENGLISH, in_digits, names_of, reworded

_DATA = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
OPTIONS = _DATA["options"]


def _phrase(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{pattern})(?![\w'])".replace("\n", ""))


REPEAT, FIT, _UP, _DOWN, _OTHER = (
    _phrase(_DATA[name]) for name in ("repeat", "fit", "up", "down", "other")
)
_ORDER = _phrase(_DATA["order"])
_STOP = _phrase("|".join([*(_DATA[it] for it in ("stop", "up", "down")), *map(names_of, OPTIONS)]))
_SPARE_WORDS = 2
_FILLER = _phrase(f"{_DATA['repeat']}|{_DATA['filler']}")
_FACTORS = {_phrase(words): factor for words, factor in _DATA["factors"].items()}
_MULTIPLIES = r"times|x|×|fold|factor|multipl\w+|divided?"
_TIMES = _phrase(
    rf"({NUMBER}) ?(?:times|x|×|fold)|(?:{_MULTIPLIES})(?:[a-z ]* (?:by|of))? ?({NUMBER})"
)
_PLUS = _phrase(
    rf"(?:by|another) ({NUMBER})"
    rf"|({NUMBER})(?=(?: \w+)? (?:more|extra|less|fewer|higher|lower|deeper))"
)
_MUCH = _phrase("much|way|far|lots?")


@dataclass(frozen=True, slots=True)
class Shift:
    """A change from the value that was used. With no amount it is the option's usual one."""

    option: str  # empty for "it"
    direction: int = 1
    times: float | None = None
    plus: float | None = None
    much: bool = False

    def of(self, value: float, option: str = "") -> float:
        usual = OPTIONS.get(option, {"times": 2})
        if self.times is not None:
            return value * float(self.times**self.direction)
        if self.plus is not None:
            return value + self.direction * self.plus
        if "plus" in usual:
            return value + self.direction * float(usual["plus"]) * (3 if self.much else 1)
        if value == 0:
            return float(self.direction > 0)
        return value * float(max(usual["times"], 10 * self.much) ** self.direction)


def plainly(words: str) -> str:
    return reworded(words, ENGLISH["rewordings"] | _DATA["rewordings"])


def is_order(words: str) -> bool:
    return bool(_ORDER.match(words) or REPEAT.search(words))


def is_filler(words: str, *, loosely: bool = False) -> bool:
    """Whether nothing is left that could alter what is meant."""
    rest = _FILLER.sub("", words)
    left = len(re.findall(r"[\w']+", rest))
    return not left or (loosely and left <= _SPARE_WORDS and not _STOP.search(rest))


def take_shifts(words: str) -> tuple[list[Shift], str]:
    """The clauses that are relative changes, and the rest of the sentence."""
    shifts, rest = [], []
    for clause in re.split(r"(,(?!\d)|\b(?:and|but|with)\b)", words):
        if not is_filler(in_digits(clause)) and (shift := _shift(clause, is_order(words))):
            shifts.append(shift)
        else:
            rest.append(clause)
    return shifts, "".join(rest)


def without_direction(words: str) -> str:
    """In "raise the threshold to 0.8", the number says it all."""
    return _DOWN.sub("", _UP.sub("", _OTHER.sub("", words)))


def _shift(clause: str, loosely: bool) -> Shift | None:
    times = plus = None
    for words, factor in _FACTORS.items():
        if words.search(clause):
            times, clause = factor, words.sub("", clause)
    down = _DOWN.search(clause) or "divide" in clause
    whole = clause = in_digits(clause)
    if found := _TIMES.search(clause) or _PLUS.search(clause):
        written = found[found.lastindex or 0]
        amount = float(written.rstrip("%")) / (100 if "%" in written else 1)
        if amount <= 0 or "%" in written:
            return None  # "by 10%" may be a share of the value, or points to add to it
        times, plus = (amount, None) if found.re is _TIMES else (None, amount)
        clause = re.sub(rf"\b(?:{_MULTIPLIES})\b", "", clause.replace(written, " "))
    option = ""
    for name, usual in OPTIONS.items():
        called = _phrase("|".join(filter(None, [names_of(name), usual.get("words")])))
        if not option and called.search(clause):
            option, clause = name, called.sub("", clause)
    directed = down or _UP.search(whole) or (_OTHER.search(whole) and (option == "seed" or plus))
    if not (directed or (times and (option or not found or found[2])) or (plus and option)):
        return None
    if not is_filler(_MUCH.sub("", without_direction(clause)), loosely=loosely and bool(option)):
        return None
    direction = -1 if down and not (times and times < 1) else 1
    return Shift(option, direction, times, plus, bool(_MUCH.search(whole)))
