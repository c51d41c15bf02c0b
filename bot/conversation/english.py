"""The small words that every reader of plain talk has to get past."""

import re
from functools import lru_cache

from bot.conversation.notes.keywords import normalise

NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?%?"
YES = r"(?:y|ye+[sahp]*|yup|ok(?:ay)?|sure|please|do it|go ahead|go on|correct|exactly)"
NO = r"(?:no?|nope|nah|cancel|never ?mind|neither|none)"
COURTESY = r"(?:please|thanks?(?: you)?|ty|kindly)"
_OPENING = re.compile(
    rf"\A(?:(?:hi|hello|hey|yo|ok(?:ay)?|so|oh+|ah+|well|also|wait|sir|mentor|{COURTESY}"
    r"|excuse me|quick (?:q|question)|one (?:more )?(?:doubt|question))\b[\s,.:!]*)+"
)
_ASKS = re.compile(
    r"\?|^(?:but |and )?(?:wh(?:at|y|ich|en|ere)|how|is|are|can|could|do|does|should|explain)\b"
    r"|\b(?:do ?n[o']?t (?:really )?(?:understand|get)|confused (?:about|by)"
    r"|some(?:one|body) explain)"
)
_CLOSING = re.compile(rf"(?:[\s,.?!]+|\b(?:{COURTESY}|sir|in advance)\b)\Z")


@lru_cache(maxsize=8192)
def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For patterns made from the tables, of which there are more than `re` keeps compiled."""
    return re.compile(pattern, flags)


def core(text: str) -> str:
    """The sentence without greetings, courtesies and final marks, unless nothing else is left."""
    whole = normalise(re.sub(r"[\s,.?!]{20,}", " ", text.replace("−", "-")))
    words = _OPENING.sub("", whole)
    while (shorter := _CLOSING.sub("", words)) != words:
        words = shorter
    return words or whole.strip(" ,.?!")


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or bool(_ASKS.search(core(text)))


def is_yes(words: str) -> bool:
    return bool(re.fullmatch(rf"\W*{YES}(?:\W+(?:{YES}|{COURTESY}|do))*\W*", words, re.I))


def is_no(words: str) -> bool:
    return bool(re.fullmatch(rf"\W*{NO}(?:\W+(?:{NO}|{COURTESY}))*\W*", words, re.I))
