"""Each class's minutes, built from the rows as they are now, so that an erasure shows."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from bot.chat import Quotation, RoomId
from bot.errors import UserError
from bot.services import logfiles
from bot.services.classroom.course import Course, lesson_at, parsed
from bot.services.hub import Hub
from bot.store import classes, lines
from bot.store.classes import Class
from bot.teaching.minutes import DOUBTS, Minutes, Part, Plot, as_markdown
from bot.text import clean, code, from_markdown

log = logging.getLogger(__name__)

_RETRY_SECONDS, _RETRY_FOR = 600, 24 * 3600
_AFTERWARDS = 24 * 3600  # a doubt from this long after a class still belongs to it


@dataclass
class MinuteBook:
    hub: Hub
    course: Course
    # A room's open doubts from before a time, oldest first.
    open_doubts: Callable[[RoomId, float], list[Quotation]]

    async def catch_up(self) -> None:
        """Write the minutes that a kill or a full disk kept from being written."""
        while True:
            for held in classes.ended_since(self.hub.db, self.hub.now() - _RETRY_FOR):
                if (path := self.path(held)) and not path.exists():
                    self.write(held)
            await asyncio.sleep(_RETRY_SECONDS)

    def of(self, class_id: int) -> Minutes:
        """The minutes of a class, as far as it has got. KeyError if there is no such class."""
        db = self.hub.db
        if (held := classes.get(db, class_id)) is None:
            raise KeyError(class_id)
        try:
            lesson = parsed(held.lesson, classes.source(db, class_id))
            reading, following = lesson.reading, lesson.next
        except UserError:  # a quiz has no source
            reading, following = (), ""
        doubts = self.open_doubts(held.room, (held.ended or math.inf) + _AFTERWARDS)
        return Minutes(
            held.title,
            held.at,
            held.ended,
            tuple(clean(seat.name) for seat in classes.seats(db, class_id).values() if seat.listed),
            self._parts(held),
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

    def path(self, held: Class) -> Path | None:
        """Where a class's minutes go. A room with no transcript has none."""
        if not held.lesson or lines.folder(self.hub.db, held.room) is None:
            return None
        return logfiles.folder(self.hub, held.room) / self.name(held)

    def name(self, held: Class) -> str:
        day = datetime.fromtimestamp(held.at, self.hub.config.timezone).date()
        return logfiles.safe_name(f"minutes-{day}-{held.id}-{held.lesson}") + ".md"

    def write(self, held: Class) -> None:
        if path := self.path(held):
            try:
                self._write(held, path)
            except OSError as error:
                log.error("Cannot write the minutes %s: %s", path, error)

    async def rewrite(self, room: RoomId, since: float) -> None:
        """Bring a room's files up to date, after rows from a time on were erased.

        Of those rows, an earlier class's minutes can hold nothing but doubts.
        """
        folder, doubts = logfiles.folder(self.hub, room), f"## {DOUBTS}".encode()
        for held in classes.lessons_in(self.hub.db, room):
            if held.ended is None:
                continue
            path = folder / self.name(held)
            if held.ended >= since or not path.exists() or doubts in path.read_bytes():
                with suppress(KeyError):  # it has expired meanwhile
                    self._write(held, path)
                await asyncio.sleep(0)

    def _write(self, held: Class, path: Path) -> None:
        settings = self.hub.config
        text = as_markdown(self.of(held.id), settings.timezone, settings.prefix)
        logfiles.write_atomically(path, text.encode())

    def _parts(self, held: Class) -> tuple[Part, ...]:
        """Each section once, with the plots that the lesson showed in it."""
        reached = classes.sections(self.hub.db, held.id)
        ends = [*(each.at for each in reached[1:]), (held.ended or self.hub.now()) + 1e-3]
        plots: dict[str, dict[str, Plot]] = {each.title: {} for each in reached}
        for section, end in zip(reached, ends, strict=False):
            for plot in classes.plots(self.hub.db, held.room, section.at, end):
                plots[section.title].setdefault(plot.path, plot)
        points = {each.title: each.points for each in reached}
        return tuple(Part(title, points[title], (*plots[title].values(),)) for title in plots)
