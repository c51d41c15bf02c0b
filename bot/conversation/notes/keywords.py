"""Matching by words: SQLite's FTS5, after slang and typos are put right."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.conversation.notes import Note

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?")
_SLANG = {
    word: meant
    for meant, words in {
        "what": "wat wut wht wtf wth",
        "what is": "whats what's wats wuts",
        "what do you mean": "wdym",
        "explain": "eli5",
        "i don't know": "idk",
        "because": "bc cuz coz",
        "difference": "diff",
        "between": "btwn",
        "you": "u",
        "your": "ur",
        "gradient descent": "gd",
        "learning rate": "lr",
        "logistic regression": "logreg",
        "linear regression": "linreg",
        "k-means": "kmeans",
        "backpropagation": "backprop",
        "machine learning": "ml",
        "probability": "prob",
        "accuracy": "acc",
        "neural network": "nn",
        "center": "centre",
        "centers": "centres",
        "": "lol lmao pls plz thx tho tbh ngl btw bro guys um uh hmm noob sorry",
    }.items()
    for word in words.split()
}
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about actually again also am an and any anyone are as at be been being but by can cant
        could did do does doesnt doing dont dumb even exactly explain for from get gets getting go
        got had has have help here hey hi i if im in into is isnt it its just know like me mean
        means my need of ok on or our please q question quick really s should so some someone
        something still supposed t tell than that the their them then there these they thing this to
        understand us use using was we were what when where which who will with would you
        your""",
    )
)
_PUZZLED = re.compile(
    r"(?:i'?m |i am |i )?(?:still )?(?:(?:don'?t|do not) (?:really )?(?:understand|get|know)"
    r"|not sure|confused (?:about|by)) (?!how|why|when|if|whether|which|where)(?:what )?"
    r"(.+?)(?: is| are| means?)?(?: at all)?\W*"
)
_BRITISH = re.compile(r"(?<=[a-z]{4})is(?=(?:e|ed|es|er|ing|ation)\b)")

_NUMBER = r"(?<![\w.^/])-?(?:\d+(?:[.,]\d+)*|\.\d+)(?:e-?\d+)?(?![\w/])%?"
_NUMBERS = re.compile(rf"{_NUMBER}(?:[\s,;()\[\]]+{_NUMBER})*")
# These have a meaning of their own in the course, as in "why does the cost start at 0.693?".
_LANDMARKS = re.compile(r"0|1|0\.5|0\.69\d*|0\.99+|99%|100%|50,?000")


def without_numbers(text: str) -> str:
    """The text with one fixed number for each run of numbers, whose values then sway no search."""
    return _NUMBERS.sub(lambda run: run[0] if _LANDMARKS.fullmatch(run[0]) else "3", text)


def normalise(text: str) -> str:
    """The text in lower case, without slang, in one spelling."""
    text = _BRITISH.sub("iz", text.lower().replace("’", "'").replace("`", ""))
    return " ".join(_WORD.sub(lambda word: _SLANG.get(word[0], word[0]), text).split())


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.replace("'", ""))
    return [word for word in dict.fromkeys(words) if word not in _FILLER and not word.isdigit()]


def _letters(text: str) -> str:
    """The same for "overfitting", "define overfitting" and "what is overfitting?"."""
    return re.sub(r"^(what (is|are)|define|explain) (an? |the )?|[\W_]", "", text)


def _gist(text: str) -> str:
    return " ".join(sorted(_words(text)))


def shared(text: str, other: str) -> float:
    """The share of a text's telling words and numbers that another has too, whatever the ending."""
    ours, theirs = ({*_words(each), *re.findall(r"\d+", each)} for each in (text, other))
    found = [process.extractOne(word, theirs, scorer=fuzz.ratio, score_cutoff=80) for word in ours]
    return sum(map(bool, found)) / max(len(ours), 1)


class KeywordIndex:
    def __init__(self, notes: Sequence[Note]) -> None:
        self._count = len(notes)
        asked = [[normalise(text) for text in note.questions] for note in notes]
        rows = [
            (" . ".join(a), normalise(note.answer)) for a, note in zip(asked, notes, strict=True)
        ]
        self._spellings = Counter(word for row in rows for word in _words(" ".join(row)))
        self._wordings = [_gist(text) for texts in asked for text in texts]
        self._starts = np.cumsum([0, *map(len, asked[:-1])])
        self._verbatim: defaultdict[str, list[int]] = defaultdict(list)
        for index, texts in enumerate(asked):
            for text in texts:
                self._verbatim[_letters(text)].append(index)
        self._commonest = [word for word, _ in self._spellings.most_common()]
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._db.execute("CREATE VIRTUAL TABLE notes USING fts5(asked, answer, tokenize=porter)")
        self._db.executemany("INSERT INTO notes VALUES (?, ?)", rows)

    def corrected(self, question: str) -> str:
        text = normalise(question)
        if puzzled := _PUZZLED.fullmatch(text):
            text = f"what is {puzzled[1]}"
        return re.sub(r"[a-z]{5,}", lambda word: self._correct(word[0]), text)

    def _correct(self, word: str) -> str:
        if word in self._spellings or word in _FILLER or self._hits(word):
            return word
        slips = 1 if len(word) < 9 else 2
        alike = [known for known in self._commonest if known[0] == word[0]]
        closest = process.extractOne(word, alike, scorer=OSA.distance, score_cutoff=slips)
        return closest[0] if closest else word

    def _hits(self, word: str) -> list[tuple[int, float]]:
        query = "SELECT rowid - 1, -bm25(notes, 3, 1) FROM notes WHERE notes MATCH ?"
        return self._db.execute(query, (f'"{word}"',)).fetchall()

    def verbatim(self, question: str) -> list[int]:
        """The notes that have these very words as a wording."""
        return self._verbatim.get(_letters(question), [])

    def coverage(self, question: str, index: int) -> float:
        """The share of the question's words that a note has. Rare words count for more."""
        covered = total = 1e-9
        for word in _words(question):
            hits = dict(self._hits(word))
            rarity = math.log(1 + self._count / max(len(hits), 2))
            covered, total = covered + rarity * (index in hits), total + rarity
        return covered / total

    def likeness(self, question: str) -> NDArray[np.float64]:
        """From 0 to 1, for each note: how alike the telling words of its nearest wording look."""
        ratios = process.cdist([_gist(question)], self._wordings, dtype=np.float64)
        return np.asarray(np.maximum.reduceat(ratios[0], self._starts) / 100, dtype=np.float64)

    def scores(self, question: str) -> NDArray[np.float64]:
        """Each note's BM25, from 0 to 1: the share of what all the question's words could give.

        A word that no note has counts against every note, as a rare word would.
        """
        scores, possible = np.zeros(self._count), 1e-9
        for word in _words(question):
            hits = self._hits(word)
            for index, score in hits:
                scores[index] += score
            frequency = min(max(len(hits), 2), self._count / 2)
            possible += 2.2 * math.log((self._count - frequency + 0.5) / (frequency + 0.5))
        return scores / possible
