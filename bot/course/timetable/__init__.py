"""Starts classes at their times, after one reminder.

Each deed is saved before it is done, so none is done twice. Nothing is done for a room that cannot
be reached: once it can, the clock says whether its class is on time or was missed.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from bot.core.environment import Environment
from bot.core.messages import Reply, RoomId
from bot.core.sender import Sender
from bot.course.classroom import Classroom, Course
from bot.course.store import classes, timetable
from bot.course.store.timetable import ScheduledClass
from bot.course.timetable.when import spoken
from bot.errors import UserError
from bot.text import code, count

REMINDER_SECONDS = 30 * 60
GRACE_SECONDS = 120  # a restart or a reconnection on the hour does not lose the class
POLL_SECONDS = 20  # how soon a jump of the clock is noticed
_RETRY_SECONDS = 2  # how soon a regained room is noticed
_DAY = 86_400


class Timetable:
    def __init__(
        self, env: Environment, course: Course, classroom: Classroom, sender: Sender
    ) -> None:
        self.env, self.course, self._classroom, self._sender = env, course, classroom, sender
        self._changed = asyncio.Event()

    def save(self, entry: ScheduledClass) -> int:
        self._changed.set()
        return timetable.save(self.env.db, entry)

    def slot(self, entry: ScheduledClass, after: float) -> float:
        """A weekly course's first time after another.

        It goes by the clock on the wall. A time that the clocks skip moves on by as much as they
        do, and of a time that comes twice, the first counts.
        """
        assert entry.weekly is not None
        wall = entry.weekly.replace(tzinfo=self.env.config.timezone)
        while wall.timestamp() <= after:
            wall += timedelta(weeks=1)
        return wall.timestamp()

    def skip_slot(self, entry: ScheduledClass) -> ScheduledClass:
        """A weekly course with its coming slot used up."""
        assert entry.weekly is not None
        due = self.slot(entry, entry.due)
        weeks = round((due - self.slot(entry, 0)) / timedelta(weeks=1).total_seconds())
        return replace(entry, due=due, weekly=entry.weekly + timedelta(weeks=weeks))

    def lessons_left(self, entry: ScheduledClass) -> list[str]:
        """For a weekly course, without those that the room has had some other way meanwhile."""
        names = list(self.course.lessons())
        if not entry.weekly or entry.lesson not in names:
            return [entry.lesson]
        taught = self.taught(entry.room, entry.made)
        return [name for name in names[names.index(entry.lesson) :] if name not in taught]

    def taught(self, room: RoomId, since: float = 0) -> set[str]:
        """The lessons that a room has finished with, after more than half of their parts."""
        return {
            name
            for name, lesson in self.course.lessons().items()
            if classes.has_finished(self.env.db, room, name, since, len(lesson.sections) // 2 + 1)
        }

    def title(self, name: str) -> str:
        try:
            return self.course.find(name).title
        except UserError:
            return name

    async def run(self) -> None:
        while True:
            self._changed.clear()
            for entry in timetable.entries(self.env.db):
                if self._sender.platforms.reaches(entry.room):
                    self._act_if_due(entry)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._timeout()):
                    await self._changed.wait()

    def _timeout(self) -> float | None:
        now, waits = self.env.now(), []
        for entry in timetable.entries(self.env.db):
            early = REMINDER_SECONDS if entry.reminded != entry.due else 0
            ahead = [at - now for at in (entry.due - early, entry.due) if at > now]
            waits.append(min(ahead or [_RETRY_SECONDS if now < entry.due + GRACE_SECONDS else 60]))
        return max(min(*waits, POLL_SECONDS), 0.01) if waits else None

    def _act_if_due(self, entry: ScheduledClass) -> None:
        now = self.env.now()
        if entry.weekly and (due := self.slot(entry, min(now, entry.due - 2 * _DAY))) != entry.due:
            self.save(replace(entry, due=due))  # the clock was put back, or the zone changed
        elif now < entry.due - REMINDER_SECONDS or (
            now < entry.due and entry.reminded == entry.due
        ):
            return
        elif not (left := self.lessons_left(entry)):
            timetable.drop(self.env.db, entry)
        elif now < entry.due:
            self.save(replace(entry, reminded=entry.due))
            wait = count(max(1, round((entry.due - now) / 60)), "minute")
            when = spoken(entry.due, self.env.config.timezone)
            self._say(entry, f"Reminder: {self.title(left[0])} starts here in {wait} ({when}).")
        elif now <= entry.due + GRACE_SECONDS:
            self._move_on(self.skip_slot(entry) if entry.weekly else entry)
            self.env.spawn(self._start(entry, left))
        else:
            self._report_missed(entry, left[0], now)

    def _move_on(self, entry: ScheduledClass) -> None:
        if entry.weekly:
            self.save(entry)
        else:
            timetable.drop(self.env.db, entry)

    async def _start(self, entry: ScheduledClass, left: list[str]) -> None:
        running = self._classroom.current(entry.room)
        try:
            if not (running and running.lesson.name == left[0] and not running.state.paused):
                await self._classroom.start(entry.room, left[0])
        except UserError as error:
            again = "It comes next week." if entry.weekly else ""
            self._say(entry, f"I could not start {self.title(left[0])}. {error} {again}".strip())
            return
        for course in timetable.entries(self.env.db, entry.room):
            if course.id == entry.id and left[1:]:
                self.save(replace(course, lesson=left[1]))
            elif course.id == entry.id:
                timetable.drop(self.env.db, course)

    def _report_missed(self, entry: ScheduledClass, lesson: str, now: float) -> None:
        zone = self.env.config.timezone
        text = f"I was away at {spoken(entry.due, zone)}, so {self.title(lesson)} was missed."
        if entry.weekly:
            entry = replace(entry, due=self.slot(entry, now - GRACE_SECONDS))
            text += f" The course goes on with it on {spoken(entry.due, zone)}."
        self._move_on(entry)
        self._say(entry, f"{text} A mentor can hold it now with {code(f'!lesson start {lesson}')}.")

    def _say(self, entry: ScheduledClass, text: str) -> None:
        self._sender.send(entry.room, Reply(text))
