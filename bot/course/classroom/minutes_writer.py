"""Each class's minutes, built from the rows as they are now, so that an erasure shows."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.core.environment import Environment
from bot.core.messages import Quotation, RoomId
from bot.course.engine.minutes import DOUBTS, CoveredSection, Minutes, Plot, as_markdown
from bot.course.lessons.course import Course, lesson_at, parsed
from bot.course.store import classes
from bot.course.store.classes import Class
from bot.errors import UserError
from bot.text import clean, code, from_markdown
from bot.transcript import logfiles
from bot.transcript.store import lines

log = logging.getLogger(__name__)

_RETRY_SECONDS, _RETRY_FOR = 600, 24 * 3600
_AFTERWARDS = 24 * 3600  # a doubt from this long after a class still belongs to it


@dataclass
class MinutesWriter:
    env: Environment
    course: Course
    # A room's open doubts from before a time, oldest first.
    open_doubts: Callable[[RoomId, float], list[Quotation]]

    async def catch_up(self) -> None:
        """Write the minutes that a kill or a full disk kept from being written."""
        while True:
            for class_row in classes.ended_since(self.env.db, self.env.now() - _RETRY_FOR):
                if (path := self.path(class_row)) and not path.exists():
                    self.write(class_row)
            await asyncio.sleep(_RETRY_SECONDS)

    def of(self, class_id: int) -> Minutes:
        """The minutes of a class, as far as it has got. KeyError if there is no such class."""
        db = self.env.db
        if (class_row := classes.get(db, class_id)) is None:
            raise KeyError(class_id)
        try:
            lesson = parsed(class_row.lesson, classes.source(db, class_id))
            reading, following = lesson.reading, lesson.next
        except UserError:  # a quiz has no source
            reading, following = (), ""
        doubts = self.open_doubts(class_row.room, (class_row.ended or math.inf) + _AFTERWARDS)
        return Minutes(
            class_row.title,
            class_row.at,
            class_row.ended,
            tuple(
                clean(attendee.name)
                for attendee in classes.attendees(db, class_id).values()
                if attendee.listed
            ),
            self._parts(class_row),
            tuple(classes.results(db, class_id)),
            tuple(doubt.text for doubt in doubts),
            tuple(map(from_markdown, reading)),
            self.describe_next(following),
        )

    def describe_next(self, following: str) -> str:
        """A lesson's `next`, as a title and a command if it names a lesson."""
        if path := self.course.files().get(following):
            with suppress(UserError):
                return f"{lesson_at(path).title} ({code(f'!lesson start {following}')})"
        return from_markdown(following)

    def path(self, class_row: Class) -> Path | None:
        """Where a class's minutes go. A room with no transcript has none."""
        if not class_row.lesson or lines.folder(self.env.db, class_row.room) is None:
            return None
        return logfiles.folder(self.env, class_row.room) / self.name(class_row)

    def name(self, class_row: Class) -> str:
        day = datetime.fromtimestamp(class_row.at, self.env.config.timezone).date()
        return logfiles.safe_name(f"minutes-{day}-{class_row.id}-{class_row.lesson}") + ".md"

    def write(self, class_row: Class) -> None:
        if path := self.path(class_row):
            try:
                self._write(class_row, path)
            except OSError as error:
                log.error("Cannot write the minutes %s: %s", path, error)

    async def rewrite(self, room: RoomId, since: float) -> None:
        """Bring a room's files up to date, after rows from a time on were erased.

        Of those rows, an earlier class's minutes can hold nothing but doubts.
        """
        folder, doubts = logfiles.folder(self.env, room), f"## {DOUBTS}".encode()
        for class_row in classes.lessons_in(self.env.db, room):
            if class_row.ended is None:
                continue
            path = folder / self.name(class_row)
            if class_row.ended >= since or not path.exists() or doubts in path.read_bytes():
                with suppress(KeyError):  # it has expired meanwhile
                    self._write(class_row, path)
                await asyncio.sleep(0)

    def _write(self, class_row: Class, path: Path) -> None:
        settings = self.env.config
        text = as_markdown(self.of(class_row.id), settings.timezone, settings.prefix)
        logfiles.write_atomically(path, text.encode())

    def _parts(self, class_row: Class) -> tuple[CoveredSection, ...]:
        """Each section once, with the plots that the lesson showed in it."""
        reached = classes.sections(self.env.db, class_row.id)
        ends = [*(each.at for each in reached[1:]), (class_row.ended or self.env.now()) + 1e-3]
        plots: dict[str, dict[str, Plot]] = {each.title: {} for each in reached}
        for section, end in zip(reached, ends, strict=False):
            for plot in classes.plots(self.env.db, class_row.room, section.at, end):
                plots[section.title].setdefault(plot.path, plot)
        points = {each.title: each.points for each in reached}
        return tuple(
            CoveredSection(title, points[title], (*plots[title].values(),)) for title in plots
        )
