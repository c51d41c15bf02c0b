"""Which of a question's own words or options a learner's words stand for."""

import re

from rapidfuzz.distance import OSA

from bot.teaching.attention import has_subject
from bot.teaching.cards import Card, Option
from bot.teaching.phrases import NEGATION
from bot.text import plain

_PADDING = re.compile(  # words that leave a term what it is: "a binary classification problem"
    r"problem|task|set|data|dataset|learning|function|model|method|algorithm|technique|term|score"
    r"|type|kind|of|one|binary|linear|simple|plain|just"
)
_ENDING = re.compile(
    r"(?<=\w{4})(?:if(?:y|ying|ier|ied|ication)|at(?:e|ion)|ion|ing|ment|ity|ed?)$"
)


def words_of(text: str) -> list[str]:
    """A text's words and signs, without an article in front."""
    text = plain(text).casefold().replace("'", "")
    words: list[str] = re.findall(r"(?<!\w)[-−](?=[\d.])|[^\W_]+|[<>=+^]", text)
    return words[1:] if len(words) > 1 and words[0] in ("a", "an", "the", "it") else words


def named(card: Card, words: list[str]) -> Option | None:
    """The known word that these amount to, without padding and what the question says itself."""
    asked = set(words_of(card.text)) - {"not", "no", "or", "and"}
    asked -= {word for option in card.options for word in words_of(option.text)}
    new = [word for word in words if word not in asked]
    bare = [word for word in new if not _PADDING.fullmatch(word)]
    return next(filter(None, (known(card, "".join(each)) for each in (words, new, bare))), None)


def known(card: Card, given: str) -> Option | None:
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
    return comparable and OSA.distance(given, word) <= (2 if len(word) >= 13 else 1)


def _is_form(given: str, word: str) -> bool:
    """As classify is of classification, and regularize of regularisation."""
    return len({_ENDING.sub("", each.replace("z", "s")) for each in (given, word)}) == 1
