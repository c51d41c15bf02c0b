"""Keeps each room's file for each day in step with the transcript's rows.

A file that could not be written is stale, and is built again from the rows.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.transcript import logfiles
from bot.transcript.store import lines
from bot.transcript.store.lines import Line


class DayFiles:
    def __init__(self, env: Environment, on_failure: Callable[[OSError], None]) -> None:
        self._env, self._on_failure = env, on_failure
        self._latest: dict[Path, float] = {}  # the time of each file's last line
        self._stale: set[tuple[RoomId, date]] = set()

    @property
    def is_behind(self) -> bool:
        return bool(self._stale)

    def check(self, room: RoomId) -> None:
        """Build the latest files again: the last run may have ended with them behind their rows."""
        days = dict.fromkeys(map(self._day, lines.last_written(self._env.db, room, 1000)))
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
        return datetime.fromtimestamp(at, self._env.config.timezone).date()

    def _text(self, of_day: list[Line]) -> bytes:
        zone = self._env.config.timezone
        return "".join(logfiles.as_text(line, zone) for line in of_day).encode()

    def _path(self, room: RoomId, day: date) -> Path:
        return logfiles.folder(self._env, room) / f"{day}.log"

    def _append(self, line: Line, day: date) -> None:
        """A line that is out of order, as after the clock was set back, means building the file."""
        path = self._path(line.room, day)
        if path.exists() and line.at >= self._latest.get(path, math.inf):
            with path.open("ab") as file:
                file.write(self._text([line]))
            self._latest[path] = line.at
        else:
            self._build(line.room, day)

    def _build(self, room: RoomId, day: date) -> None:
        """Write a file from the rows."""
        start = datetime.combine(day, time.min, self._env.config.timezone)
        end = start + timedelta(days=1)
        of_day = lines.between(self._env.db, room, start.timestamp(), end.timestamp())
        path = self._path(room, day)
        try:
            if of_day:
                logfiles.write_atomically(path, self._text(of_day))
                self._latest[path] = of_day[-1].at
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            self._fail(room, day, error)
            raise
        self._stale.discard((room, day))

    def _fail(self, room: RoomId, day: date, error: OSError) -> None:
        self._stale.add((room, day))
        self._on_failure(error)
