"""From a sentence to its reading.

Readers that go by a sentence's form come first: code, numbers, points. Then one search by meaning
chooses among the notes and the intents of every `wordings.md`, so that they all compete.
"""

from dataclasses import dataclass, replace
from types import ModuleType

from bot.conversation import (
    changes,
    choices,
    code,
    english,
    ideas,
    own_model,
    requests,
    situations,
    studies,
    sums,
)
from bot.conversation.ideas import follow_ups
from bot.conversation.notes import Note
from bot.conversation.notes.note_index import SearchResult
from bot.conversation.notes.note_search import NoteSearch
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Call
from bot.models import store as models

# Each has a `read`, which is tried in this order, and the `HANDLERS` of its intents.
KINDS = (choices, code, sums, changes, own_model, requests, situations, ideas, studies)
_TRIES = 4  # an intent's handler may decline, and the search is then made without it


@dataclass(frozen=True, slots=True)
class Understood:
    kind: str  # the name of one of `KINDS`, "note" or "nothing"
    reading: Reading | None
    search: SearchResult | None = None  # what the notes offer, if nothing else took it
    intent: str = ""  # the heading of the intent that matched, if one did


async def understand(said: Utterance, note_search: NoteSearch, group: str) -> Understood:
    if understood := await _chosen_intent(said):
        return understood
    for kind in KINDS:
        if reading := await kind.read(said):
            return Understood(_name(kind), reading)
    return await _search(said, note_search, group)


async def _search(said: Utterance, note_search: NoteSearch, group: str) -> Understood:
    have = _context(said)
    hidden = {note.question for note in said.notes if note.needs and note.needs not in have}

    async def find(words: str, without: set[str]) -> SearchResult:
        return await note_search.find(words, group, hidden | without)

    for _ in range(_TRIES):
        search = await note_search.find(said.text, group, hidden)
        # Just after a note, "it" is that note's subject, unless an intent expects an "it".
        intent = search.note if search.note and search.note.action else None
        after_note = said.turns and "layer" in said.turns[0].reply.values
        is_open = not search.verbatim and (not intent or (after_note and not intent.needs))
        if is_open and (reading := await follow_ups.in_context(said, search, find)):
            return Understood("note", reading)
        # Only an intent that would do something is run or offered.
        rivals = [search.note] if search.note else search.rivals
        handled = {n.question: await _handle(said, n) for n in rivals if n.action}
        if declined := {heading for heading, each in handled.items() if each is None}:
            hidden |= declined
            continue
        readings = [each for each in handled.values() if each]
        if readings and (search.note or _agree(readings)):
            return readings[0]
        if follow_ups.lacks_subject(said) and not search.verbatim:
            return Understood("nothing", Reading(follow_ups.WHICH_IDEA))
        if search.note:
            return Understood("note", None, search)
        worthy = tuple(n for n in rivals if _worth_offering(n, handled.get(n.question)))
        search = replace(search, rivals=worthy)
        break
    else:
        search = SearchResult(None, ())
    if notes := own_model.rivals(said):
        intent = (await note_search.find(said.text, group, hidden | notes)).note
        if intent and intent.action in own_model.HANDLERS and (own := await _handle(said, intent)):
            return own
    if reading := await ideas.last_resort(said):
        return Understood("ideas", reading)
    return Understood("nothing", None, search)


async def _handle(said: Utterance, intent: Note) -> Understood | None:
    # A command is filled in by the handler called "!".
    action = "!" if intent.action.startswith("!") else intent.action
    kind = next(kind for kind in KINDS if action in kind.HANDLERS)
    reading = await kind.HANDLERS[action](replace(said, intent=intent))
    return reading and Understood(_name(kind), reading, intent=intent.question)


def _worth_offering(note: Note, understood: Understood | None) -> bool:
    """Small talk is not: nobody wants to be asked whether they meant "I feel stupid"."""
    runs = understood and understood.reading and isinstance(understood.reading.answer, Call)
    return bool(note.answer or note.needs or runs or note.question.endswith("?"))


def _agree(readings: list[Understood]) -> bool:
    """Whether two rival intents come to the same thing, so that there is nothing to ask."""
    return len(readings) == 2 and readings[0].reading == readings[1].reading


async def _chosen_intent(said: Utterance) -> Understood | None:
    """An intent that was offered acts on the sentence that it was offered for."""
    offer = choices.offering(said)
    intent = next((n for n in said.notes if n.action and n.question == said.text), None)
    if not (offer and intent):
        return None
    earlier = said.turns[said.turns.index(offer) + 1 :]
    first = replace(said, text=offer.asked, words=english.core(offer.asked), turns=earlier)
    understood = await _handle(first, intent)
    if not (understood and (reading := understood.reading)):
        return None
    follows = offer if offer.message.off_record else reading.follows or offer
    return replace(understood, reading=replace(reading, follows=follows))


def _name(kind: ModuleType) -> str:
    return kind.__name__.rpartition(".")[2]


def _context(said: Utterance) -> set[str]:
    """What an intent may name after `Needs:`."""
    ctx, last = said.ctx, said.turns[0] if said.turns else None
    have = {
        "model": models.find(ctx.env.db, ctx.room, ctx.person.id),
        "reply": last,
        "note": last and last.reply.values.get("note"),
        "command": any(turn.call.name != "ask" for turn in said.turns),
    }
    return {name for name, there in have.items() if there}
