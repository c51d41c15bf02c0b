"""Replies to "Is everyone following?" and its like, read against the question that was asked."""

import re
from enum import Enum, auto
from typing import Literal

from rapidfuzz.distance import OSA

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
_ASIDES = (
    r"im|i am|am|were|still|so|now|a|bit|little|kinda|kind of|totally|completely|really|very|quite"
    r"|sorry|no|yes|yeah|wait|i|got|feel|ok|but|um|hmm"
)
_THIS = r"it|this|that|you|any\w*|at all|sorry|yet|part|bit|(?:the|that) last \w+"
_CONFUSED = re.compile(
    rf"^(?:(?:{_ASIDES}) )*(?:lost|confused)\b(?! (?:my|the|conn))"
    r"|\b(?:(?:you |youve )?lost me|im (?:still |so |a bit )?(?:lost|confused)\b(?! my)"
    r"|makes no sense|(?:doesnt|does not|didnt) make (?:any |much )?sense|over my head"
    r"|(?:this|that)(?:s| is) (?:\w+ )?confusing)"
    rf"|(?:^|\b(?:i|im|still|sorry|no) )(?:dont|didnt|do not|did not|cant|cannot|not) "
    rf"(?:\w+ly |quite )?{_GRASP}(?: (?:{_THIS}))*$"
)
_DOUBTFUL = re.compile(
    r"\b(?:not (?:really|quite|sure|yet|clear|so|fully|exactly|entirely|at all|much|ok|good|ready)"
    rf"|(?:dont|didnt|do not|did not|cant|not) (?:\w+ )?{_GRASP}|unclear|confusing|no (?:idea|clue)"
    r"|too (?:fast|quick)|slow down|slower|idk|dunno|dont (?:know|think so)|(?:^|im )stuck$"
    r"|(?:explain|say|go over)\b(?=.*\bagain)|rephrase|one more time|once more|you mean"
    r"|repeat(?= (?:it|that|this|please|pls|the last)\b|$)|hold on|hang on"
    r"|(?:can|could) you explain|(?:i have|i got|got) (?:a|one|some) (?:doubt|question)s?)\b"
    r"|^(?:hu+h ?)+$"
    r"|^(?:wha+t|wat|wut|eh|wait(?: what)?|come again|again|help|explain|kinda|(?:sort|kind) of"
    r"|a bit|a little|barely|hardly|-1)(?: please| pls)?$"
)
_ABOUT_NOTHING = re.compile(
    rf"(?:(?:{_ASIDES}|{_THIS}|can|could|would|please|pls|again|what|is|its|thats|me|way|here"
    r"|more|too|have) )*"
)
_UNTROUBLED = re.compile(  # to "Any doubts?"
    r"(?:no |nope )?not (?:really|yet|at all|so far|(?:for |right )?now|at the moment|from me"
    r"|for me|me)"
)
_TROUBLED = re.compile(  # likewise
    rf"(?:(?:yes|yeah|yep|just|only|i have|got) )*(?:one|a(?= )|a few|a couple|some|many|lots"
    rf"|several|me|hand)(?: {_TROUBLE})?"
)
_YES = (
    r"y|ye+[sahp]*|yup+|ya+[hs]?|yh|aye|sure(?: thing)?|indeed|absolutely|definitely|of course"
    r"|i do|i am|mh+m+|uh huh|totally"
)
_NO = r"n|no+|nope|nah|na|not|none|nothing"
_NOT_LOST = r"not (?:afk|away|lost|confused)(?: at all| yet)?"
_FINE = (
    r"\+1|o+k+(?:ay|ey|ie)?|k+|alright|right|fine|good|great|cool|nice|perfect|clear(?:er)?|crystal"
    r"|done|got (?:it|that|you)|gotcha|(?:get|getting) it|see|understand|understood|follow(?:ing)?"
    r"|makes (?:\w+ )?sense|with you|ready|here|present|back|go on|go ahead|carry on|move on"
    r"|keep going|continue|proceed|lets go|next|(?:think|guess) so|i guess|more or less|mostly|o/"
    rf"|better|helps|helped|{_NOT_LOST}|no(?: more)? (?:{_TROUBLE}|worries)"
)
_FILLER = (
    r"i|im|its|it|is|that|thats|this|all|so|far|now|very|much|pretty|still|we|were|are|me|too|by"
    r"|for|from|to|same|my (?:side|end)|thanks|thank you|thx|ty|please|pls|sir|maam|mentor"
    r"|oh|ah+|and|sounds|looks|seems|enough|loud|quite|really|think|can|everything|along|lol|haha"
)
_PHRASE = re.compile(
    rf"(?:(?P<fine>{_FINE})|(?P<yes>{_YES})|(?P<no>{_NO})|(?P<filler>{_FILLER}))(?: |$)"
)
_RELIEVED = re.compile(r"^.*\bwas\b.*\bbut |^couldnt be (?=clearer|better)")
_COURTESY = re.compile(r"(?:hi|hello|hey|thanks?|thx|ty|lol|sorry|brb|bye)\b")
_ASKS = re.compile(
    r"(?:(?:ok|yes|yeah|but|so|and|wait|sorry|um|hmm) )*"
    r"(?:(?P<about>why|how (?:come|do|does|did|can|is)|whats|what (?:is|are|does|do|if|about))"
    r"|what|how|when|where|which|who|can|could|is|are|does|do|tell me)\b"
)
_SMALL_TALK = re.compile(r"\b(?:your?|everyone|anyone|all|up|time|name|going|today|weather)\b")
_SIGNS = str.maketrans(
    dict.fromkeys("👍👌✅✔🙂💯🆗", " ok ")
    | dict.fromkeys("👎😕🤔❓😵🤯🤷", " huh ")
    | dict.fromkeys("✋🙋", " hand ")
    | dict.fromkeys("'’")
)
_SPELLINGS = {"+": "+1", "++": "+1", "yse": "yes", "u": "you", "plz": "pls"}
_OFTEN_MISSPELT = ("confused", "understand", "understood", "following", "question", "continue")
_LONGEST = 200


