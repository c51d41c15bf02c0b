"""What a sentence says of each thing that it names: its direction, its level, its numbers."""

import math
import re
import tomllib
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path

from bot.conversation.english import NUMBER

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_SUBJECTS, _STATES = _WORDS["subjects"], _WORDS["states"]
_TOKEN = re.compile(
    "|".join(
        rf"(?<![\w'])(?P<{name}>{pattern})(?![\w'])"
        for name, pattern in (_WORDS["grammar"] | _SUBJECTS | _STATES).items()
    )
    + rf"|(?<![\w.])(?P<number>{NUMBER}(?:{_WORDS['series']}{NUMBER})*)"
    + r"|(?P<stop>[,;?!]|\.(?!\d))"
)
_SIDES = {"train", "test"}
_PAIRS = (_SIDES, {"precision", "recall"})
_METRICS = {"cost", "score", "precision", "recall", "auc", "r2", "f1"}

Token = tuple[str, str]  # its name in words.toml, and its text


@dataclass
class Subject:
    """One thing that is talked about. Each state of words.toml is an attribute, true or false."""

    said: bool = False
    is_error: bool = False  # lower is better
    states: list[str] = field(default_factory=list)
    typed: list[str] = field(default_factory=list)

    def __getattr__(self, state: str) -> bool:
        if state not in _STATES:
            raise AttributeError(state)
        return state in self.states

    @property
    def n(self) -> float:
        """Its latest number. With none it is nan, of which every comparison is false."""
        return _value(self.typed[-1]) if self.typed else math.nan

    @property
    def share(self) -> float:
        """Its number as a score out of 1, where a bare 98 means 98%."""
        return self.n / 100 if 1 < self.n <= 100 else self.n

    @property
    def shown(self) -> str:
        return f" ({' → '.join(self.typed)})" if self.typed else ""

    @property
    def move(self) -> int:
        """1 if the last thing said is that it rose or is higher, -1 for the opposite, or 0."""
        better = -1 if self.is_error else 1
        signs = {"up": 1, "more": 1, "down": -1, "less": -1, "better": better, "worse": -better}
        return next((signs[state] for state in reversed(self.states) if state in signs), 0)

    @property
    def gain(self) -> int:
        """Like `move`, with 1 for better."""
        return -self.move if self.is_error else self.move

    @property
    def level(self) -> int:
        """1 if it is said to be good, -1 if bad, or 0."""
        height = self.high - self.low
        return self.good - self.bad or (-height if self.is_error else height)


def read_facts(words: str) -> dict[str, Subject]:
    """Every subject of words.toml, with what the sentence says of it."""
    facts = {name: Subject(is_error=name == "cost") for name in _SUBJECTS}
    tokens = _negated([(m.lastgroup or "", m[0]) for m in _TOKEN.finditer(words)])
    named = {name for name, _ in tokens}
    if named >= _SIDES and named >= {"cost", "score"}:
        return facts  # a loss on one side cannot be compared with a score on the other
    facts["train"].is_error = facts["test"].is_error = "cost" in named
    for subjects, said in _attached(_merge_sides(tokens)):
        numbers = [text for name, text in said if name == "number"]
        for index, name in enumerate(subjects):
            own = _own_numbers(numbers, index, len(subjects))
            facts[name].said = True
            facts[name].typed += own
            facts[name].states += [state for state, _ in said if state != "number"] + _trend(own)
    return facts


def _own_numbers(numbers: list[str], index: int, subjects: int) -> list[str]:
    """One subject's number or run of numbers; none if it is unsure which that is."""
    each = re.findall(NUMBER, " ".join(numbers))
    if len(each) == subjects:
        return [each[index]]
    return each if len(numbers) == 1 else []


def _negated(tokens: list[Token]) -> list[Token]:
    """The tokens with each "not" applied to the next state of its clause."""
    kept: list[Token] = []
    negate = False
    for name, text in tokens:
        if name == "negation":
            negate = not negate
        elif name != "aside":
            opposite = _WORDS["negated"].get(name, "unclear")
            kept.append((opposite if negate and name in _STATES else name, text))
            negate = negate and name in _SUBJECTS
    return kept


def _merge_sides(tokens: list[Token]) -> list[Token]:
    """Make "test accuracy" one subject: `test` if training is named too, and else `score`."""
    named = {name for name, _ in tokens}
    clauses = [{name for name, _ in clause} for clause in _clauses(tokens)]
    bare = [each for each in clauses if each & {"cost", "score"} and not each & _SIDES]
    if named & _SIDES == {"test"} and len(named & _METRICS) == 1 and bare[:1] == clauses[:1]:
        first = next(index for index, (name, _) in enumerate(tokens) if name in _METRICS)
        tokens, named = [*tokens[:first], ("train", ""), *tokens[first:]], named | _SIDES
    if named >= _SIDES:
        return [token for token in tokens if token[0] not in _METRICS]
    if named & _METRICS:
        return [token for token in tokens if token[0] not in _SIDES]
    return [("score", text) if name in _SIDES else (name, text) for name, text in tokens]


def _clauses(tokens: list[Token]) -> list[list[Token]]:
    """The runs between marks and linking words. "Train and test" stays in one."""
    joins = {
        index + 1
        for index, (a, link, b) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False))
        if link[1] in ("and", "vs", "versus") and {a[0], b[0]} in _PAIRS
    }
    tokens = [token for index, token in enumerate(tokens) if index not in joins]
    runs = groupby(tokens, lambda token: token[0] in ("stop", "link"))
    return [list(run) for is_break, run in runs if not is_break]


def _attached(tokens: list[Token]) -> list[tuple[list[str], list[Token]]]:
    """Subjects, each with what is said of them. In "train and test are low" two share it."""
    groups: list[tuple[list[str], list[Token]]] = []
    for clause in _clauses(tokens):
        names = [name for name, _ in clause]
        places = [index for index, name in enumerate(names) if name in _SUBJECTS] or [0]
        waiting: list[Token] = []
        for index, name in enumerate(names):
            # "High precision low recall" puts words before their subjects, "98% train" numbers.
            leads = places[0] > 0 and (name == "number") == (names[0] == "number")
            if index and {name, names[index - 1]} in _PAIRS:
                groups[-1][0].append(name)
            elif name in _SUBJECTS:
                groups.append(([name], waiting))
                waiting = []
            elif index < places[-1 if leads else 0]:
                waiting.append(clause[index])
            elif groups:
                groups[-1][1].append(clause[index])
    return groups


def _trend(typed: list[str]) -> list[str]:
    """What a run of numbers, such as "from 0.7 to 0.3", says."""
    steps = [(b > a) - (b < a) for a, b in pairwise(map(_value, typed))]
    turns = sum(a * b < 0 for a, b in pairwise(steps))
    return ["zigzag"] if turns > 1 else [("flat", "up", "down")[step] for step in steps]


def _value(typed: str) -> float:
    return float(typed.rstrip("%")) / (100 if "%" in typed else 1)
