"""Answers, read and marked by what they mean. A vote is the answer in one standard form."""

import re
from dataclasses import dataclass
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from bot.arithmetic import evaluate
from bot.errors import UserError
from bot.teaching.cards import Card, Option
from bot.teaching.lesson import Kind
from bot.text import plain

_LONGEST = 200
_MOST_WORDS = 4
_BEFORE = re.compile(
    r"(?:(?:i (?:think|guess|say|got|get|vote|pick|choose)|i'?d say|i'?ll (?:say|go with)|maybe"
    r"|probably|perhaps|actually|it'?s|it is|is it|(?:my|the) (?:answer|guess)(?: is)?|answer|ans"
    r"|option|about|around|roughly|approx(?:imately)?|hm+|um+|wait|oops)\b"
    r"(?:[\s,:]|\.(?!\d))*|[~≈=]\s*)*"
)
_AFTER = re.compile(r"(?:[\s,]+(?:i think|i guess|maybe|probably|or so|for me)|-?ish)?[\s.!?]*$")
_LETTER = re.compile(r"[(\[]?([a-z])[)\].:]?")
_REASON = re.compile(r",? (?:because|since|cause|cos|bc)\b")
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {word: str(n) for n, word in enumerate(_SMALL)} | {"half": "0.5", "a half": "0.5"}


@dataclass(frozen=True, slots=True)
class Mark:
    right: bool
    slip: Option | None = None  # the known mistake that gives this answer


def letters(card: Card) -> str:
    """Those that name a card's options, if it is answered by letter."""
    return ascii_lowercase[: len(card.options)] if card.kind in (Kind.CHOICE, Kind.GUESS) else ""


def read(card: Card, text: str, *, meant: bool) -> str | None:
    """The vote in a text, if any. Unless it was `meant` as an answer, it must plainly be one."""
    if len(text) > _LONGEST:
        return None
    whole = " ".join(text.casefold().replace("’", "'").split()).strip("`*_\"'")
    core = _REASON.split(whole)[0] if meant else whole
    core = _AFTER.sub("", _BEFORE.sub("", core, count=1), count=1)
    if letters(card):
        return _letter(card, core) or _letter(card, whole)
    if card.kind is Kind.WORD:
        return _word(card, core, meant=meant)
    if whole == "+1" and not meant:  # agreement with someone
        return None
    value = _number(_without_units(core) if meant else core)
    return None if value is None else repr(value)


def is_hedge(card: Card, text: str) -> bool:
    """Whether a text tries several letters at once, as `a b c d` does."""
    words = set(_words(text.casefold())) - {"or", "and"}
    return bool(words) and words <= set(letters(card))


def mark(card: Card, vote: str) -> Mark:
    if card.kind is Kind.NUMBER:
        return _mark_number(card, float(vote))
    if card.kind is Kind.CHOICE:
        chosen: Option | None = card.options[letters(card).index(vote)]
    else:
        chosen = next((option for option in card.options if option.text == vote), None)
    return Mark(True) if chosen and chosen.right else Mark(False, chosen)


def _mark_number(card: Card, value: float) -> Mark:
    def gives(target: float) -> bool:
        in_percent = 0 < target < 1 < value and re.search(r"%|percent", card.text)
        given = value / 100 if in_percent else value
        return abs(given - target) <= card.within + 1e-9 * abs(target) + 1e-15

    if gives(card.answer):
        return Mark(True)
    slips = [slip for slip in card.options if gives(slip.value)]
    return Mark(False, min(slips, key=lambda slip: abs(slip.value - value), default=None))


def _letter(card: Card, text: str) -> str | None:
    known = letters(card)
    if (found := _LETTER.fullmatch(text)) and found[1] in known:
        return found[1]
    words, value = _words(text), _number(text)
    for letter, option in zip(known, card.options, strict=True):
        own = plain(option.text).casefold()
        if value is not None:
            if value == _number(own):
                return letter
        elif words and _words(own) in (words, _words(text.removeprefix(letter))):
            return letter
    return None


def _number(text: str) -> float | None:
    text = re.sub(r"^(?:minus|negative) ", "-", re.sub(r" ?per ?cent$", "%", text))
    try:
        return evaluate(_NUMBER_WORDS.get(text, text)) + 0.0
    except UserError:
        return None


def _without_units(text: str) -> str:
    """`z = 3` and `3 flowers` are 3."""
    text = re.split("[=≈]", text)[-1].strip()
    return re.sub(r"(?<=\d) (?!per ?cent|thousand|million|hundred|pi\b)[a-z]{3,}$", "", text)


def _word(card: Card, text: str, *, meant: bool) -> str | None:
    words = _words(text)
    # "Supervised learning" is "supervised" when the question itself speaks of learning.
    asked = set(_words(plain(card.text).casefold())) - {"not", "no", "or", "and"}
    asked -= {word for option in card.options for word in _words(option.text.casefold())}
    for given in (words, [word for word in words if word not in asked]):
        if known := _known(card, "".join(given)):
            return known.text
    hedged = any(word in ("or", "and") for word in words) or re.search(r"[,/]", text)
    named = {option.why for option in card.options for w in words if _known(card, w) is option}
    if meant and 0 < len(words) <= _MOST_WORDS and not hedged and len(named) < 2:
        return " ".join(words)
    return None


def _known(card: Card, given: str) -> Option | None:
    """The known word that this is, or is one slip of the fingers from."""
    spelt = [("".join(_words(plain(each.text).casefold())), each) for each in card.options]
    for word, option in spelt:
        if given and given.removesuffix("s") == word.removesuffix("s"):
            return option
    for word, option in spelt:
        # A different start or a digit makes another word: asymmetric, degree 2.
        comparable = len(word) >= 6 and given[:1] == word[0] and (given + word).isalpha()
        if comparable and OSA.distance(given, word) <= 1:
            return option
    return None


def _words(text: str) -> list[str]:
    """A text's words and signs, without an article in front."""
    words: list[str] = re.findall(r"(?<!\w)[-−](?=[\d.])|[^\W_]+|[<>=+^]", text.replace("'", ""))
    return words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words
