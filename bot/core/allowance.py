"""How much each person has added to the disk today, so that nobody can fill it."""

from collections import Counter
from collections.abc import Callable

from bot import limits

_DAY = 86_400


class Allowance:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._day = 0.0
        self._used: Counter[str] = Counter()

    def charge(self, person: str, size: int) -> None:
        """The bot's own lines, which have no person, are free."""
        if person:
            self._today()[person] += size

    def is_spent(self, person: str) -> bool:
        return self._today()[person] >= limits.DAILY_BYTES

    def _today(self) -> Counter[str]:
        if (day := self._now() // _DAY) != self._day:
            self._day, self._used = day, Counter()
        return self._used
