"""Which note answers a question, and whether to trust that. It blocks: call it in a thread.

The weights and bars were set on tuning questions only; docs/doubts.md has the method.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.services.doubts.embedder import Embedder, Vectors
from bot.services.doubts.keywords import Keywords
from bot.teaching.notes import Note


@dataclass(frozen=True, slots=True)
class Blend:
    # By meaning: of the nearest wording, the mean of the wordings, and the answer's text.
    # By words: of the whole note, and the nearest wording.
    weights: tuple[float, float, float, float, float]
    sure: float  # the least score that is answered
    near: float  # the least that is offered as a topic


BOTH = Blend((0.35, 0.3, 0.15, 0.15, 0.05), sure=0.5, near=0.35)
KEYWORDS = Blend((0, 0, 0, 0.6, 0.4), sure=0.5, near=0.3)


@dataclass(frozen=True, slots=True)
class Finding:
    note: Note | None
    nearest: tuple[Note, ...]  # other notes on the subject; none if it is outside the course


def _parts(note: Note) -> list[Note]:
    """The wordings of a subject outside the course have little in common, so each stands alone."""
    return [note] if note.answer else [Note(wording) for wording in note.wordings] or [note]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, Keywords.plainly(text)))


class Finder:
    def __init__(self, shelves: Sequence[Sequence[Note]], embedder: Embedder | None) -> None:
        """`shelves` holds the notes of each file. Only these, and no group's, reach the cache."""
        shelves = [[part for note in shelf for part in _parts(note)] for shelf in shelves]
        self.notes = [note for shelf in shelves for note in shelf]
        self._keywords = Keywords(self.notes)
        self._embedder = embedder
        self._verbatim = {
            _letters(wording): index
            for index, note in enumerate(self.notes)
            for wording in note.questions
        }
        self._starts = np.cumsum([0, *(len(note.questions) for note in self.notes[:-1])])
        if embedder:
            rows = np.concatenate([self._embed(embedder, shelf) for shelf in shelves if shelf])
            ends = np.cumsum([len(note.questions) + 1 for note in self.notes])
            self._answers = rows[ends - 1]
            self._wordings = np.delete(rows, ends - 1, axis=0)
            means = np.add.reduceat(self._wordings, self._starts)
            self._means = means / np.linalg.norm(means, axis=1, keepdims=True)

    @staticmethod
    def _embed(embedder: Embedder, notes: Sequence[Note]) -> Vectors:
        texts = [
            Keywords.plainly(text)
            for note in notes
            for text in (*note.questions, f"{note.question} {note.answer}")
        ]
        return embedder.many(texts, keep=not any(note.group for note in notes))

    def evidence(self, question: str) -> NDArray[np.float64]:
        """(5, notes): how well each note matches, in the order of `Blend.weights`."""
        question = self._keywords.corrected(question)
        evidence = np.zeros((5, len(self.notes)))
        evidence[3] = self._keywords.scores(question)
        evidence[4] = np.maximum.reduceat(self._keywords.likeness(question), self._starts)
        if self._embedder:
            vector = self._embedder.one(question)
            evidence[0] = np.maximum.reduceat(self._wordings @ vector, self._starts)
            evidence[1] = self._means @ vector
            evidence[2] = self._answers @ vector
        return evidence

    def find(self, question: str, group: str = "", blend: Blend | None = None) -> Finding:
        blend = blend or (BOTH if self._embedder else KEYWORDS)
        scores = blend.weights @ self.evidence(question)
        if (same := self._verbatim.get(_letters(question))) is not None:
            scores[same] = np.inf
        ranked = [
            (scores[index], note)
            for index in np.argsort(-scores, kind="stable")
            if scores[index] >= blend.near and (note := self.notes[index]).group in ("", group)
        ]
        if not ranked or not ranked[0][1].answer:
            return Finding(None, ())
        near = tuple(note for _, note in ranked if note.answer)
        return (
            Finding(near[0], near[1:3]) if ranked[0][0] >= blend.sure else Finding(None, near[:3])
        )
