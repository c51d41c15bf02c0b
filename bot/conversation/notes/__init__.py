"""The notes that `!ask` answers from.

    ## Why the sigmoid?
    - another way to ask it

    The answer, in a paragraph or two.

    Plot: `!sigmoid`
    Try: `!sigmoid -4 0 4`

A note with no answer marks its subject as outside the course.
"""

import re
from dataclasses import dataclass

_HEADING = re.compile(r"^##[ \t]+", re.M)
_BULLET = re.compile(r"[-*+][ \t]+(.+)")
_FIELD = re.compile(r"(plot|try):[ \t]*(.+)", re.I)


@dataclass(frozen=True, slots=True)
class Note:
    question: str
    answer: str = ""  # with `backticks`
    wordings: tuple[str, ...] = ()
    plot: str = ""  # a command whose picture goes with the answer
    attempt: str = ""  # what to try, with `backticks`
    group: str = ""  # the one room that it belongs to, if a mentor's answer was kept there
    doubt: int = 0  # and the number of the doubt that it answered

    @property
    def questions(self) -> tuple[str, ...]:
        return (self.question, *self.wordings)


def read_notes(source: str) -> list[Note]:
    return [_note(section) for section in _HEADING.split(source)[1:] if section.strip()]


def _note(section: str) -> Note:
    question, *lines = (line.strip() for line in section.strip().splitlines())
    wordings: list[str] = []
    answer: list[str] = []
    fields: dict[str, str] = {}
    for line in filter(None, lines):
        if not answer and (bullet := _BULLET.fullmatch(line)):
            wordings.append(bullet[1])
        elif field := _FIELD.fullmatch(line):
            fields[field[1].lower()] = field[2]
        elif not line.startswith("# "):
            answer.append(line)
    plot, attempt = fields.get("plot", "").strip("`"), fields.get("try", "").rstrip(".")
    return Note(question, " ".join(answer), tuple(wordings), plot, attempt)
