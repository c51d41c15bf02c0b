"""Answers, read and marked by what they mean. A vote is the answer in one standard form."""

import re
import unicodedata
from dataclasses import dataclass
from string import ascii_lowercase

from bot.arithmetic import evaluate
from bot.course.engine import terms
from bot.course.engine.attention import is_remark
from bot.course.engine.cards import AnswerOption, Card
from bot.course.engine.lesson import StepKind
from bot.errors import UserError
from bot.text import plain

_LONGEST = 200
_MOST_WORDS = 4
_AROUND = (  # words that may stand on either side of an answer
    r"i|i'?d|i'?ll|i'?m|would|will|think(?:ing)?|guess(?:ing)?|say|suppose|hope|reckon|believe|maybe|prob(?:ably)?"
    r"|perhaps|actually|def(?:initely)?|surely|obviously|it|it'?s|is|my|final|answer|also|still"
    r"|then|roughly|approx(?:imately)?|rounded|lol|haha|sorry|please|(?:but )?not sure"
    r"|(?:pretty |fairly |for )?sure|ig|imo|idk|tbh|mine|gonna|leaning"
)
_BEFORE = re.compile(
    rf"^(?:{_AROUND}|got|get|vote|pick|choose|take|make|meant?|go(?:ing)? (?:with|for)|same|like"
    r"|(?:chang|switch)(?:e|ed|ing)?(?: mine| it| my \w+)? to|that'?s|calculated|computed|found"
    r"|(?:must|should|gotta|has to|could|might) be|comes? (?:out )?(?:to|as)|getting|picked|chose"
    r"|calculator (?:says|gives)|the(?= answer)|ans|option|letter|about|around|at|hm+|um+|uh+|oh"
    r"|called|typo|nvm|never ?mind|scratch that|my bad|correction|mean|no(?=,| i | it)|well"
    r"|ok|okay|so|(?:no,? )?wait(?:,? no)?|w?oops|\+1 for)(?![\w'])(?:[\s:]|[.,](?!\d))*|^[~≈=]\s*"
)
_AFTER = re.compile(
    rf"(?:[\s,.?!-]+\(?(?:{_AROUND}|or so|for me|right|correct|too)\)?|(?<=[a-h]) 100%"
    r"| is the(?: right| correct)?(?: one)?"
    r"| \(?(?:to )?(?:\d|two|three) ?(?:d\.?p|decimal[a-z ]*)\)?"
    r"|-?ish|\s[:;]-?[()/dp]|[\s.,!?])$"
)
_ALL_BUT = re.compile(r"^not [^\s,]+(?:,| but)+ |,? (?:and )?not \S+$")  # "b, not a"
_LETTER = re.compile(r"[(\[]?([a-z])[)\].:]?")
_COMMENTED = re.compile(r"(.+?)(?:[,.;)]| [-–]| (?=(?:so|as|which) )) ?(?<= )([^\W\d].*)")
_RUN_ON = re.compile(r"([b-h]|\S*[\d%]) ((?:it|it'?s|the|that|that'?s|is|if|when|after|for) .*)")
_EXPLAINS = re.compile(r"(?:it|it'?s|the|as|which|so (?:class|it|it'?s|the))\b")
_SECOND_THOUGHT = re.compile(
    r"^(?:no|not|and|but|wait|wh(?:y|at|o)|whats|how)\b|\b(?:or|wrong|maybe|meant?|actually)\b"
)
_CORRECTION = re.compile(
    r"\b(?:actually|meant?|(?:chang|switch)\w*|typo|w?oops|sorry|correction|scratch|nvm|my bad"
    r"|wait|final|answer|ans|vote|option|not(?! sure))\b"
)
_PLACE = re.compile(r"(?:the )?(first|second|third|fourth|last)(?: one| option)?")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
_REASON = re.compile(r",? (?:because|since|cause|co[sz]|cuz|bc|bco?z|becuase|if i(?:'?m)?)\b.*")
_NAMED = re.compile(
    r"(?:[^\W\d]\w*|[^=≈ ]*\([^=≈]*\))(?: ?[=≈] ?|(?<=\b[a-z]) is )"
)  # "h = ", "σ(0.3) = "
_BUTTONS = str.maketrans({"🅰": "a", "🅱": "b"} | {0x1F1E6 + n: chr(97 + n) for n in range(26)})
_SMALL = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBER_WORDS = {word: str(n) for n, word in enumerate(_SMALL)} | {"half": "0.5", "a half": "0.5"}


@dataclass(frozen=True, slots=True)
class Mark:
    right: bool
    slip: AnswerOption | None = None  # the known mistake that gives this answer


def letters(card: Card) -> str:
    """Those that name a card's options, if it is answered by letter."""
    lettered = card.kind in (StepKind.CHOICE, StepKind.GUESS)
    return ascii_lowercase[: len(card.options)] if lettered else ""


def read(card: Card, text: str, *, meant: bool) -> str | None:
    """The vote in a text, if any. Unless it was `meant` as an answer, it must plainly be one."""
    if len(text) > _LONGEST:
        return None
    stripped = _strip_hedges(_tidy(text))
    if _checks_a_given(card, stripped) and not meant:
        return None
    return _alone(card, stripped, meant=meant) or _before_comment(card, stripped, meant=meant)


