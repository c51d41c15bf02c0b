"""Requests: what a command does, asked for in plain words.

The wordings beside a command say that it is meant, and its declaration says what to fill in.
"""

import re
from dataclasses import replace

from bot.conversation import choices, english
from bot.conversation.notes import Note
from bot.conversation.requests.points import take_point
from bot.conversation.requests.request import (
    LONGEST,
    Request,
    parts_of,
    stem,
    take_apart,
    takes_data,
    telling,
)
from bot.conversation.requests.slots import ENGLISH, VALUE
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.arguments import nearest, split_options
from bot.core.declaration import Command, Uses
from bot.core.messages import Button, Call, Result
from bot.datasets.sets import SETS
from bot.models.commands import current
from bot.text import clip, code, listing, one_line, quote

_ASKING = frozenset(map(stem, ("what", "why", "how", "when", "where", "which", "who", "should")))
_OPENER = re.compile(r"(?:wh\w+|how|is|are|does|did|should)\b(?: (?:do|does|is|are|to|can)\b)?")
_NO_REQUEST = re.compile(
    r"\b(?:why|not|never|dont|doesnt|didnt|wont|cant|should|error|mean(?= *\Z))\b"
    r"|\Awhat does \S+ do\Z|\A(?:i|we) \w+[^e]ed\b|\d ?[*/^+] ?[\d(]"
)
_SET_NAME = re.compile(r"\bon (?:the )?([a-z]\w+)(?= *\Z| with| data)|(\w+) data ?set\b")
_CHATTER = frozenset(map(stem, ENGLISH["chatter"].split()))
_SPARE_WORDS = 2
_REMARK = re.compile(r"\A\w+ing\b|\b(?:is|are|was|were|wh\w+|how|my|i(?! (?:want|need|would)))\b")
# Where an unknown word says how to do it, and so cannot be passed over.
_METHOD = re.compile(
    r"\b(?:with(?:out)?|using|use|only|except|by|and|then|run|apply) (?:an? |the |some )?(\w+)"
    rf"|(\w+) (?:model|classifier|regression|clustering)|\b({ENGLISH['methods']})\b"
)
_WORDINGS: dict[tuple[str, ...], list[Request]] = {}


async def read(said: Utterance) -> Reading | None:
    """The request whose wording is all in the sentence, if the sentence holds nothing else.

    Options, names and points drown a sentence's meaning in a search, so here they are cut out.
    """
    sizes = [(_match(said, *pair), pair[0]) for pair in _intents(said) if not pair[0].needs]
    for best in sorted({size for size, _ in sizes if size > 1}, reverse=True):
        tied = (replace(said, intent=intent) for size, intent in sizes if size == best)
        if readings := [each for it in tied if (each := await fill(it, by_form=True))]:
            return readings[0] if len(readings) == 1 else None
    return await _prediction(said)


async def _prediction(said: Utterance) -> Reading | None:
    """A question that gives each of the model's features a value, and names what it predicts."""
    asks = english.is_question(said.text) and re.search(r"\d", said.words)
    if not (asks and len(said.words) < LONGEST and (model := await current.peek(said.ctx))):
        return None
    point, rest = take_point(said.words, model.data.columns)
    outcomes = telling(" ".join([*model.data.classes, model.data.label]).lower())
    if point.count("=") < len(model.data.columns) or not set(outcomes) & set(telling(rest)):
        return None
    is_other = re.search(r"\d|\b(?:why|explain|how (?:did|come|is|was))\b", rest)
    return None if is_other else Reading(Call("predict", point))


def _match(said: Utterance, intent: Note, command: Command) -> float:
    """The size of the longest wording that is all in the sentence. A slot counts a bit less."""
    if (request := _request(said, intent, command)) is None:
        return 0
    words, slots = request.words, request.slots
    strange = words - _vocabulary(said, intent, command)
    if slots & {"=data", "=points"} or said.ctx.message.attachments:
        strange -= _CHATTER
        # A word or two that no request has are only a manner of speaking: "whip up a model".
        if len(strange) <= _SPARE_WORDS and not _REMARK.search(request.rest):
            strange &= _all_words(said)
    if takes_data(command) and not slots and {stem(_set_named(request))} == strange:
        slots |= {"=data"}
    elif strange and not (parts_of(intent)[2] == "point" and slots):
        return 0  # but which words name a point's features is known only later, from the model
    sizes = (
        len(each.words) + 0.9 * len(each.slots)
        for each in _wordings(said, intent, command)
        if each.words <= words and each.slots <= slots and each.words & _ASKING == words & _ASKING
    )
    return max(sizes, default=0)


