"""The words in which people say whether they are following. Apostrophes are left out."""

import re


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{'|'.join(phrases)})(?!\S)")


_TROUBLE = r"doubts?|questions?|problems?|issues?|trouble|queries"

# In the question.
ASKS_PRESENCE = _any(r"afk|away|asleep|awake|who(?: i)?s here|(?:\w*one|you|still) there")
ASKS_TROUBLE = _any(
    rf"any(?: \w+)? (?:{_TROUBLE})|^(?:{_TROUBLE})|unclear|lost|confus\w+|stuck|puzzl\w+|unsure",
    r"not (?:clear|follow\w*)|too (?:fast|quick\w*)|slow down|clarif\w+|repeat",
    r"(?:explain|go over|go through|say|hear) .*(?:again|differently|another way)",
)

# In the reply. A negation turns a sign round. A plain sign tells whatever else is said with it.
PLAINLY_FINE = _any(
    r"understand\w*|understood|follow(?:ing)?|clear(?:er)?|(?:makes?|making)(?: \w+)? sense",
    r"(?:get|got|getting|catch) (?:it|th\w+|you|wh\w+|how|any\w*)|see (?:why|how)|idea|clue",
)
PLAINLY_LOST = _any(
    r"lost(?! (?:my|the|conn\w*))|confus\w+|unclear|unsure|struggling|over my head|explain",
    r"rephrase|(?<!i )doubts?|have a question|(?:an?other|an) example",
)
FINE = _any(
    r"\+1|o/|o+k+(?:ay|ey|ie)?|k+|alrighty?|right|fine|good|great|cool|nice|perfect|easy|fair",
    r"simple|crystal|done|gotcha|get|see|sure(?: thing)?|know|with (?:you|it)|ready|here",
    r"present|back|(?:go|carry|move) on|go ahead|keep going|continue|proceed|lets go|next|roger",
    r"i guess|more or less|mostly|better|helps|helped|thumbsup|awesome|keeping up|on track",
)
LOST = _any(
    rf"{_TROUBLE}|worries|complaints?|afk|away|-1|hu+h|wha+t|wat|wut|eh+|pardon|idk|dunno",
    r"fast|quick(?:ly)?|slow(?:er| down)?|hard|difficult|stuck|missed|help|example|repeat|again",
    r"one more time|once more|wait|(?:hold|hang) on|barely|hardly|give up|ask",
    r"go(?:ing)? (?:back|over|through)|back up|rewind|simpler",
)
HALF = _any(r"kinda|(?:kind|sort) of|a bit|a little|not (?:quite|fully|exactly|entirely)")
SOME = _any(r"one|a few|a couple|some|many|lots|several|hand|^me$")  # doubts
ONLY = re.compile(r"(?:just|only|mainly) (?:about )?(?:the|that) ")  # names the one doubt
YES = _any(
    r"y|ye+[sahp]*|yu+[ps]+|ya+[hs]?|yh|aye|si|indeed|absolutely|definitely|of course|totally",
    r"affirmative|mh+m+|(?:think|guess) so|^(?:i (?:do|am)|it (?:does|is))$",
)
NO = _any(r"n|no+|nope|nah|naw?|zero|nil")
NEGATION = _any(r"not|no|none|nothing|never|cannot|(?:do|does|did|ca|is|have|ai|are)nt")
FILLER = _any(
    r"i|im|am|ive|have|has|got|do|does|did|can|could|would|need|feel|think|it|its|is|was|be|that",
    r"thats|this|we|were|are|me|you|youve|a|an|the|all|any\w*|every\w*|at|by|for|from|to|and|so",
    r"far|now|yet|still|too|very|much|pretty|quite|really|completely|just|only|more|enough|bit",
    r"part|last|moment|way|mean|say|go|come|over|my (?:side|end)|along|same|loud|sounds|looks",
    r"seems|thanks|thank|thx|ty|please|pls|sorry|sir|maam|mentor|o+h+|a+h+|u+m+|hm+|well|lol",
    r"haha|tbh|actually|as|about",
)
IN_A_REPLY = (PLAINLY_FINE, PLAINLY_LOST, FINE, LOST, HALF, SOME, YES, NO, NEGATION, FILLER)

# "Yes, except the log", "I was until the formula"; not "here until 5".
ALL_BUT = re.compile(
    r"(?P<rest>.+?) (?:except|apart from|other than|but not|(?:until|till|up to)(?= the| you))\b"
    r"(?! the end)"
)

# Unasked, only these count: no word in them is in doubt.
CONFUSED = re.compile(
    r"(?:(?:im|i am|were|i|you|youve|still|so|now|a|bit|little|kinda|kind of|totally|completely"
    r"|really|very|quite|sorry|no|nope|yes|yeah|wait|got|feel|ok|but|um|hmm) )*"
    r"(?:(?:lost|confused)\b(?! (?:my|the|conn))"
    r"|(?:(?:this|that|it)(?:s| is)? )?(?:makes no sense|(?:doesnt|does not) make \w* ?sense)"
    r"|(?:this|that)(?:s| is) (?:\w+ )?confusing"
    r"|(?:dont|didnt|do not|did not|cant|cannot|not) (?:\w+ly |quite )?"
    r"(?:get|getting|understand\w*|follow\w*|see why)"
    r"(?: (?:it|this|that|you|any\w*|at all|sorry|yet|part|bit|the last \w+))*$)"
)

COURTESY = re.compile(
    r"(?:hi|hello|hey|thanks?|thx|ty|lol|sorry|brb|bye|let me|lemme|give me|gimme"
    r"|(?:im )?still \w+ing|(?:just )?(?:a|one|two|\d+) (?:sec(?:ond)?|min(?:ute)?|moment)s?)\b"
)
ASKS = re.compile(
    r"(?:(?:ok|yes|yeah|ya|no|but|so|and|wait|actually|sorry|um|hmm) )*"
    r"(?:(?P<about>why|how (?:come|do|does|did|can|is)|whats|what (?:is|are|does|do|if|about)"
    r"|where (?:did|does|do)(?=.* (?:come from|get))"
    r"|(?:is|isnt|are|does)(?=.* (?:the same|different|always|mean)\b))"
    r"|what|how|when|where|which|who|can|could|is|are|does|do|tell me)\b"
)
SMALL_TALK = _any(r"your?|everyone|anyone|all|up|time|name|going|today|weather")

SIGNS = str.maketrans(
    dict.fromkeys("👍👌✅✔🙂💯🆗", " ok ")
    | dict.fromkeys("👎😕🤔❓😵🤯🤷😭", " huh ")
    | dict.fromkeys("✋🙋", " hand ")
    | dict.fromkeys("'’")
)
SPELLINGS = {"+": "+1", "++": "+1", "yse": "yes", "u": "you", "plz": "pls"}
SPELLINGS |= {"rly": "really", "rlly": "really", "realy": "really", "sry": "sorry", "nt": "not"}
SPELLINGS |= {"gud": "good", "abit": "a bit", "abt": "about", "atm": "now", "rn": "now"}
OFTEN_MISSPELT = ("confused", "understand", "understood", "following", "continue")
