"""Replies to "Is everyone following?" and its like, read against the question that was asked.

Each clause may hold a sign of following or of being lost, or else a bare yes or no. Words beyond
those in `phrases` suggest that a reply is about something else.
"""

import re
from enum import Enum, auto
from typing import Literal

from rapidfuzz.distance import OSA

from bot.course.engine import phrases

GoOn = Literal["yes", "no", "either"]  # the bare answer that means "go on"

_LONGEST = 200
_TO_SOMEONE = re.compile(r"\s*@?[^\s:]+: ")


class Understanding(Enum):
    FOLLOWING = auto()
    LOST = auto()


def go_on(question: str) -> GoOn:
    """Which bare answer to a question means that the class can go on."""
    asked = _words((re.findall(r"[^.!?]+\?", question) or [question])[-1][-_LONGEST:])
    if phrases.ASKS_PRESENCE.search(asked):
        return "either"
    return "no" if phrases.ASKS_TROUBLE.search(asked) else "yes"


def is_confused(text: str) -> bool:
    """Whether someone says that they are lost, whatever was asked."""
    return bool(phrases.CONFUSED.match(_words(text)))


def has_subject(text: str) -> bool:
    """Whether a lost learner says by what, so that `!ask` has something to answer."""
    return bool(_off_topic_words(_words(text)))


def is_doubt(text: str) -> bool:
    """Whether a reply to a check is a question about the lesson: "why the minus?"."""
    if len(text) > _LONGEST or _TO_SOMEONE.match(text):
        return False
    for words in map(_words, [text, *re.split(r"(?i)[,.;!] |\bbut\b", text)]):
        asks = phrases.ASKS.match(words)
        about_something = asks and asks["about"] and _off_topic_words(words[asks.end() :])
        if about_something and not phrases.SMALL_TALK.search(words):
            return True
    return False


def is_remark(text: str) -> bool:
    """Whether a few words are a question or a courtesy, and so no try at an answer."""
    words = _words(text)
    asks = text.endswith("?") or phrases.ASKS.match(words)
    return bool(asks or phrases.COURTESY.match(words) or (words and not _off_topic_words(words)))


def read(text: str, go: GoOn) -> Understanding | None:
    """What a reply to a check means, or None if it is about something else."""
    if re.fullmatch(r"\s*\?+\s*", text):
        return Understanding.LOST
    if len(text) > _LONGEST or _TO_SOMEONE.match(text):
        return None
    if (partly := phrases.ALL_BUT.match(_words(text))) and not _off_topic_words(partly["rest"]):
        return Understanding.LOST
    *earlier, last = (_understanding(part, go) for part in re.split(r"(?i)\bbut\b", text))
    # What follows "but" is what counts, so only that can say "go on".
    if last is Understanding.FOLLOWING:
        return None if is_doubt(text) else last
    return Understanding.LOST if Understanding.LOST in (*earlier, last) else None


def _understanding(part: str, go: GoOn) -> Understanding | None:
    off_topic = len(_off_topic_words(_words(part)))
    clauses = [_words(clause) for clause in re.split(r"[,.;!?]", part)]
    signs = {_sign(clause, off_topic) for clause in clauses} - {None}
    if signs := signs or {_bare(clause, off_topic, go) for clause in clauses} - {None}:
        return Understanding.LOST if Understanding.LOST in signs else Understanding.FOLLOWING
    return None


def _sign(clause: str, off_topic: int) -> Understanding | None:
    """What a clause says by itself, in a reply with so many words about other things."""
    clause = re.sub(r"^no (?=i |im |all |its |lost)|^couldnt be |right now", "", clause)
    for sign, is_fine, most in (
        (phrases.PLAINLY_LOST, False, _LONGEST),
        (phrases.PLAINLY_FINE, True, _LONGEST),
        (phrases.LOST, False, 0),
        (phrases.FINE, True, 0),
    ):
        if off_topic <= most and (match := sign.search(clause)):
            if is_fine != bool(phrases.NEGATION.search(clause, 0, match.end())):
                return Understanding.FOLLOWING if off_topic <= 1 else None
            return Understanding.LOST
    return Understanding.LOST if not off_topic and phrases.HALF.search(clause) else None


def _bare(clause: str, off_topic: int, go: GoOn) -> Understanding | None:
    """What a yes or a no means. "Yes, about the bias" has a doubt, and may name it."""
    if go == "no" and phrases.ONLY.match(clause):
        return Understanding.LOST
    if phrases.NO.search(clause) or phrases.NEGATION.search(clause):
        answer, most = "no", 0
    elif phrases.YES.search(clause):
        answer, most = "yes", 2 * (go == "no")
    elif go == "no" and phrases.SOME.search(clause):
        answer, most = "yes", 0
    else:
        return None
    if off_topic > most:
        return None
    return Understanding.FOLLOWING if go in (answer, "either") else Understanding.LOST


def _off_topic_words(words: str) -> list[str]:
    """The words that are about something else than following the class."""
    known = {
        place
        for pattern in phrases.IN_A_REPLY
        for match in pattern.finditer(words)
        for place in range(*match.span())
    }
    return [word[0] for word in re.finditer(r"\S+", words) if word.start() not in known]


def _words(text: str) -> str:
    """A reply's words in one spelling. A long text is about something else, and has none."""
    text = text.casefold().translate(phrases.SIGNS).strip() if len(text) <= _LONGEST else ""
    words = re.findall(r"[+-]1\b|^\++$|\bo/|[^\W_]+", re.sub(r"\buh.huh", "yes", text))
    return " ".join(map(_respelt, words))


def _respelt(word: str) -> str:
    near = (known for known in phrases.OFTEN_MISSPELT if OSA.distance(word, known) == 1)
    return phrases.SPELLINGS.get(word) or next(near, word)
