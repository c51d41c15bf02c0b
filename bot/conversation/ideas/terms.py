"""Questions about words: what one means, and how two differ."""

import re

from bot.conversation.ideas import follow_ups, glossary, subjects
from bot.conversation.ideas.answers import from_note, given
from bot.conversation.ideas.phrases import CHOOSE, COMPARE, COMPARING, DEFINE, PRONOUN, only
from bot.conversation.utterance import Reading, Utterance

# What is left of "is X the Y" and of "X is just Y, right" without their terms.
_IS_THE = re.compile(
    r"(?:is|are|isn'?t) (?:the )?\s+(?:just the|just|the)\s*"
    r"|(?:the )?\s+(?:is|are) (?:just|the)\s+(?:, )?right"
)
_IF_SAME = re.compile(r"\b(?:same|synonyms?|equivalent|interchangeable|identical|name|word)\b")


def _split(said: Utterance) -> tuple[list[glossary.Term], str]:
    return glossary.split(said.words.replace("σ", "Σ") if "Σ" in said.text else said.words)


async def compare(said: Utterance, *, last_resort: bool = False) -> Reading | None:
    terms, rest = _split(said)
    equated = bool(_IS_THE.fullmatch(rest))
    # A note on which to choose is better than two meanings, so the search gets its turn first.
    cue = CHOOSE if last_resort else COMPARE
    if not ((equated or cue.search(rest)) and only(cue.sub("", rest), COMPARING)):
        return None
    follows = None
    if not terms or PRONOUN.search(rest):
        # What the sentence leaves out was spoken of before.
        for start in range(2):
            last = subjects.last_term(said.turns[start:], said.notes)
            if last and len(terms) < 2 and last[0] not in terms:
                terms = [last[0], *terms]
                follows = follows if follows and follows.message.off_record else last[1]
    if len(terms) != 2:
        return None
    note = glossary.note_on_pair(set(terms), said.notes) if terms[0] != terms[1] else None
    if note and "answer" not in given(note, said.turns):
        return Reading(await from_note(said.runner, note), follows)
    if_same = equated or bool(_IF_SAME.search(rest))
    return Reading(glossary.compare(*terms, asks_if_same=if_same), follows)


async def define(said: Utterance, *, last_resort: bool = False) -> Reading | None:
    terms, rest = _split(said)
    bare = not rest.strip() and len(said.words) > 2
    if not (len(terms) == 1 and (bare or DEFINE.search(rest)) and only(DEFINE.sub("", rest))):
        return None
    if re.search(r"\b(?:how|its|do (?:i|we|you)(?! mean))\b", rest):
        return None
    # After a command, "what is the accuracy?" may well ask for a number of that command's.
    after_command = any(turn.call.name != "ask" for turn in said.turns)
    if after_command and not last_resort and re.fullmatch(r"what (?:is|are) the\s*", rest):
        return None
    if note := glossary.note_on(terms[0], said.notes):
        return Reading(await follow_ups.from_subject(said, note))
    return Reading(glossary.describe(terms))
