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
    ideas,
    own_model,
    requests,
    situations,
    studies,
    sums,
)
from bot.conversation.notes.note_index import SearchResult
from bot.conversation.notes.note_search import NoteSearch
from bot.conversation.utterance import Reading, Utterance
from bot.models import store as models

# Each has a `read`, which is tried in this order, and the `HANDLERS` of its intents.
KINDS = (choices, code, sums, changes, own_model, requests, situations, ideas, studies)
_TRIES = 3  # an intent's handler may decline, and the search is then made without it


@dataclass(frozen=True, slots=True)
class Understood:
    kind: str  # the name of one of `KINDS`, "note" or "nothing"
    reading: Reading | None
    search: SearchResult | None = None  # what the notes offer, if nothing else took it
    intent: str = ""  # the heading of the intent that matched, if one did


async def understand(said: Utterance, note_search: NoteSearch, group: str) -> Understood:
    for kind in KINDS:
        if reading := await kind.read(said):
            return Understood(_name(kind), reading)
    have = _context(said)
    hidden = {note.question for note in said.notes if note.needs and note.needs not in have}
    for _ in range(_TRIES):
        search = await note_search.find(said.text, group, hidden)
        if not (search.note and search.note.action):
            return Understood("note" if search.note else "nothing", None, search)
        # A command is filled in by the handler called "!".
        action = "!" if search.note.action.startswith("!") else search.note.action
        kind = next(kind for kind in KINDS if action in kind.HANDLERS)
        if reading := await kind.HANDLERS[action](replace(said, intent=search.note)):
            return Understood(_name(kind), reading, intent=search.note.question)
        hidden.add(search.note.question)
    return Understood("nothing", None, SearchResult(None, ()))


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
