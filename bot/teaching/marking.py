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
_AROUND = (  # words that may stand on either side of an answer
    r"i|i'?d|i'?ll|i'?m|would|will|think|guess|say|suppose|hope|reckon|believe|maybe|prob(?:ably)?"
    r"|perhaps|actually|def(?:initely)?|surely|obviously|it|it'?s|is|my|final|answer|also|still"
    r"|then|roughly|approx(?:imately)?|rounded|lol|haha|sorry|please|(?:but )?not sure"
    r"|(?:pretty |fairly |for )?sure|ig|imo|idk|tbh|mine|gonna|leaning"
)
_BEFORE = re.compile(
    rf"^(?:{_AROUND}|got|get|vote|pick|choose|take|make|meant?|go(?:ing)? (?:with|for)|same|like"
    r"|(?:chang|switch)(?:e|ing)?(?: mine)? to|that'?s|(?:must|should|gotta|has to|could|might) be"
    r"|calculator (?:says|gives)|the(?= answer)|ans|option|letter|about|around|at|hm+|um+|uh+|oh"
    r"|ok|so|(?:no,? )?wait|oops|\+1 for)(?![\w'])(?:[\s:]|[.,](?!\d))*|^[~≈=]\s*"
)
_AFTER = re.compile(
    rf"(?:[\s,.?!-]+\(?(?:{_AROUND}|or so|for me|right|correct|too)\)?|(?<=[a-h]) 100%"
    r"|-?ish|\s[:;]-?[()/dp]|[\s.,!?])$"
)
_ALL_BUT = re.compile(r"^not [^\s,]+(?:,| but)+ |,? (?:and )?not \S+$")  # "b, not a"
_LETTER = re.compile(r"[(\[]?([a-z])[)\].:]?")
_PLACE = re.compile(r"(?:the )?(first|second|third|fourth|last)(?: one| option)?")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_REASON = re.compile(r",? (?:because|since|cause|cos|cuz|bc)\b.*")
_NAMED = re.compile(
    r"(?:[^\W\d]\w*|[^=≈ ]*\([^=≈]*\))(?: ?[=≈] ?|(?<=\b[a-z]) is )"
)  # "h = ", "σ(0.3) = "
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
    peeled = _peel(_tidy(text))
    whole, core = peeled[0], peeled[-1]
    if letters(card):
        return next(filter(None, (_letter(card, each) for each in peeled)), None)
    if card.kind is Kind.WORD:
        known = (_word(card, each, meant=False) for each in peeled)
        return next(filter(None, known), None) or _word(card, core, meant=meant)
    if whole == "+1" and not meant:  # agreement with someone
        return None
    if named := _NAMED.match(core):
        core = core[named.end() :]
    value = _number(_without_units(core) if meant else core)
    return None if value is None else repr(value)


def is_hedge(card: Card, text: str) -> bool:
    """Whether a text is about letters and picks none, as `a b c d` and `not b` are."""
    words = set(_words(text.casefold())) - {"or", "and", "not"}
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
    readings = (value, value / 100) if card.in_percent and value >= 1 else (value,)

    def miss(target: float) -> float:
        return min(abs(reading - target) for reading in readings)

    def gives(target: float) -> bool:
        return miss(target) <= card.within + 1e-9 * abs(target) + 1e-15

    if gives(card.answer):
        return Mark(True)
    slips = [slip for slip in card.options if gives(slip.value)]
    return Mark(False, min(slips, key=lambda slip: miss(slip.value), default=None))


def _tidy(text: str) -> str:
    """In small plain letters, without emoji, quotes or emphasis."""
    text = text.translate(_BUTTONS).casefold().replace("’", "'")
    kept = (c for c in text if unicodedata.category(c) not in ("So", "Mn", "Cf") and c < "🏻")
    wide = (unicodedata.normalize("NFKC", c) if c >= "！" else c for c in kept)
    return " ".join("".join(wide).split()).strip("`*_\"'“”")


def _peel(text: str) -> list[str]:
    """The text, and then with less and less of the hedging and reasons around its answer."""
    for wrapping in (_REASON, _AFTER, _BEFORE, _ALL_BUT):
        if (inner := wrapping.sub("", text, count=1)) != text:
            return [text, *_peel(inner)]
    return [text]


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
    text = re.sub(r"^(-?)[o0]? ?(?:[.,·]|point) ?(?=\d+%?$)", r"\g<1>0.", text)
    text = re.sub(r"^(?:minus|negative) ", "-", re.sub(r" ?(?:per ?cent|pct)$", "%", text))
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
    hedged = (
        {"or", "and", "not", "either", "both"} & {*words}
        or re.search(r"[,/]", text)
        or is_remark(text)
    )
    # A known word among others may be the answer or its opposite, so it is asked for again.
    unclear = any(_known(card, word) for word in text.split())
    if meant and 0 < len(words) <= _MOST_WORDS and not (hedged or unclear):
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
