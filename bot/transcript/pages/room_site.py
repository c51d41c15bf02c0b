"""The pages of one room's record. They name each other relatively:

index.html, class-ID.html, minutes-ID.html, assets/, and the room's own plots/ and files/
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from bot.core.messages import RoomId
from bot.course.classroom import MinutesWriter
from bot.course.engine.wording import MIN_ANSWERS
from bot.course.store import classes
from bot.course.store.classes import Class
from bot.text import calendar_day
from bot.transcript.store import lines, paging, search
from bot.transcript.store.lines import Line, LineKind
from bot.transcript.store.paging import LineRange
from bot.web.pages import render

HITS = 50
_CLOSING_SECONDS = 1  # a class's last words are said just after it ends
_PAUSE_SECONDS = 300


class RoomSite:
    """With `served` false, pages use no script, search or query, and work from a folder."""

    def __init__(self, minutes: MinutesWriter, room: RoomId, *, served: bool) -> None:
        self._env, self._minutes = minutes.env, minutes
        self.room = room
        self.served = served
        self.title = lines.titles(self._env.db).get(room, room.name)
        self.home = "./" if served else "index.html"

    def lessons(self) -> dict[int, Class]:
        """The room's classes by id, oldest first."""
        return {each.id: each for each in classes.lessons_in(self._env.db, self.room)}

    def line_range(self, lesson: Class | None) -> LineRange:
        """The lines of a class, or of the whole room."""
        if lesson is None:
            return LineRange(self.room)
        end = paging.LAST if lesson.ended is None else (lesson.ended + _CLOSING_SECONDS, 2**62)
        return LineRange(self.room, (lesson.at, 0), end)

    def transcript(
        self,
        shown: Sequence[Line],
        lesson: Class | None = None,
        older: str = "",
        newer: str = "",
        live: str = "",
    ) -> str:
        """A page of lines. The last three are addresses: of its neighbours, and of its updates."""
        return self._render(
            "transcript.html", lines=shown, lesson=lesson, older=older, newer=newer, live=live
        )

    def minutes(self, lesson: Class) -> str:
        minutes = self._minutes.of(lesson.id)
        return self._render("minutes.html", lesson=lesson, minutes=minutes)

    def search(self, query: str, before: int = 0) -> str:
        db, prefix = self._env.db, self._env.config.prefix
        hits = search.find(db, self.room, query, HITS + 1, prefix=prefix, before=before or 2**62)
        return self._render("search.html", query=query, hits=hits[:HITS], more=len(hits) > HITS)

    def lines(self, shown: Sequence[Line], after: Line | None = None) -> Markup:
        """Lines as a piece of a page, to follow the line `after`."""
        rows = []
        for last, line in pairwise([after, *shown]):
            assert line is not None
            new_day = last is None or self._time(last.at).date() != self._time(line.at).date()
            rows.append((line, new_day, not new_day and _continues(last, line)))
        return Markup(self._render("lines.html", rows=rows))

    def outline(self, lesson: Class | None) -> Markup:
        """A class's sections and quiz results, or the room's classes, as a piece of a page."""
        if lesson is None:
            return Markup(self._render("classes.html", lessons=[*self.lessons().values()][::-1]))
        headings = paging.headings(self._env.db, self.line_range(lesson))
        sections = [line for line in headings if line.kind is LineKind.SECTION]
        results = classes.results(self._env.db, lesson.id)
        return Markup(
            self._render("outline.html", sections=sections, results=results, crowd=MIN_ANSWERS)
        )

    def link(self, line: Line) -> str:
        return f"?line={line.id}#L{line.id}" if self.served else f"#L{line.id}"

    def day(self, at: float) -> str:
        return calendar_day(self._time(at))

    def clock(self, at: float) -> str:
        return f"{self._time(at):%H:%M}"

    def zone(self, at: float) -> str:
        return f"{self._time(at):%Z}"

    def _time(self, at: float) -> datetime:
        return datetime.fromtimestamp(at, self._env.config.timezone)

    def _render(self, template: str, **values: Any) -> str:
        return render(template, site=self, prefix=self._env.config.prefix, **values)


def _continues(last: Line | None, line: Line) -> bool:
    """Whether the bot is just going on speaking, and need not be named again."""
    return (
        last is not None
        and last.kind is line.kind is LineKind.REPLY
        and line.at - last.at < _PAUSE_SECONDS
    )
