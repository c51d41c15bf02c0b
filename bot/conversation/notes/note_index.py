"""Which note answers a question, and whether to trust that. It blocks: call it in a thread.

The constants were set on tuning questions only; docs/doubts.md has the method.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.conversation.notes import Note
from bot.conversation.notes.embedder import Embedder
from bot.conversation.notes.keywords import KeywordIndex, normalise, shared, without_numbers

SHORTLIST = 20
VERBATIM = 5  # above any score but that of a note with the very words
SUPPORT = 1.5  # the least evidence that a note answers a question, of about 2.5
SAME_MEANING = 0.85  # the least cosine at which other words may ask a kept question
Scores = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Thresholds:
    sure: float  # the least score that is answered
    lead: float  # and by how much it must beat the next note
    likely: float  # the least at which the speaker is asked whether an intent was meant
    near: float  # the least that is offered as a topic


BY_BOTH = Thresholds(sure=0.4, lead=0.1, likely=0.3, near=0.15)
BY_KEYWORDS = Thresholds(sure=0.6, lead=0.03, likely=0.55, near=0.4)


@dataclass(frozen=True, slots=True)
class SearchResult:
    note: Note | None
    nearest: tuple[Note, ...]  # other notes on the subject; none if it is outside the course
    rivals: tuple[Note, ...] = ()  # the one or two that may be meant, if none is sure
    verbatim: bool = False  # the question is one of the note's wordings


class EmbeddingIndex:
    """A vector for each wording of each note, and one for its answer."""

    def __init__(self, note_files: Sequence[Sequence[Note]], embedder: Embedder) -> None:
        self.embedder = embedder
        texts = [[self._texts(note) for note in notes] for notes in note_files]
        sizes = [len(of_note) for notes in texts for of_note in notes]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._owner = np.repeat(np.arange(len(sizes)), sizes)
        self._kept = np.array([bool(note.group) for notes in note_files for note in notes])
        self._rows = np.concatenate(
            [
                # A group's notes hold learners' words, which must not outlive them in a cache.
                embedder.many([t for of_note in each for t in of_note], keep=not notes[0].group)
                for notes, each in zip(note_files, texts, strict=True)
                if notes
            ]
        )

    @staticmethod
    def _texts(note: Note) -> list[str]:
        answer = [f"{note.question} {note.answer}"] if note.answer else []
        return [without_numbers(normalise(text)) for text in (*note.questions, *answer)]

    def nearness(self, question: str, index: int) -> float:
        """The cosine between a question and a note's nearest wording."""
        vector = self.embedder.one(without_numbers(question))
        return float((self._rows[self._owner == index] @ vector).max())

    def scores(self, question: str, by_words: Scores) -> Scores:
        """About 1 for a note that the question clearly belongs to, and about 0 for the others.

        Neighbouring notes share most of their meaning, so nearness alone confuses them. Kernel
        ridge regression on just the shortlist's wordings learns what tells them apart.

        A kept note's wording is a learner's, and Discord's policy lets no model be fitted to
        that. Such a note is scored by its nearness alone.
        """
        cosines = self._rows @ self.embedder.one(without_numbers(question))
        nearness = np.maximum.reduceat(cosines, self._starts)
        rough = np.where(self._kept, -np.inf, 0.7 * nearness + 0.3 * by_words)
        shortlist = np.argsort(-rough)[:SHORTLIST]
        taken = np.isin(self._owner, shortlist[np.isfinite(rough[shortlist])])
        rows = self._rows[taken]
        kernel = np.exp(3 * (rows @ rows.T - 1)) + 0.1 * np.eye(len(rows))
        weights = np.linalg.solve(kernel, np.exp(3 * (cosines[taken] - 1)))
        fitted = np.bincount(self._owner[taken], weights, len(rough))
        return np.where(self._kept, np.exp(4 * (nearness - 1)), fitted).astype(np.float64)


class NoteIndex:
    def __init__(self, note_files: Sequence[Sequence[Note]], embedder: Embedder | None) -> None:
        """`note_files` holds the notes of each file."""
        note_files = [[part for note in notes for part in _parts(note)] for notes in note_files]
        self.notes = [note for notes in note_files for note in notes]
        self._keywords = KeywordIndex(self.notes)
        self._embeddings = EmbeddingIndex(note_files, embedder) if embedder else None

    def scores(self, question: str, group: str = "", without: Collection[str] = ()) -> Scores:
        """How well each note fits. Other groups' notes, and those left out, get minus infinity."""
        question = self._keywords.corrected(question)
        shown = [
            note.question not in without
            and (not note.group or (note.group == group and self._is_same(question, index)))
            for index, note in enumerate(self.notes)
        ]
        hidden = np.where(shown, 0, -np.inf)
        bm25, likeness = self._keywords.scores(question), self._keywords.likeness(question)
        scores: Scores = (bm25 + likeness) / 2 + hidden
        if self._embeddings:
            scores = self._embeddings.scores(question, scores) + 0.3 * bm25 + hidden
        scores[self._keywords.verbatim(question)] += 2 * VERBATIM
        return scores

    def find(self, question: str, group: str = "", without: Collection[str] = ()) -> SearchResult:
        thresholds = BY_BOTH if self._embeddings else BY_KEYWORDS
        scores = self.scores(question, group, without)
        best = np.argsort(-scores, kind="stable")[:SHORTLIST]
        near = [self.notes[index] for index in best if scores[index] >= thresholds.near]
        if not (near and near[0].is_usable):
            return SearchResult(None, ())
        first, *others = [note for note in near if note.is_usable][:3]
        top, second = scores[best[:2]]
        if top >= VERBATIM:
            return SearchResult(first, tuple(others), verbatim=True)
        if first.answer and not first.group and not self._is_about(question, best[0], top):
            return SearchResult(None, (first, *others))
        if top >= thresholds.sure and top - second >= thresholds.lead:
            return SearchResult(first, tuple(others))
        close = near[:2] if top - second < thresholds.lead else near[:1]
        # A kept note is a learner's words, so it is never offered.
        rivals = tuple(note for note in close if note.is_usable and not note.group)
        likely = top >= (thresholds.likely if first.action else thresholds.sure)
        return SearchResult(None, (first, *others), rivals if likely else ())

    def _is_same(self, question: str, index: int) -> bool:
        """Whether a question is, as a whole, the one that a kept note answered.

        Otherwise that note takes no part, so a reply never shows that it holds some one word.
        """
        kept = normalise(self.notes[index].question)
        of_kept, of_question = shared(kept, question), shared(question, kept)
        if kept == question or (of_kept >= 0.7 and of_question >= 0.6):
            return True
        if not self._embeddings or min(of_kept, of_question) < 0.5 or of_question > of_kept:
            return False
        return self._embeddings.nearness(question, index) >= SAME_MEANING

    def _is_about(self, question: str, index: int, score: float) -> bool:
        """Whether a note is about the question itself, and not just about its topic.

        A score only says that a note beats its neighbours, so the one note on a topic wins every
        question on it. It must also have a wording near the question, and the question's words.
        """
        if not self._embeddings:
            return True
        question = self._keywords.corrected(question)
        nearness = self._embeddings.nearness(question, index)
        return score + nearness + self._keywords.coverage(question, index) / 2 >= SUPPORT


def _parts(note: Note) -> list[Note]:
    """The wordings of a subject outside the course have little in common, so each stands alone."""
    return [note] if note.is_usable else [Note(wording) for wording in note.wordings] or [note]
