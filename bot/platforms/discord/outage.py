"""One line in the operator's log for each outage, and longer waits while it lasts."""

import asyncio
import logging

from bot.platforms.discord import checks

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 60


class Outage(logging.Filter):
    """As a filter, it replaces the traceback that discord.py logs for each failed connection."""

    def __init__(self) -> None:
        super().__init__()
        self.end()

    def end(self) -> None:
        self._reported = False
        self._seconds = 1

    async def wait(self, error: BaseException) -> None:
        self._report(error)
        await asyncio.sleep(self._seconds)
        self._seconds = min(2 * self._seconds, LONGEST_WAIT_SECONDS)

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info and record.exc_info[1]
        if error and str(record.msg).startswith("Attempting a reconnect"):
            self._report(error)
            return False
        return True

    def _report(self, error: BaseException) -> None:
        if not self._reported:
            self._reported = True
            log.warning("%s The bot keeps trying.", checks.unreachable(error))
