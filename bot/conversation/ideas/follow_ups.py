"""Which idea a follow-up is about, and which layer of its note is wanted."""

import re

from bot.conversation.ideas import glossary
from bot.conversation.ideas.answers import from_layer, from_note, given
from bot.conversation.ideas.phrases import CUES, NOTE_OF_COMMAND, PRONOUN, only
from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result

_LOOK_BACK = 3  # turns, so that a "thanks" in between does not lose the subject
_OPEN_QUESTION = re.compile(r"(?:and |but |then )?(?:how|what|when|why|is|does|can it|should)\b")
WHICH_IDEA = Result('Which idea do you mean? Name it: "explain overfitting simply".', refused=True)


def cue(words: str) -> tuple[str, str]:
    """The follow-up that a sentence asks for, if any, and the sentence without its cues."""
    wanted = next((name for name, pattern in CUES.items() if pattern.search(words)), "")
    for pattern in CUES.values():
        words = pattern.sub(" ", words)
    return wanted, words


def cue_of(said: Utterance) -> tuple[str, str]:
    # Slang is put right before this, and "eli5" has by then become "explain".
    return cue(said.words + " eli5" * ("eli5" in said.text.lower()))


def headed(said: Utterance, heading: str) -> Note | None:
    return next((note for note in said.notes if note.answer and note.question == heading), None)


def last_note(said: Utterance) -> tuple[Note, Turn] | None:
    """The note that fits the latest answer, and that answer's turn."""
    for turn in said.turns[:_LOOK_BACK]:
        if turn.reply.refused or not turn.reply.text:
            return None
        heading = turn.reply.values.get("note")
        if turn.call.name != "ask" and "model=" not in str(turn.call):
            heading = heading or NOTE_OF_COMMAND.get(turn.call.name)
        elif not heading and turn.reply.values.get("read_as") in ("sums", "situations"):
            terms = glossary.named_in(f"{turn.reply.text} {turn.asked}")
            heading = terms[0].note if terms else None
        if heading and (note := headed(said, heading)):
            return note, turn
        if heading or turn.call.name != "ask" or len(turn.asked.split()) > 3:
            return None
    return None


def last_term(said: Utterance) -> tuple[glossary.Term, Turn] | None:
    """What "it" or "that" stands for."""
    if not (last := last_note(said)):
        return None
    note, turn = last
    named = glossary.named_in(" , ".join([*turn.reply.values.get("terms", ()), note.question]))
    return (named[0], turn) if named else None


async def follow_up(said: Utterance, wanted: str) -> Reading | None:
    """The next layer of the last note."""
    if not (last := last_note(said)):
        return None
    note, turn = last
    if wanted == "mentor":
        return _for_mentors(said, note)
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
    wanted, rest = cue_of(said)
    return bool(wanted) and only(rest)


def with_context(said: Utterance) -> str:
    """A question for the mentors, who have not seen what its "it" or "that" stands for."""
    last = last_note(said) if PRONOUN.search(said.words) else None
    if not last or last[1].message.off_record:
        return said.text
    return f'{said.text} (After the note "{last[0].question}")'


async def read(said: Utterance) -> Reading | None:
    """A sentence of nothing but a cue, and perhaps one term."""
    wanted, rest = cue_of(said)
    terms, rest = glossary.split(rest)
    if not (wanted and len(terms) <= 1 and only(rest)):
        return None
    if not terms:
        return await follow_up(said, wanted)
    note = glossary.note_on(terms[0], said.notes)
    if wanted in ("why", "mentor") or not note:
        return None  # "why sigmoid?" is a question of its own
    return Reading(await from_subject(said, note))


async def from_subject(said: Utterance, note: Note) -> Result:
    """A note that was asked for by its subject: its answer, or the layer that the words name."""
    wanted, had = cue_of(said)[0], given(note, said.turns)
    named = (
        wanted in ("simpler", "example", "derivation") and wanted != cue(note.question.lower())[0]
    )
    anew = all(turn.asked != said.text for turn in said.turns)
    again = anew and "answer" in had and wanted in ("why", "puzzled", "more")
    if named or again:
        return await from_layer(said.runner, note, wanted, said.turns)
    return await from_note(said.runner, note)


def rephrased(said: Utterance) -> tuple[str, Turn | None] | None:
    """Better words to search for: without a layer's cue, or with "it" spelled out."""
    wanted, rest = cue_of(said)
    if wanted in ("simpler", "example", "derivation"):
        return None if only(rest) else (rest, None)
    if _OPEN_QUESTION.match(said.words) and PRONOUN.search(said.words):
        last = last_term(said)
        if last and not glossary.named_in(said.words):
            return PRONOUN.sub(last[0].names[0], said.words, count=1), last[1]
    return None