async def fill(said: Utterance, *, by_form: bool = False) -> Reading | None:
    """The intent's command, with what the sentence gives it. What is left over is asked about."""
    intent = said.intent
    if not (intent and (command := said.runner.commands.get(parts_of(intent)[0]))):
        return None
    request, wanted = _request(said, intent, command), parts_of(intent)[2]
    if not (request and _is_request(said, intent, command, request)):
        return None
    if wanted == "words" and not request.slots:
        return None
    strays = [word for word in telling(request.rest) if word in SETS]
    if wanted == "point":
        known = _vocabulary(said, intent, command)
        request, strays, is_all_known = await _with_point(said, request, known, strays)
        if by_form and not is_all_known:
            return None
    elif takes_data(command):
        strays = list(dict.fromkeys(strays + _unknown(said, request)))
        if (name := _set_named(request)) in strays and not request.call.text:
            return Reading(replace(request.call, text=name))  # it says which sets there are
    elif strays and command.uses is not Uses.NOTHING:
        return None
    else:
        strays = []
    if strays := _numbers(said, request) + strays:
        is_other = by_form and len(strays) > 1  # several stray numbers are more likely a point
        return None if is_other else Reading(_ask_about(strays, request))
    if takes_data(command) and not wanted and (reading := _on_shown_data(said, request)):
        return reading
    return Reading(request.call, confirm=intent.confirm)


async def _with_point(
    said: Utterance, request: Request, known: set[str], sets: list[str]
) -> tuple[Request, list[str], bool]:
    """The request with the model's point, the stray words, and whether every word has a use."""
    if not (model := await current.peek(said.ctx)):
        return request, sets, request.words <= known
    given, rest = take_point(said.words, model.data.columns)
    request = replace(request, call=replace(request.call, text=given), rest=rest)
    about = " ".join([*model.data.classes, model.data.label, model.data.source])
    known = known | set(map(stem, telling(about.lower())))
    # A word beside a number may be a feature that this model lacks.
    beside = telling(" ".join(re.findall(r"(\w+)(?: is| of| ?=)? ?;", rest)))
    strays = [name for name in sets if name not in model.data.source]
    strays += [word for word in beside if stem(word) not in known]
    return request, strays, request.words <= known


def _on_shown_data(said: Utterance, request: Request) -> Reading | None:
    """Just after a look at some data, "cluster it" is about that data."""
    call, last = request.call, said.turns[0] if said.turns else None
    if call.text or said.ctx.message.attachments or "board" in request.words:
        return None
    if not last or last.call.name != "data" or last.reply.refused or call.name in ("data", "add"):
        return None
    typed = split_options(said.runner.commands["data"], last.call.typed, ())[0]
    return Reading(replace(call, text=typed or last.call.text), last)


HANDLERS: dict[str, Reader] = {"!": fill}


def _intents(said: Utterance) -> list[tuple[Note, Command]]:
    commands = said.runner.commands
    named = ((note, parts_of(note)[0]) for note in said.notes if note.action)
    return [(note, commands[name]) for note, name in named if name in commands]


def _suggested(said: Utterance, command: Command) -> list[str]:
    return said.runner.suggest(said.ctx.message, command.text.option) if command.text else []


def _request(said: Utterance, intent: Note, command: Command) -> Request | None:
    return take_apart(said.text, intent, command, _suggested(said, command))


def _wordings(said: Utterance, intent: Note, command: Command) -> list[Request]:
    key = (intent.action, *intent.questions)
    if key not in _WORDINGS:
        names = _suggested(said, command)
        texts = (re.sub(r"[\[\]]", "", each) for each in intent.questions)
        _WORDINGS[key] = [it for each in texts if (it := take_apart(each, intent, command, names))]
    return _WORDINGS[key]


def _vocabulary(said: Utterance, intent: Note, command: Command) -> set[str]:
    return {word for each in _wordings(said, intent, command) for word in each.words}


def _set_named(request: Request) -> str:
    """The word that stands where a data set's name would."""
    found = _SET_NAME.search(request.rest)
    return (found[1] or found[2]) if found else ""


def _is_request(said: Utterance, intent: Note, command: Command, request: Request) -> bool:
    """False for "how does training work?" and "don't clear it", unless a wording is like that."""
    rests = [each.rest.replace("'", "") for each in _wordings(said, intent, command)]
    for sign in _NO_REQUEST.findall(request.rest.replace("'", "")):
        if not any(sign in _NO_REQUEST.findall(each) for each in rests):
            return False
    opener = _OPENER.match(request.rest)
    if not opener or command.uses is Uses.NOTHING or {"=data", "=numbers"} & request.slots:
        return True
    return any(each.startswith(opener[0]) for each in rests)


def _numbers(said: Utterance, request: Request) -> list[str]:
    """The numbers that were not placed. "One" and "first" are mostly no numbers at all."""
    return [n for n in re.findall(VALUE, request.rest) if n != "1" or "1" in said.text]


def _unknown(said: Utterance, request: Request) -> list[str]:
    """The words that no request has, if they may name a method or some data that is not here."""
    known = _all_words(said) | _CHATTER
    words = [w for w in telling(request.rest) if not (stem(w) in known or nearest(stem(w), known))]
    methods = " ".join(map("".join, _METHOD.findall(request.rest))).split()
    is_spare = request.call.text and len(words) <= _SPARE_WORDS and not {*words} & {*methods}
    return [] if is_spare else words


def _all_words(said: Utterance) -> set[str]:
    return {word for pair in _intents(said) for word in _vocabulary(said, *pair)}


def _ask_about(strays: list[str], request: Request) -> Result:
    line = code(clip(one_line(f"!{request.call}"), 100))
    return choices.offer(
        f"I don't know what to do with {listing(map(quote, strays), most=3)}. "
        f"Shall I run {line} without that? Say yes or no.",
        [Button("Yes", request.call)],
    )
