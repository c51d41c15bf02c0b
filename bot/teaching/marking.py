"""Answers, read and marked by what they mean. A vote is the answer in one standard form."""

import re
import unicodedata
from dataclasses import dataclass
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from bot.arithmetic import evaluate
from bot.errors import UserError
from bot.teaching.attention import is_remark
from bot.teaching.cards import Card, Option
from bot.teaching.lesson import Kind
from bot.text import plain

_LONGEST = 200
_MOST_WORDS = 4
_BEFORE = re.compile(
    r"(?:(?:(?:i|i'?d|i'?ll|i'?m|i would|i will) )?(?:think|guess|say|got|get|vote|pick|choose"
    r"|reckon|believe|meant?|go(?:ing)? (?:with|for)|(?:chang|switch)(?:e|ing)?(?: mine)? to)"
    r"|maybe|probably|perhaps|actually|definitely|surely|obviously|it'?s|it is|is it|that'?s"
    r"|(?:it )?(?:must|should|gotta|has to|could|might) be|(?:my )?calculator (?:says|gives)"
    r"|(?:(?:my|the|final) )*(?:answer|guess)(?: is)?|ans|option|about|around|roughly|at"
    r"|approx(?:imately)?|hm+|um+|uh+|oh|ok|so|then|(?:no,? )?wait|oops|sorry)\b"
    r"(?:[\s:]|[.,](?!\d))*|[~≈=]\s*"
)
_AFTER = re.compile(
    r"(?:[\s,]+(?:i think|i guess|i believe|maybe|probably|or so|for me|for sure|right|then|lol"
    r"|haha|obviously|please|it is|final answer)|-?ish|\s[:;]-?[()/dp]|[\s.!?])$"
)
_ALL_BUT = re.compile(r"^not [^\s,]+(?:,| but)+ |,? (?:and )?not \S+$")  # "b, not a"
_LETTER = re.compile(r"[(\[]?([a-z])[)\].:]?")
_PLACE = re.compile(r"(?:the )?(first|second|third|fourth|last)(?: one| option)?")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_REASON = re.compile(r",? (?:because|since|cause|cos|cuz|bc)\b")
_NAMED = re.compile(r"(?:[^\W\d]\w*|[^=≈ ]*\([^=≈]*\)) ?[=≈] ?")  # "h = ", "σ(0.3) = "
_BUTTONS = str.maketrans({"🅰": "a", "🅱": "b"} | {0x1F1E6 + n: chr(97 + n) for n in range(26)})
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
    whole = _tidy(text)
    core = _core(whole)
    if letters(card):
        return _letter(card, whole) or _letter(card, core)
    if card.kind is Kind.WORD:
        return _word(card, whole, meant=False) or _word(card, core, meant=meant)
    if whole == "+1" and not meant:  # agreement with someone
        return None
    if named := _NAMED.match(core):
        core = core[named.end() :]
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


def _tidy(text: str) -> str:
    """In small plain letters, without emoji, quotes or emphasis."""
    text = text.translate(_BUTTONS).casefold().replace("’", "'")
    kept = (c for c in text if unicodedata.category(c) not in ("So", "Mn", "Cf") and c < "🏻")
    wide = (unicodedata.normalize("NFKC", c) if c >= "！" else c for c in kept)
    return " ".join("".join(wide).split()).strip("`*_\"'“”")


def _core(text: str) -> str:
    """An answer without the hedging and the reasons around it."""
    text, before = _REASON.split(text)[0], ""
    while text != before:
        before = text
        if lead := _BEFORE.match(text):
            text = text[lead.end() :]
        text = _ALL_BUT.sub("", _AFTER.sub("", text))
    return text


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
    place = _PLACE.fullmatch(text)
    return known[_PLACES[place[1]]] if place and _PLACES[place[1]] < len(known) else None


def _number(text: str) -> float | None:
    if re.fullmatch(r"[\d.]+[-–][\d.]+", text):  # a range
        return None
    text = re.sub(r"^(-?)[o0]?[.,·] ?(?=\d+%?$)", r"\g<1>0.", text)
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
    hedged = {"or", "and", "not"} & {*words} or re.search(r"[,/]", text) or is_remark(text)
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
    return words[1:] if len(words) > 1 and words[0] in ("a", "an", "the", "it") else words
