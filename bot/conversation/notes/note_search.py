"""The notes as they are now, and the model that searches them, kept off the event loop."""

import asyncio
import logging
import threading
from collections.abc import Collection, Sequence
from concurrent.futures import Future
from functools import lru_cache
from pathlib import Path

from bot.config import SHIPPED_LESSONS
from bot.conversation import store
from bot.conversation.notes import Note, embedder, read_notes
from bot.conversation.notes.note_index import NoteIndex, SearchResult
from bot.core.environment import Environment

log = logging.getLogger(__name__)

SHIPPED_NOTES = SHIPPED_LESSONS / "notes"
WORDINGS = sorted(Path(__file__).parents[2].rglob("*wordings.md"))
PATIENCE_SECONDS = 20  # how long a question waits for the model, before keywords answer it


def read_note_files(files: Sequence[Path]) -> list[list[Note]]:
    """Each file's notes. A note replaces one with the same heading in an earlier file."""
    note_files = [_read(file, file.stat().st_mtime_ns) for file in files]
    latest = {note.question.casefold(): note for notes in note_files for note in notes}
    return [[n for n in notes if latest[n.question.casefold()] is n] for notes in note_files]


@lru_cache(maxsize=200)
def _read(file: Path, _version: int) -> list[Note]:
    return read_notes(file.read_text("utf-8-sig", errors="replace"), intents=file in WORDINGS)


class NoteSearch:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self._model: Future[embedder.Embedder | None] | None = None
        self._waited = False
        self._lock = asyncio.Lock()
        self._index: NoteIndex | None = None
        self._built_from: object = None

    async def prepare(self) -> None:
        """Fetch and load the model and read the notes now, so that no learner waits for that."""
        await asyncio.wrap_future(self._load())
        await self.find("what is a gradient", "")

    async def find(self, question: str, group: str, without: Collection[str] = ()) -> SearchResult:
        async with self._lock:
            model = await self._embedder()
            kept = store.kept(self.env.db)
            return await asyncio.to_thread(
                lambda: self._current(model, kept).find(question, group, without)
            )

    def notes(self) -> list[Note]:
        """The notes and the intents, without those that a group has kept."""
        return [note for notes in read_note_files(self._files()) for note in notes]

    def _files(self) -> list[Path]:
        return [
            *WORDINGS,
            *sorted(SHIPPED_NOTES.glob("*.md")),
            *sorted(self.env.home.notes.glob("*.md")),
        ]

    def _current(self, model: embedder.Embedder | None, kept: list[store.Doubt]) -> NoteIndex:
        files = self._files()
        source = (model, kept, [(file, file.stat().st_mtime_ns) for file in files])
        if self._index is None or self._built_from != source:
            own = [Note(d.question, d.answer, group=d.room.key, doubt=d.number) for d in kept]
            self._index, self._built_from = NoteIndex([own, *read_note_files(files)], model), source
        return self._index

    async def _embedder(self) -> embedder.Embedder | None:
        loading = self._load()
        if not (loading.done() or self._waited):
            self._waited = True
            await asyncio.wait([asyncio.wrap_future(loading)], timeout=PATIENCE_SECONDS)
        return loading.result() if loading.done() else None

    def _load(self) -> Future[embedder.Embedder | None]:
        if self._model is None:
            loading = self._model = Future()
            loading.set_running_or_notify_cancel()  # so that no waiter can cancel it
            if self.env.config.ask.embeddings:
                # A stalled download must not hold up the exit. Loading has to: an exit in the
                # middle of it aborts the process.
                threading.Thread(
                    target=lambda: loading.set_result(self._open()),
                    daemon=not embedder.is_fetched(),
                ).start()
            else:
                loading.set_result(None)
        return self._model

    def _open(self) -> embedder.Embedder | None:
        try:
            if not embedder.is_fetched():
                embedder.fetch()
            model = embedder.Embedder()
            # This saves the notes' vectors, which is the slow part of a first question.
            NoteIndex(read_note_files(self._files()), model)
        except Exception as error:
            log.warning("!ask goes by keywords alone, as its model is unavailable: %s", error)
            return None
        return model
