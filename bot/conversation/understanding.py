"""From a sentence to its reading.

Readers that go by a sentence's form come first: code, numbers, points. Then one search by meaning
chooses among the notes and the intents of every `wordings.md`, so that they all compete.
"""

from dataclasses import dataclass, replace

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
from bot.conversation.notes import Note
from bot.conversation.notes.note_index import SearchResult
from bot.conversation.notes.note_search import NoteSearch
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.models import store as models

READERS: dict[str, Reader] = {
    "choice": choices.read,
    "code": code.read,
    "sum": sums.read,
    "change": changes.read,
    "own model": own_model.read,
    "request": requests.read,
    "situation": situations.read,
    "idea": ideas.read,
    "studies": studies.read,
}
# By the name after `Do:`. A name that starts with "!" is a command, which `requests` fills in.
HANDLERS: dict[str, Reader] = {
    name: handler
    for kind in (code, sums, changes, own_model, requests, situations, ideas, studies)
    for name, handler in kind.HANDLERS.items()
}
_TRIES = 3  # an intent's handler may decline, and the search is then made without it


@dataclass(frozen=True, slots=True)
class Understood:
    by: str  # the reader or the intent that took it, for authors
    reading: Reading | None
    search: SearchResult | None = None  # what the notes offer, if nothing else took it


async def understand(said: Utterance, note_search: NoteSearch, group: str) -> Understood:
    for name, read in READERS.items():
        if reading := await read(said):
            return Understood(name, reading)
    have = _context(said)
    hidden = {note.question for note in said.notes if note.needs and note.needs not in have}
    for _ in range(_TRIES):
        search = await note_search.find(said.text, group, hidden)
        if not (search.note and search.note.action):
            return Understood("note" if search.note else "nothing", None, search)
        if reading := await _handle(replace(said, intent=search.note), search.note):
            return Understood(search.note.question, reading)
        hidden.add(search.note.question)
    return Understood("nothing", None, SearchResult(None, ()))


async def _handle(said: Utterance, intent: Note) -> Reading | None:
    return await HANDLERS["!" if intent.action.startswith("!") else intent.action](said)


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