def is_try(card: Card, text: str) -> bool:
    """Whether words for the bot alone, without `!a`, are a try at an answer."""
    if len(text) > _LONGEST or is_remark(text):
        return False
    stripped = _strip_hedges(_tidy(text))
    votes = _alone(card, stripped, meant=True) and not _checks_a_given(card, stripped)
    return bool(votes) or _is_hedge(card, text)


def is_correction(text: str) -> bool:
    """Whether a vote says that it is one, or that it replaces another: "actually b"."""
    return bool(_CORRECTION.search(_tidy(text)))


def is_unlike(card: Card, text: str, vote: str) -> bool:
    """Whether a text is a question, only loosely an answer, or a whole number after a fraction."""
    new = read(card, text, meant=False)
    if new is None or text.endswith("?"):
        return True
    is_number = card.kind is not StepKind.WORD and not letters(card)
    return is_number and float(new).is_integer() and not float(vote).is_integer()


def _alone(card: Card, stripped: list[str], *, meant: bool) -> str | None:
    """The vote in a text that holds nothing else but hedging."""
    whole, core = stripped[0], stripped[-1]
    if letters(card):
        if letter := next(filter(None, (_letter(card, each) for each in stripped)), None):
            return letter
        place = terms.shortened(card, terms.words_of(core), meant=meant)
        return None if place is None else letters(card)[place]
    if card.kind is StepKind.WORD:
        known = (_word(card, each, meant=False) for each in stripped)
        return next(filter(None, known), None) or _word(card, core, meant=meant)
    if whole == "+1" and not meant:  # agreement with someone
        return None
    if named := _NAMED.match(core):
        core = core[named.end() :]
    value = _number(_without_units(core) if meant else core)
    return None if value is None else repr(value)


def _before_comment(card: Card, stripped: list[str], *, meant: bool) -> str | None:
    """The vote in "b, it is smooth" and "0.57 so class 1", unless the comment takes it back."""
    match = _COMMENTED.fullmatch(stripped[-1]) or (meant and _RUN_ON.fullmatch(stripped[-1]))
    if not match or "?" in stripped[0]:
        return None
    answer, comment = match.groups()
    if not (meant or _EXPLAINS.match(comment)):
        return None
    other_letter = set(comment.split()) & set(letters(card)) - {"a", answer}
    vote = _alone(card, _strip_hedges(answer), meant=False)
    second = _alone(card, _strip_hedges(comment), meant=False)
    if other_letter or _SECOND_THOUGHT.search(comment) or second not in (None, vote):
        return None
    return vote


def _checks_a_given(card: Card, stripped: list[str]) -> bool:
    """Whether a text only asks about a number that the question gives: "so z is 0.3, right?"."""
    named = _NAMED.match(stripped[-1])
    if not (named and stripped[0].endswith(("?", "right"))):
        return False
    return stripped[-1][named.end() :] in re.findall(r"-?\d+(?:\.\d+)?", card.text)


def _is_hedge(card: Card, text: str) -> bool:
    """Whether a text is about letters and picks none, as `a b c d` and `not b` are."""
    words = set(terms.words_of(text)) - {"or", "and", "not"}
    return bool(words) and words <= set(letters(card))


def mark(card: Card, vote: str) -> Mark:
    if card.kind is StepKind.NUMBER:
        return _mark_number(card, float(vote))
    if card.kind is StepKind.CHOICE:
        chosen: AnswerOption | None = card.options[letters(card).index(vote)]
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
    text = " ".join("".join(wide).split()).strip("`*_\"'“”")
    return re.sub(r"^<(.+)>$", r"\1", text)  # as in a usage line


def _strip_hedges(text: str) -> list[str]:
    """The text, and then with less and less of the hedging and reasons around its answer."""
    for wrapping in (_REASON, _AFTER, _BEFORE, _ALL_BUT):
        if (inner := wrapping.sub("", text, count=1)) != text:
            return [text, *_strip_hedges(inner)]
    return [text]


def _letter(card: Card, text: str) -> str | None:
    known = letters(card)
    if (match := _LETTER.fullmatch(text)) and match[1] in known:
        return match[1]
    words, value = terms.words_of(text), _number(text)
    for letter, option in zip(known, card.options, strict=True):
        own = plain(option.text).casefold()
        if value is not None:
            if value == _number(own):
                return letter
        elif words and terms.words_of(own) in (words, terms.words_of(text.removeprefix(letter))):
            return letter
    numbered = re.fullmatch(r"(?:option|choice) ([1-9])", text)
    if numbered and not any(_number(plain(each.text)) is not None for each in card.options):
        return known[int(numbered[1]) - 1 :][:1] or None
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
    return re.sub(
        r"(?<=\d) (?!per ?cent|thousand|million|hundred|pi\b|sec|min|moment)[a-z]{3,}$", "", text
    )


def _word(card: Card, text: str, *, meant: bool) -> str | None:
    words = terms.words_of(text)
    if known := terms.named(card, words):
        return known.text
    hedged = (
        {"or", "and", "not", "either", "both"} & {*words}
        or re.search(r"[,/]", text)
        or is_remark(text)
    )
    # A known word among others may be the answer or its opposite, so it is asked for again.
    unclear = any(terms.known(card, word) for word in text.split())
    if meant and 0 < len(words) <= _MOST_WORDS and not (hedged or unclear):
        return text
    return None
