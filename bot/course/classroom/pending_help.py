"""The tips and hints that learners are still waiting for, during one activity."""

import asyncio
from collections.abc import Callable

from bot.course.engine import pace

SLOW_SECONDS = 4.0  # a longer wait costs a learner time that they notice


class PendingHelp:
    """While any of it waits to be sent, the activity's clock stands still."""

    def __init__(self, now: Callable[[], float], on_delay: Callable[[float], None]) -> None:
        self._now = now
        self._on_delay = on_delay  # told for how long the clock stood, when it goes on again
        self._queued: dict[asyncio.Future[bool], tuple[str, float]] = {}  # for whom, since when
        self._tips: dict[str, asyncio.Future[bool]] = {}  # each person's latest
        self._since = 0.0
        self._delay = 0.0
        self._waited: set[str] = set()

    @property
    def holds_class(self) -> bool:
        return bool(self._queued) and not self._is_overdue()

    def add(self, person: str, delivery: asyncio.Future[bool], *, tip: bool) -> None:
        """A tip is about the latest try, so it takes the place of an earlier one that waits."""
        if tip:
            if earlier := self._tips.get(person):
                earlier.cancel()
            self._tips[person] = delivery
        if not delivery.done():
            self._since = self._since if self._queued else self._now()
            self._queued[delivery] = (person, self._now())
            delivery.add_done_callback(self._done)

    def excused(self, *, timed_out: bool) -> set[str]:
        """Those who would lose time to the bot's delay, if the activity closed now."""
        made_up_for = timed_out and not self._is_overdue()
        waiting = {person for person, _ in self._queued.values()}
        return waiting if made_up_for else waiting | self._waited

    def withdraw(self) -> None:
        """The activity has closed, so none of its help is true any more."""
        queued, self._queued = self._queued, {}
        for delivery in queued:
            delivery.cancel()

    def _is_overdue(self) -> bool:
        running = self._now() - self._since if self._queued else 0
        return self._delay + running >= pace.MOST_DELAY

    def _done(self, delivery: asyncio.Future[bool]) -> None:
        if delivery not in self._queued:
            return
        person, at = self._queued.pop(delivery)
        if self._now() - at > SLOW_SECONDS:
            self._waited.add(person)
        if not self._queued:
            stood = max(0, min(self._now() - self._since, pace.MOST_DELAY - self._delay))
            self._delay += stood
            self._on_delay(stood)
