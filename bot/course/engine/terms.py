"""Which of a question's own words or options a learner's words stand for."""

import re

from rapidfuzz.distance import OSA

from bot.course.engine.attention import has_subject
from bot.course.engine.cards import AnswerOption, Card
from bot.course.engine.phrases import NEGATION
from bot.text import plain

_PADDING = re.compile(  # words that leave a term what it is: "a binary classification problem"
    r"problem|task|set|data|dataset|learning|function|model|method|algorithm|technique|term|score"
    r"|type|kind|of|one|binary|linear|simple|plain|just|machine|ml|approach|metric|values?|shaped?"
    r"|curve|split|the|an?|has|very|clearly|badly|strictly|heavily|severely"
)
_TURNING = re.compile(  # these change a term's meaning, even where the question has them too
    r"not?|non|un|semi|(?:high|low|large|small)(?:e?r)?|true|false|positive|negative|more|less"
    r"|over|under|and|or"
)
_TWINS = re.compile(r"max|min|m[ai]cro|int(?:er|ra)|hyp(?:er|o)")  # close in spelling only
_MOST_WORDS = 12
_ENDING = re.compile(
    r"(?<=\w{4})(?:if(?:y|ying|ier|ied|ication)|at(?:e|ion)|ion|ing|e?ment|ity|e[dr]?)$"
)


def words_of(text: str) -> list[str]:
    """A text's words and signs, without an article in front."""
    text = plain(text).casefold().replace("'", "")
    words: list[str] = re.findall(r"(?<!\w)[-−](?=[\d.])|[^\W_]+|[<>=+^]", text)
    return words[1:] if len(words) > 1 and words[0] in ("a", "an", "the", "it") else words


def named(card: Card, words: list[str]) -> AnswerOption | None:
    """The known word that these amount to, without padding and what the question says itself.

    Several terms that agree are one answer: "recall (sensitivity)", "L1 regularisation".
    """
    if len(words) > _MOST_WORDS:
        return None
    own = {word for option in card.options for word in words_of(option.text)}
    asked = {word for word in words_of(card.text) if not _TURNING.fullmatch(word)}
    spare = {w for w in words if (w in asked or _PADDING.fullmatch(w)) and not known(card, w)}
    for left_out in (set(), spare - own, spare):
        if options := _terms(card, [word for word in words if word not in left_out]):
            return options[0] if len({(each.right, each.why) for each in options}) == 1 else None
    return None


def _terms(card: Card, words: list[str]) -> list[AnswerOption]:
    """The known terms that the words are made of, longest first, unless one is left over."""
    for end in range(len(words), 0, -1):
        if first := known(card, "".join(words[:end])):
            joined = words[end : end + 1] in (["and"], ["or"], ["aka"])
            rest = _terms(card, words[end + joined :])
            return [first, *rest] if rest or end == len(words) else []
    return []


def known(card: Card, given: str) -> AnswerOption | None:
    """The known word that this is, is a form of, or is a slip of the fingers from."""
    spelt = [("".join(words_of(each.text)), each) for each in card.options]
    for same in (_is_same, _is_slip, _is_form):
        for word, option in spelt:
            if given and same(given, word):
                return option
    return None


def shortened(card: Card, words: list[str], *, meant: bool) -> int | None:
    """The place of the one option that these words are part of: most of it, unless `meant`."""
    part = " ".join(words)
    owns = [words_of(option.text) for option in card.options]
    places = [n for n, own in enumerate(owns) if f" {part} " in f" {' '.join(own)} "]
    if len(places) != 1 or len(part) < 3 or not has_subject(part):
        return None
    own = owns[places[0]]
    turned = NEGATION.findall(part) != NEGATION.findall(" ".join(own))
    enough = meant or len(words) >= max(3, len(own) * 2 / 3)
    return places[0] if enough and not turned else None


def _is_same(given: str, word: str) -> bool:
    return given.removesuffix("s") == word.removesuffix("s")


def _is_slip(given: str, word: str) -> bool:
    """A different start or a digit makes another word: asymmetric, degree 2."""
    comparable = len(word) >= 6 and given[0] == word[0] and (given + word).isalpha()
    if len(twins := _TWINS.findall(f"{given} {word}")) == 2 and twins[0] != twins[1]:
        return False
    return comparable and OSA.distance(given, word) <= (2 if len(word) >= 13 else 1)


def _is_form(given: str, word: str) -> bool:
    """As classify is of classification, and regularize of regularisation."""
    return len({_ENDING.sub("", each.replace("z", "s")) for each in (given, word)}) == 1
