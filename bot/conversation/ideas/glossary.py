"""The terms of glossary.md: finding them in a sentence, defining one and comparing two."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bot.conversation.ideas.phrases import COMPARE, DEFINE, only
from bot.conversation.notes import Note
from bot.conversation.notes.keywords import normalise
from bot.core.messages import Button, Call, Result
from bot.text import code, from_markdown


@dataclass(frozen=True, slots=True)
class Term:
    names: tuple[str, ...]
    kind_of: str
    meaning: str
    note: str  # the heading of the note that goes deeper


def _term(row: str) -> Term:
    names, meaning, note = (cell.strip() for cell in row.strip("|").split("|"))
    names, _, kind_of = names.partition(" < ")
    return Term(tuple(names.split(", ")), kind_of, meaning, note)


def _spelling(text: str) -> str:
    # Lower case would turn the sign for a sum into the sigmoid's.
    return normalise(text.replace("Σ", "∑")).replace("-", " ")


_LINES = Path(__file__).with_name("glossary.md").read_text("utf-8").splitlines()
TERMS = [_term(row) for row in [line for line in _LINES if line.startswith("|")][2:]]
_BY_NAME = {_spelling(name): term for term in TERMS for name in term.names}
_NAMES = "|".join(map(re.escape, sorted(_BY_NAME, key=len, reverse=True)))
# "mean" is a term only where it cannot be the verb.
_NAME = re.compile(
    rf"(?<![\w'])(?!(?<!the )(?<!is )(?<!^)means?\b)({_NAMES})(?:(?<=\w\w)e?s)?(?![\w'])"
)


def split(text: str) -> tuple[list[Term], str]:
    """The terms that a text names, in order, and its other words."""
    text = _spelling(text)
    return [_BY_NAME[name] for name in _NAME.findall(text)], _NAME.sub(" ", text)


@lru_cache(maxsize=4096)
def named_in(text: str) -> tuple[Term, ...]:
    """The terms of a note's text. A single letter is too often something else."""
    return tuple(_BY_NAME[name] for name in _NAME.findall(_spelling(text)) if len(name) > 1)


def share_a_term(question: str, notes: Sequence[Note]) -> bool:
    return any(set(split(question)[0]) & set(named_in(note.question)) for note in notes)


def note_on(term: Term, notes: Sequence[Note]) -> Note | None:
    """The note that is about exactly this term, as "What is recall?" is."""
    for note in reversed(notes):  # a mentor's own notes come last
        if note.answer and (note.question == term.note or note.question.startswith("What")):
            terms, rest = split(note.question)
            if terms == [term] and only(DEFINE.sub("", rest)):
                return note
    return None


def note_on_pair(pair: set[Term], notes: Sequence[Note]) -> Note | None:
    """The note that is asked for as a comparison of these two, and that speaks of both."""
    for note in notes:
        if note.answer and _compares(note.question, pair):
            return note
    for note in (each for each in notes if each.question in {term.note for term in pair}):
        speaks_of_both = pair <= set(named_in(f"{note.question} {note.answer}"))
        if speaks_of_both and any(_compares(wording, pair) for wording in note.wordings):
            return note
    return None


def _compares(question: str, pair: set[Term]) -> bool:
    return bool(COMPARE.search(question.lower())) and pair <= set(named_in(question))


def describe(terms: Sequence[Term], opening: str = "") -> Result:
    text = from_markdown(" ".join(filter(None, [opening, *(term.meaning for term in terms)])))
    deeper = dict.fromkeys(term.note for term in reversed(terms))
    heading = next(iter(deeper))
    return Result(
        f"{text} More: {code(f'!ask {heading}')}",
        text,
        buttons=tuple(Button(each, Call("ask", each)) for each in deeper),
        values={"note": heading, "terms": [term.names[0] for term in terms]},
    )


def compare(first: Term, second: Term, *, asks_if_same: bool) -> Result:
    if first is second:
        return describe([first], "They are two names for the same thing.")
    for narrow, wide in ((first, second), (second, first)):
        if narrow.kind_of == wide.names[0]:
            return describe([wide, narrow], "One is a special case of the other.")
    return describe([first, second], "They are not the same thing." if asks_if_same else "")
