"""Which layer of a note a follow-up asks for, or which further note."""

import re
from collections.abc import Awaitable, Callable, Mapping

from bot.conversation import english
from bot.conversation.ideas import glossary
from bot.conversation.ideas.answers import from_layer, from_note, given, something_else
from bot.conversation.ideas.phrases import CUES, PRONOUN, WITH_SUBJECT, only
from bot.conversation.ideas.subjects import is_on, last_note, spelled_out
from bot.conversation.notes import Note
from bot.conversation.notes.note_index import SearchResult
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result

Find = Callable[[str, set[str]], Awaitable[SearchResult]]  # a search, without some headings
_CLAUSE_END = re.compile(r"[,.;?!]+ ")
WHICH_IDEA = Result('Which idea do you mean? Name it: "explain overfitting simply".', refused=True)


def cue(text: str, cues: Mapping[str, re.Pattern[str]] = CUES) -> tuple[str, str]:
    """The follow-up that a sentence asks for, if any, and its words without their cues."""
    # Slang is put right first, and "eli5" has by then become "explain".
    words = english.core(text) + " eli5" * ("eli5" in text.lower())
    wanted = next((name for name, pattern in cues.items() if pattern.search(words)), "")
    for pattern in cues.values():
        words = pattern.sub(" ", words)
    return wanted, words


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


async def read(said: Utterance) -> Reading | None:
    """A sentence of nothing but a cue, and perhaps one term."""
    if lacks_subject(said):
        return await follow_up(said, cue(said.text)[0])
    # A remark may come with it, as in "simpler please, I never did algebra".
    clauses = _CLAUSE_END.split(said.words)
    bare = [each for each in clauses if cue(each)[0] and only(cue(each)[1])]
    others = [each for each in clauses if each not in bare]
    if bare and not any(english.is_question(each) or glossary.named_in(each) for each in others):
        wanted = cue(" , ".join(bare))[0]
        if wanted in ("simpler", "example", "derivation", "picture", "more"):
            return await follow_up(said, wanted)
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


async def in_context(said: Utterance, search: SearchResult, find: Find) -> Reading | None:
    """A note that better words find: without a layer's cue, or with the subject put in."""
    wanted, rest = cue(said.text, WITH_SUBJECT)
    note, follows = None, None
    if wanted and not PRONOUN.search(rest):
        note = None if only(rest) else (await find(rest, set())).note
    elif spelled := spelled_out(said):
        words, term, follows = spelled
        elsewhere = {each.question for each in said.notes if not is_on(each, term)}
        note = (await find(words, elsewhere)).note
        # With no "it", this may be a new question, which the subject alone would then match.
        is_new = search.note or not search.nearest or (note and given(note, said.turns))
        if is_new and not PRONOUN.search(said.words):
            return None
    if not note or not note.answer or note.group:
        return None
    return Reading(await from_subject(said, note), follows)


async def loosely(said: Utterance) -> Reading | None:
    """A plain cue among other words, for a sentence that nothing else has taken."""
    wanted = cue(said.text)[0]
    is_plain = wanted in ("simpler", "example", "derivation") and len(said.words.split()) <= 12
    # "How many examples do people collect?" has the cue, but asks something of its own.
    asks = re.match(r"(?:wh\w+|how|is|are|does)\b", said.words)
    return await on_last_note(wanted, said) if is_plain and not asks else None


async def on_last_note(wanted: str, said: Utterance) -> Reading | None:
    """A follow-up in looser words. One that brings up a new term is about something else."""
    last = last_note(said.turns, said.notes)
    known = glossary.named_in(f"{last[0].question} {last[1].reply.text}") if last else ()
    if set(glossary.named_in(said.words)) - set(known):
        return None
    return await follow_up(said, wanted)
