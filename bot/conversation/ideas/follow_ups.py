"""Which idea a follow-up is about, and which layer of its note is wanted."""

import re
from collections.abc import Mapping, Sequence

from bot.conversation import english
from bot.conversation.ideas import glossary
from bot.conversation.ideas.answers import from_layer, from_note, given, something_else
from bot.conversation.ideas.phrases import CUES, NOTE_OF_COMMAND, PRONOUN, WITH_SUBJECT, only
from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result

_LOOK_BACK = 3  # turns, so that a "thanks" in between does not lose the subject
_OPEN_QUESTION = re.compile(r"(?:and |but |then )?(?:how|what|when|why|is|does|can it|should)\b")
WHICH_IDEA = Result('Which idea do you mean? Name it: "explain overfitting simply".', refused=True)


def cue(text: str, cues: Mapping[str, re.Pattern[str]] = CUES) -> tuple[str, str]:
    """The follow-up that a sentence asks for, if any, and its words without their cues."""
    # Slang is put right first, and "eli5" has by then become "explain".
    words = english.core(text) + " eli5" * ("eli5" in text.lower())
    wanted = next((name for name, pattern in cues.items() if pattern.search(words)), "")
    for pattern in cues.values():
        words = pattern.sub(" ", words)
    return wanted, words


def last_note(turns: Sequence[Turn], notes: Sequence[Note]) -> tuple[Note, Turn] | None:
    """The note that fits the latest answer, and that answer's turn."""
    for turn in turns[:_LOOK_BACK]:
        if turn.reply.refused or not turn.reply.text:
            return None
        heading = turn.reply.values.get("note")
        if turn.call.name != "ask" and "model=" not in str(turn.call):
            heading = heading or NOTE_OF_COMMAND.get(turn.call.name)
        elif not heading and turn.reply.values.get("read_as") in ("sums", "situations"):
            terms = glossary.named_in(f"{turn.reply.text} {turn.asked}")
            heading = terms[0].note if terms else None
        if note := next((n for n in notes if n.answer and n.question == heading), None):
            return note, turn
        if heading or turn.call.name != "ask" or len(turn.asked.split()) > 3:
            return None
    return None


def last_term(turns: Sequence[Turn], notes: Sequence[Note]) -> tuple[glossary.Term, Turn] | None:
    """What "it" or "that" stands for."""
    if not (last := last_note(turns, notes)):
        return None
    note, turn = last
    named = glossary.named_in(" , ".join([*turn.reply.values.get("terms", ()), note.question]))
    return (named[0], turn) if named else None


async def follow_up(said: Utterance, wanted: str) -> Reading | None:
    """The next layer of the last note."""
    if not (last := last_note(said.turns, said.notes)):
        return None
    note, turn = last
    if wanted == "mentor":
        return _for_mentors(said, note)
    if wanted == "missed":
        others = [button for button in turn.reply.buttons if button.label != note.question]
        return Reading(something_else(note, others), turn)
    if wanted == "why" and "note" not in turn.reply.values and not given(note, said.turns):
        wanted = "more"  # the reason for a command's result is the note's own answer
    return Reading(await from_layer(said.runner, note, wanted, said.turns), turn)


def _for_mentors(said: Utterance, note: Note) -> Reading:
    """The question that began the talk about a note, with what the bot has already tried."""
    turns = [turn for turn in said.turns if turn.reply.values.get("note") == note.question]
    first = (turns or said.turns)[-1 if turns else 0]
    doubt = f'{first.asked} (The note "{note.question}" was not enough.)'
    return Reading(Result("All right."), first, doubt=doubt)


def lacks_subject(said: Utterance) -> bool:
    """Whether this is a bare follow-up, such as "why?", which a mentor could not answer either."""
    wanted, rest = cue(said.text)
    return bool(wanted) and only(rest)


def with_context(said: Utterance) -> str:
    """A question for the mentors, who have not seen what its "it" or "that" stands for."""
    last = last_note(said.turns, said.notes) if PRONOUN.search(said.words) else None
    if not last or last[1].message.off_record:
        return said.text
    return f'{said.text} (After the note "{last[0].question}")'


async def read(said: Utterance) -> Reading | None:
    """A sentence of nothing but a cue, and perhaps one term."""
    if lacks_subject(said):
        return await follow_up(said, cue(said.text)[0])
    wanted, rest = cue(said.text, WITH_SUBJECT | {"puzzled": CUES["puzzled"]})
    terms, rest = glossary.split(rest)
    if wanted and len(terms) == 1 and only(rest):
        note = glossary.note_on(terms[0], said.notes)
        return Reading(await from_subject(said, note)) if note else None
    return None


async def from_subject(said: Utterance, note: Note) -> Result:
    """A note that was asked for by its subject: its answer, or the layer that the words name."""
    wanted = cue(said.text, WITH_SUBJECT)[0]
    if wanted and wanted != cue(note.question, WITH_SUBJECT)[0]:
        return await from_layer(said.runner, note, wanted, said.turns)
    # Whoever has just read the answer, and is still puzzled, needs something else.
    wanted = cue(said.text)[0]
    reworded = all(turn.asked != said.text for turn in said.turns)
    if wanted in ("why", "puzzled") and reworded and "answer" in given(note, said.turns[:1]):
        return await from_layer(said.runner, note, wanted, said.turns)
    return await from_note(said.runner, note)


def rephrased(said: Utterance) -> tuple[str, Turn | None] | None:
    """Better words to search for: without a layer's cue, or with "it" spelled out."""
    wanted, rest = cue(said.text, WITH_SUBJECT)
    if wanted and not PRONOUN.search(rest):
        return None if only(rest) else (rest, None)
    pronoun = _OPEN_QUESTION.match(said.words) and PRONOUN.search(said.words)
    if not (pronoun and (last := last_term(said.turns, said.notes))):
        return None
    # A term before the pronoun is what it stands for, and "this model" needs nothing spelled out.
    if glossary.named_in(said.words[: pronoun.start()] if pronoun[0] == "its" else said.words):
        return None
    return PRONOUN.sub(last[0].names[0], said.words, count=1), last[1]
