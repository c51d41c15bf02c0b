"""What a follow-up is about when it does not say: the subject of the last answer."""

import re
from collections.abc import Sequence

from bot.conversation.ideas import glossary
from bot.conversation.ideas.phrases import NOTE_OF_COMMAND, PRONOUN
from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.conversation.utterance import Utterance

_LOOK_BACK = 3  # turns, so that a "thanks" in between does not lose the subject
_OPEN_QUESTION = re.compile(
    r"(?:and |but |then )?(?:how|what|when|why|where|is|are|do|does|can (?:it|they)|should|will)\b"
    r"|(?:and|any) "
)
_ONE = re.compile(r"\bone$")


def last_note(turns: Sequence[Turn], notes: Sequence[Note]) -> tuple[Note, Turn] | None:
    """The note that fits the latest answer, and that answer's turn."""
    for turn in turns[:_LOOK_BACK]:
        # Whoever goes on after "do you mean A or B?" takes it for the first.
        offered = turn.reply.values.get("which", [None])[0]
        if (turn.reply.refused and not offered) or not turn.reply.text:
            return None
        heading = turn.reply.values.get("note", offered)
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


def with_context(said: Utterance) -> str:
    """A question for the mentors, who have not seen what its "it" or "that" stands for."""
    last = last_note(said.turns, said.notes) if PRONOUN.search(said.words) else None
    if not last or last[1].message.off_record:
        return said.text
    return f'{said.text} (After the note "{last[0].question}")'


def spelled_out(said: Utterance) -> tuple[str, glossary.Term, Turn] | None:
    """An open question with the subject that it leaves out, or calls "it", put in."""
    if not (_OPEN_QUESTION.match(said.words) and (last := last_term(said.turns, said.notes))):
        return None
    words, name = said.words, last[0].names[0]
    pronoun = PRONOUN.search(words) or _ONE.search(words)
    is_short = len(words.split()) <= 6
    # A term before the pronoun is what it stands for, and a long question may have its own subject.
    own = words[: pronoun.start()] if pronoun and (is_short or pronoun[0] == "its") else words
    if glossary.named_in(own) or not (pronoun or is_short):
        return None
    start, end = pronoun.span() if pronoun else (len(words), len(words))
    return " ".join(f"{words[:start]} {name} {words[end:]}".split()), *last


def is_on(note: Note, term: glossary.Term) -> bool:
    names = glossary.named_in(" , ".join(note.questions)) if note.answer else ()
    return note.question == term.note or term in names
