"""What a class leaves behind: study notes, as a value and as Markdown."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from urllib.parse import quote as url_quote

from bot.course.engine.wording import MIN_ANSWERS
from bot.text import count, spans, with_prefix

DOUBTS = "Open doubts"


@dataclass(frozen=True, slots=True)
class Plot:
    path: str  # from the room's folder
    alt: str


@dataclass(frozen=True, slots=True)
class CoveredSection:
    """A section that the class reached."""

    title: str
    points: tuple[str, ...]
    plots: tuple[Plot, ...]


@dataclass(frozen=True, slots=True)
class ClosedQuestion:
    """A question that has closed."""

    question: str
    solution: str  # "The answer is …", and why
    right: int
    answered: int

    @property
    def tally(self) -> str:
        """The count to show, unless it would tell who was wrong."""
        telling = self.answered < MIN_ANSWERS or not self.right
        return "" if telling else f"{self.right} of {self.answered} got it."


@dataclass(frozen=True, slots=True)
class Minutes:
    """Its texts may hold `bot.text.code` spans. Names and doubts are people's own words."""

    title: str
    started: float
    ended: float | None
    attendance: tuple[str, ...]
    sections: tuple[CoveredSection, ...]
    results: tuple[ClosedQuestion, ...]  # in the order of asking
    doubts: tuple[str, ...]
    reading: tuple[str, ...]
    next: str

    @property
    def missed(self) -> tuple[ClosedQuestion, ...]:
        """The few questions that most people missed, the worst first."""
        missed = (each for each in self.results if each.right < each.answered >= MIN_ANSWERS)
        return tuple(sorted(missed, key=lambda each: each.right - each.answered))[:3]


def as_markdown(minutes: Minutes, zone: tzinfo, prefix: str = "!") -> str:
    def bullets(items: tuple[str, ...]) -> str:
        return "\n".join(f"- {escape(with_prefix(item, prefix))}" for item in items)

    when = f"{datetime.fromtimestamp(minutes.started, zone):%Y-%m-%d %H:%M %Z}"
    if minutes.ended is not None:
        when += f", {count(round((minutes.ended - minutes.started) / 60), 'minute')}"
    names = ", ".join(map(escape, minutes.attendance)) or "nobody"
    parts = [
        f"# {escape(minutes.title)}",
        when,
        f"Attendance ({len(minutes.attendance)}): {names}",
    ]
    for section in minutes.sections:
        parts += [f"## {escape(section.title)}", bullets(section.points)]
        parts += [f"![{escape(plot.alt)}]({url_quote(plot.path)})" for plot in section.plots]
    lists = {
        "Most-missed questions": tuple(
            f"{each.question} {each.solution} {each.tally}" for each in minutes.missed
        ),
        DOUBTS: minutes.doubts,
        "Further reading": minutes.reading,
        "Next": (minutes.next,) if minutes.next else (),
    }
    for title, items in lists.items():
        parts += [f"## {title}", bullets(items)] if items else []
    return "\n\n".join(filter(None, parts)) + "\n"


def escape(text: str) -> str:
    """One line of Markdown in which nothing but the bot's own code spans is markup."""
    return "".join(
        f"`{piece.replace('`', ' ')}`"
        if is_code
        else re.sub(r"[\\`*_\[\]<>&|~#]", r"\\\g<0>", piece)
        for is_code, piece in spans(" ".join(text.split()))
    )