def go_on(question: str) -> GoOn:
    """Which bare answer to a question means that the class can go on."""
    asked = _words((re.findall(r"[^.!?]+\?", question) or [question])[-1][-_LONGEST:])
    if _ASKS_PRESENCE.search(asked):
        return "either"
    return "no" if _ASKS_TROUBLE.search(asked) else "yes"


def is_confused(text: str) -> bool:
    """Whether someone says that they are lost, whatever was asked."""
    return bool(_CONFUSED.search(_words(text)))


def has_subject(text: str) -> bool:
    """Whether a lost learner says by what, so that `!ask` has something to answer."""
    rest = _DOUBTFUL.sub(" ", _CONFUSED.sub(" ", _words(text)))
    return not _ABOUT_NOTHING.fullmatch("".join(f"{word} " for word in rest.split()))


def is_doubt(text: str) -> bool:
    """Whether a reply to a check is a question about the lesson: "why the minus?"."""
    words = _words(text)
    asks = _ASKS.match(words)
    return bool(asks and asks["about"] and words[asks.end() :] and not _SMALL_TALK.search(words))


def is_remark(text: str) -> bool:
    """Whether a few words are a question or a courtesy, and so no try at an answer."""
    words = _words(text)
    return bool(text.endswith("?") or _ASKS.match(words) or _COURTESY.match(words)) or bool(
        read(text, "either")
    )


def read(text: str, go: GoOn) -> Mood | None:
    """What a reply to a check means, or None if it is about something else."""
    words = _words(text)
    if go == "no" and _UNTROUBLED.fullmatch(words):
        return Mood.FOLLOWING
    if go == "no" and _TROUBLED.fullmatch(words):
        return Mood.LOST
    words = _RELIEVED.sub("", words)
    if _CONFUSED.search(words) or _DOUBTFUL.search(words) or re.fullmatch(r"\s*\?+\s*", text):
        return Mood.LOST
    said: set[str | None] = set()
    position = 0
    while position < len(words):
        if not (phrase := _PHRASE.match(words, position)):
            return None
        said.add(phrase.lastgroup)
        position = phrase.end()
    if "fine" in said:
        return Mood.LOST if "not" in re.sub(_NOT_LOST, "", words).split() else Mood.FOLLOWING
    bare = said & {"yes", "no"}
    if len(bare) != 1:
        return None
    return Mood.FOLLOWING if go == "either" or go in bare else Mood.LOST


def _words(text: str) -> str:
    """A reply's words in one spelling. A long text is about something else, and has none."""
    text = text.casefold().translate(_SIGNS).strip() if len(text) <= _LONGEST else ""
    return " ".join(map(_respelt, re.findall(r"[+-]1\b|^\++$|\bo/|[^\W_]+", text)))


def _respelt(word: str) -> str:
    near = (known for known in _OFTEN_MISSPELT if OSA.distance(word, known) == 1)
    return _SPELLINGS.get(word) or next(near, word)
