"""The notes that `!ask` answers from.

    ## Why the sigmoid?
    - another way to ask it

    The answer, in a paragraph or two.

    Plot: `!sigmoid`
    Try: `!sigmoid -4 0 4`

    ### Simpler
    A further layer, for a follow-up. The others are Why, Example and Derivation.

A note with no answer marks its subject as outside the course. In a `wordings.md`, a section is an
intent instead: `Do:` names its command or handler, and `Needs:` what must have come before.
"""

import re
from dataclasses import dataclass, field

_HEADING = re.compile(r"^##[ \t]+", re.M)
_BULLET = re.compile(r"[-*+][ \t]+(.+)")
_FIELD = re.compile(r"(plot|try):[ \t]*(.+)", re.I)
_INTENT_FIELD = re.compile(r"(do|needs|confirm):[ \t]*(.+)", re.I)
_LAYER = re.compile(r"^###[ \t]+(why|simpler|example|derivation)[ \t]*$", re.I | re.M)


@dataclass(frozen=True, slots=True)
class Note:
    question: str
    answer: str = ""  # with `backticks`
    wordings: tuple[str, ...] = ()
    plot: str = ""  # a command whose picture goes with the answer
    attempt: str = ""  # what to try, with `backticks`
    group: str = ""  # the one room that it belongs to, if a mentor's answer was kept there
    doubt: int = 0  # and the number of the doubt that it answered
    layers: dict[str, str] = field(default_factory=dict)  # by their headings, in lower case
    action: str = ""  # of an intent: a command line such as "!log report", or a handler's name
    needs: str = ""  # of an intent: "model", "reply", "note" or "command"
    confirm: bool = False  # of an intent: ask before its command runs

    @property
    def is_usable(self) -> bool:
        """False for a subject outside the course."""
        return bool(self.answer or self.action)

    @property
    def questions(self) -> tuple[str, ...]:
        return (self.question, *self.wordings)


def read_notes(source: str, *, intents: bool = False) -> list[Note]:
    sections = filter(str.strip, _HEADING.split(source)[1:])
    return [_note(section, _INTENT_FIELD if intents else _FIELD) for section in sections]


def _note(section: str, setting: re.Pattern[str]) -> Note:
    section, *parts = _LAYER.split(section)
    layers = {
        name.lower(): " ".join(text.split())
        for name, text in zip(parts[::2], parts[1::2], strict=True)
    }
    question, *lines = (line.strip() for line in section.strip().splitlines())
    wordings: list[str] = []
    answer: list[str] = []
    fields: dict[str, str] = {}
    for line in filter(None, lines):
        if not answer and (bullet := _BULLET.fullmatch(line)):
            wordings.append(bullet[1])
        elif given := setting.fullmatch(line):
            fields[given[1].lower()] = given[2]
        elif not line.startswith("# "):
            answer.append(line)
    plot, attempt = fields.get("plot", "").strip("`"), fields.get("try", "").rstrip(".")
    return Note(
        question,
        " ".join(answer),
        tuple(wordings),
        plot,
        attempt,
        layers=layers,
        action=fields.get("do", "").strip("`"),
        needs=fields.get("needs", ""),
        confirm="confirm" in fields,
    )
