"""Replies to "Is everyone following?" and its like, read against the question that was asked."""

import re
from enum import Enum, auto
from typing import Literal

GoOn = Literal["yes", "no", "either"]  # the bare answer that means "go on"


class Mood(Enum):
    FOLLOWING = auto()
    LOST = auto()


_TROUBLE = r"(?:doubts?|questions?|problems?|issues?|trouble|queries)"
_ASKS_PRESENCE = re.compile(
    r"\b(?:afk|away|asleep|awake|who(?: i)?s here|(?:one|you|still) there)\b"
)
_ASKS_TROUBLE = re.compile(
    rf"\b(?:any(?: \w+)? {_TROUBLE}|^{_TROUBLE}|unclear|lost|confus\w+|stuck|puzzl\w+|unsure"
    r"|not (?:clear|follow\w*)|too (?:fast|quick\w*)|slow down|clarif\w+|repeat"
    r"|(?:explain|go over|go through|say|hear)\b.*\b(?:again|differently|another way))\b"
)
_GRASP = (
    r"(?:(?:get|got|getting)(?= (?:it|th\w+|you|wh\w+|how|any\w*)\b|$)|understand\w*"
    r"|understood|follow\w*|see (?:it|why|how|what))"
)
_CONFUSED = re.compile(
    r"^(?:(?:im|i am|am|were|still|so|now|a|bit|little|kinda|kind of|totally|completely|really"
    r"|very|quite|sorry|no|yes|yeah|wait|i|got|feel|ok|but|um|hmm) )*"
    r"(?:lost|confused)\b(?! (?:my|the|conn))"
    r"|\b(?:lost me|im (?:still |so |a bit )?(?:lost|confused)\b(?! my)|makes no sense"
    r"|(?:doesnt|does not|didnt) make (?:any |much )?sense"
    r"|(?:this|that)(?:s| is) (?:\w+ )?confusing)"
    rf"|(?:^|\b(?:i|im|still|sorry|no) )(?:dont|didnt|do not|did not|cant|cannot|not) "
    rf"(?:\w+ly |quite )?{_GRASP}"
    r"(?: (?:it|this|that|you|any\w*|at all|sorry|yet|part|bit|the last \w+))*$"
)
_DOUBTFUL = re.compile(
    r"\b(?:not (?:really|quite|sure|yet|clear|so|fully|exactly|entirely|at all|much|ok|good|ready)"
    rf"|(?:dont|didnt|do not|did not|cant|not) (?:\w+ )?{_GRASP}|unclear|confusing|no (?:idea|clue)"
    r"|too fast|slow down|slower|idk|dunno|dont know"
    r"|(?:explain|say|go over)\b.*\bagain|rephrase"
    r"|repeat(?= (?:it|that|this|please|pls|the last)\b|$)"
    r"|(?:can|could) you explain|(?:i have|i got|got) (?:a|one|some) (?:doubt|question)s?)\b"
    r"|^(?:hu+h|wha+t|wat|wut|eh|wait what|come again|again|help|kinda|sort of|a bit|a little|-1)$"
)
_NOT_REALLY = re.compile(r"(?:no )?not (?:really|yet|at all|so far|now|right now|from me|for me)")
_YES = r"y|ye+[sahp]*|yup+|ya+[hs]?|aye|sure|indeed|absolutely|definitely|of course|i do|i am|mhm"
_NO = r"n|no+|nope|nah|na|not|none|nothing"
_FINE = (
    rf"\+1|o+k+(?:ay|ey|ie)?|k+|alright|right|fine|good|great|cool|nice|perfect|clear|crystal|done"
    r"|got (?:it|that)|gotcha|i (?:get|got) it|i see|(?:i )?understand|understood"
    r"|(?:i )?follow(?:ing)?"
    r"|makes sense|with you|ready|here|present|back|go on|go ahead|carry on|move on|keep going"
    r"|continue|proceed|lets go|next|not (?:afk|away|lost|confused)|i think so|o/"
    rf"|no(?: more)? {_TROUBLE}"
)
_FILLER = (
    r"im|its|it|is|that|thats|this|all|so|far|now|very|much|pretty|totally|still|we|were|are|me|too"
    r"|same|for|from|to|thanks|thank you|thx|ty|please|pls|sir|maam|mentor|oh|ah|and|sounds|looks"
)
_PHRASE = re.compile(
    rf"(?:(?P<fine>{_FINE})|(?P<yes>{_YES})|(?P<no>{_NO})|(?P<filler>{_FILLER}))(?: |$)"
)
_REMARK = re.compile(
    r"(?:whats?|why|how|when|where|which|who|can|could|is|are|does|do|tell me"
    r"|hi|hello|hey|thanks?|thx|ty|lol|sorry|brb|bye)\b"
)
_SIGNS = str.maketrans(
    dict.fromkeys("👍👌✅✔🙂", " ok ") | dict.fromkeys("👎😕🤔❓", " huh ") | {"'": "", "’": ""}
)
_LONGEST = 200


def go_on(question: str) -> GoOn:
    """Which bare answer to a question means that the class can go on."""
    asked = _words((re.findall(r"[^.!?]+\?", question) or [question])[-1])
    if _ASKS_PRESENCE.search(asked):
        return "either"
    return "no" if _ASKS_TROUBLE.search(asked) else "yes"


def is_confused(text: str) -> bool:
    """Whether someone says that they are lost, whatever was asked."""
    return len(text) <= _LONGEST and bool(_CONFUSED.search(_words(text)))


def is_remark(text: str) -> bool:
    """Whether a few words are a question or a courtesy, and so no try at an answer."""
    return text.endswith("?") or bool(_REMARK.match(_words(text))) or bool(read(text, "either"))


def read(text: str, go: GoOn) -> Mood | None:
    """What a reply to a check means, or None if it is about something else."""
    if len(text) > _LONGEST:
        return None
    words = _words(text)
    if go == "no" and _NOT_REALLY.fullmatch(words):
        return Mood.FOLLOWING
    if is_confused(text) or _DOUBTFUL.search(words) or re.fullmatch(r"\s*\?+\s*", text):
        return Mood.LOST
    said: set[str | None] = set()
    position = 0
    while position < len(words):
        if not (phrase := _PHRASE.match(words, position)):
            return None
        said.add(phrase.lastgroup)
        position = phrase.end()
    if "fine" in said:
        negated = re.search(r"\bnot\b(?! (?:afk|away|lost|confused))", words)
        return Mood.LOST if negated else Mood.FOLLOWING
    bare = said & {"yes", "no"}
    if len(bare) != 1:
        return None
    return Mood.FOLLOWING if go == "either" or go in bare else Mood.LOST


def _words(text: str) -> str:
    return " ".join(re.findall(r"[+-]1\b|\bo/|[^\W_]+", text.casefold().translate(_SIGNS)))
