"""Keeps each room's file for each day in step with the transcript's rows.

A file that could not be written is stale, and is built again from the rows.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path

from bot.chat import RoomId
from bot.services import logfiles
from bot.services.hub import Hub
from bot.store import lines
from bot.store.lines import Line

SORT_SECONDS = 30.0
_QUICK_BYTES = 8000  # a file this small is sorted at once


class DayFiles:
    def __init__(self, hub: Hub, on_failure: Callable[[OSError], None]) -> None:
        self._hub, self._on_failure = hub, on_failure
        self._ends: dict[RoomId, tuple[date, Path, float]] = {}  # the file in use, its last time
        self._stale: set[tuple[RoomId, date]] = set()
        self._unsorted: set[tuple[RoomId, date]] = set()

    @property
    def is_behind(self) -> bool:
        return bool(self._stale)

    def check(self, room: RoomId) -> None:
        """Build the latest files again: the last run may have ended with them behind their rows."""
        days = dict.fromkeys(map(self._day, lines.last_written(self._hub.db, room, 1000)))
        for day in list(days)[:4]:
            with suppress(OSError):
                self._build(room, day)

    def add(self, line: Line) -> None:
        """Take a line that has been saved."""
        if (line.room, day := self._day(line.at)) not in self._stale:
            try:
                self._append(line, day)
            except OSError as error:
                self._fail(line.room, day, error)

    def rebuild(self, changed: list[Line]) -> None:
        """Build the files of these lines again, as they were changed or deleted."""
        days = {(line.room, self._day(line.at)) for line in changed}
        self._stale |= days
        for room, day in days:
            self._build(room, day)

    def retry(self) -> None:
        with suppress(OSError):
            for room, day in list(self._stale):
                self._build(room, day)

    def _day(self, at: float) -> date:
        return datetime.fromtimestamp(at, self._hub.config.timezone).date()

    def _text(self, found: list[Line]) -> bytes:
        return "".join(logfiles.as_text(line, self._hub.config.timezone) for line in found).encode()

    def _append(self, line: Line, day: date) -> None:
        room = line.room
        in_use, path, end = self._ends.get(room, (None, None, 0))
        if day != in_use or not (path and path.exists()):
            return self._build(room, day)
        if line.at < end:  # as for a while after the clock was set back
            if path.stat().st_size < _QUICK_BYTES:
                return self._build(room, day)
            if (room, day) not in self._unsorted:
                self._unsorted.add((room, day))
                self._hub.spawn(self._sort_later(room, day))
        self._ends[room] = (day, path, max(end, line.at))
        with path.open("ab") as file:
            file.write(self._text([line]))
        return None

    async def _sort_later(self, room: RoomId, day: date) -> None:
        await asyncio.sleep(SORT_SECONDS)
        self._unsorted.remove((room, day))
        with suppress(OSError):
            self._build(room, day)

    def _build(self, room: RoomId, day: date) -> None:
        """Write a file from the rows."""
        start = datetime.combine(day, time.min, self._hub.config.timezone)
        end = start + timedelta(days=1)
        found = lines.between(self._hub.db, room, start.timestamp(), end.timestamp())
        path = logfiles.folder(self._hub, room) / f"{day}.log"
        try:
            if found:
                logfiles.write_whole(path, self._text(found))
                self._ends[room] = (day, path, found[-1].at)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            self._fail(room, day, error)
            raise
        self._stale.discard((room, day))

    def _fail(self, room: RoomId, day: date, error: OSError) -> None:
        self._stale.add((room, day))
        self._on_failure(error)
