"""Reading "I get this number, but it should be that", or "at these weights my cost is…"."""

import re
from dataclasses import replace

import numpy as np

from bot.conversation.code.finding import Finding
from bot.conversation.code.patterns import table
from bot.conversation.code.recomputing import LN2, Typed, by_ratio, of_sigmoid, on_model
from bot.conversation.english import NUMBER
from bot.conversation.utterance import Utterance
from bot.models.commands import current

_VALUE = (
    rf"(?:[\[(]+ ?(?:{NUMBER}\.?[, ]*+){{1,20}}+[\])]+"
    rf"|(?<![\w.]){NUMBER}(?:(?:, ?{NUMBER}){{2,20}})?)"
)
_LINK = r"(?: (?:is|of|as|be|a|an|out|to|about|around|like|cost|loss|gradient|dw))*[ :=]*"
_SUBJECT = re.compile(r"\b(?:(?P<gradient>grad(?:ient)?s?\b(?! desc)|dw\b)|cost|loss|mse)")
_EXPECTED = re.compile(
    r"(?:should (?:be|get|give)|supposed to (?:be|get)|must be|expect\w*(?: \w+)?|instead of|, not"
    r"|answer|yours|your (?:cost|loss|gradient)"
    r"|(?:you|book|notes?|lesson|sklearn|tutorial|video|course|solution|friend)"
    rf" (?:get|got|say|said|give|show|ha)s?){_LINK}({_VALUE})"
)
_THEIRS = re.compile(
    r"\b(?:get(?:ting)?|got|have(?= \[)|gives?(?: me)?|prints?|returns?|shows?|mine"
    r"|comes?|is|are|starts at"
    rf"|cost|loss|gradient|zero(?=:)){_LINK}({_VALUE})"
)
_AT_ZERO = re.compile(
    r"\bzero(?:ed)? (?:weights|theta|init)|\b(?:weights|theta|w)(?: (?:are|all|at|set|to|is))*"
    r"[ =]+(?:zeros?|0(?![.,]? ?-?\d))|\b(?:all|from|with|at) zeros?\b(?: weights)?"
)
_AT_START = re.compile(
    r"\b(?:initial|starting|first|at the (?:start|beginning)|before training|iteration 0)\b"
)
_WEIGHTS = re.compile(rf"\b(?:weights?|theta|w){_LINK}({_VALUE})")
_BIAS = re.compile(rf"\b(?:bias|b){_LINK}({NUMBER})")
_SIGMOID = re.compile(rf"\bsigmoid(?: of |\()({NUMBER})")
_OWN = re.compile(r"\b(?:my|mine|for me|i(?: am|'?m)? (?:get|got|getting|have))\b")
_OTHERS = re.compile(r"\b(?:yours|notes|book|lesson|tutorial|solution|expected|numerical|should)\b")
_ABOUT_AN_IDEA = re.compile(r"\b(?:why|stuck|stays?|always|after|then|goes|went)\b")


async def trace(said: Utterance) -> Finding | None:
    words = said.words
    subject = _SUBJECT.search(words)
    expected, words = _take(_EXPECTED, words)
    words, zero = _AT_ZERO.subn("zero", words)
    weights, words = _take(_WEIGHTS, words)
    bias, words = _take(_BIAS, words)
    score, words = _take(_SIGMOID, words)
    theirs, words = _take(_THEIRS, words)
    if not _OWN.search(said.words):
        return None
    if not theirs:
        return _in_words(said.words) if subject else None
    is_gradient = bool(subject and subject["gradient"]) or len(theirs.values) > 1
    with np.errstate(all="ignore"):
        if score and not subject:
            return of_sigmoid(theirs, score.values)
        if expected and (subject or expected.is_near(LN2)):
            return by_ratio(theirs, expected, is_gradient)
        if not (subject and (zero or weights or _AT_START.search(words))):
            return None
        if model := await current.find(said.ctx):
            given = [*(bias.values if bias else ()), *(weights.values if weights else ())]
            finding = on_model(theirs, model, np.array(given), is_gradient)
        elif weights or is_gradient or re.search("mse|linear|squared|softmax", words):
            return None
        elif finding := by_ratio(theirs, Typed(LN2, np.zeros(1)), is_gradient):
            finding = replace(finding, hint=f"The log loss starts at 0.6931. {finding.hint}")
    # First weights may be random, so only a number that is explained shows that they were zeros.
    if not finding or (finding.name in ("unknown", "maybe sum") and not (zero or weights)):
        return None
    return finding if finding.fix or not _ABOUT_AN_IDEA.search(words) else None


def _in_words(words: str) -> Finding | None:
    """They give no numbers, only how theirs compare with someone else's."""
    entries = table("wrong_numbers").items() if _OTHERS.search(words) else ()
    fitting = (each for each in entries if re.search(each[1].get("words", "$^"), words))
    return next((Finding.of(name, entry, {}) for name, entry in fitting), None)


def _take(pattern: re.Pattern[str], words: str) -> tuple[Typed | None, str]:
    """The numbers that a pattern finds, and the sentence without them."""
    found = pattern.search(words)
    typed = re.findall(NUMBER, found[1]) if found else []
    if not found or any("%" in each or not abs(float(each)) < 1e15 for each in typed):
        return None, words
    # A whole unit of the last digit, because people cut digits off as well as round them.
    units = [_last_unit(each) for each in typed]
    numbers = Typed(np.array([float(each) for each in typed]), np.array(units))
    return numbers, words[: found.start()] + words[found.end() :]


def _last_unit(typed: str) -> float:
    digits, _, power = typed.partition("e")
    return float(f"1e{power or 0}") * 0.1 ** len(digits.partition(".")[2])
