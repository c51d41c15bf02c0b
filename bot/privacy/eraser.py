"""Erases people, and brings the files into line with the rows that are left.

Rows go in one transaction, which also notes what is stale. A kill before the files are rewritten
only puts that off until the next start.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time
from pathlib import Path

from bot.core.dispatcher import Listener
from bot.core.environment import Environment
from bot.core.messages import Call, Message, Person, Reply, RoomId
from bot.course.classroom import MinutesWriter
from bot.course.store import classes
from bot.privacy import store
from bot.storage import erasures
from bot.transcript.search_purger import SearchPurger
from bot.transcript.store import lines
from bot.transcript.store.lines import Line, LineKind
from bot.transcript.transcript import Transcript

CONFIRM_SECONDS = 300
POLL_SECONDS = 5  # how soon an erasure from the shell is noticed
EXPIRY_SECONDS = 3600
_WAIT_SECONDS = 30  # longer than any job may run
_PURGE_TRIES = 20
_DAY = 86_400
_DAY_FILES = "[0-9][0-9][0-9][0-9]-[01][0-9]-[0-3][0-9].log"
_SAVED_FILES = "[0-9a-f]" * 16 + "*"
_MINUTES = "minutes-????-??-??-*.md"


class Eraser(Listener):
    def __init__(
        self,
        env: Environment,
        transcript: Transcript,
        minutes: MinutesWriter,
        search_purger: SearchPurger,
    ) -> None:
        self.env, self._search_purger = env, search_purger
        self._transcript, self._minutes = transcript, minutes
        self.on_forgotten: list[Callable[[str], None]] = []  # for what is held in memory
        self._warned: dict[tuple[str, float], float] = {}
        self._running: Counter[str] = Counter()  # each person's unanswered commands
        self._answered = asyncio.Event()
        self._lock = asyncio.Lock()

    async def run(self) -> None:
        """Erase what is older than the config keeps, and what the shell asks for."""
        days, expired = self.env.config.record.keep_days, -math.inf
        while True:
            if days and abs(self.env.now() - expired) >= EXPIRY_SECONDS:
                expired = self.env.now()
                store.expire(self.env.db, expired - days * _DAY)
            await self.catch_up()
            await asyncio.sleep(POLL_SECONDS)

    def heard(self, message: Message, call: Call | None) -> None:
        if call:
            self._running[message.person.id] += 1

    def answered(self, message: Message, call: Call, replies: list[Reply]) -> None:
        person = message.person.id
        if (others := self._running.pop(person, 0) - 1) > 0:
            self._running[person] = others
        self._answered.set()

    def warn(self, person: Person) -> None:
        self._warned[person.id, person.proven_since] = self.env.now()

    def take_warning(self, person: Person) -> bool:
        """Whether this very connection was lately told what an erasure means."""
        at = self._warned.pop((person.id, person.proven_since), None)
        return at is not None and self.env.now() - at <= CONFIRM_SECONDS

    async def forget(self, person: str, since: float = 0, *, by_command: bool = False) -> None:
        """Erase someone, after the commands that they have under way, which would leave traces."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_SECONDS):
                while self._running[person] > by_command:
                    self._answered.clear()
                    await self._answered.wait()
        self._transcript.catch_up()  # so that the lines that wait are found too
        store.erase(self.env.db, person, since)
        for notify in self.on_forgotten:
            notify(person)
        await self.rewrite_stale_files()

    async def catch_up(self) -> None:
        """Do what the shell asked for, and finish what was cut short."""
        if erasures.is_erasing(self.env.db):
            for person in erasures.requested(self.env.db):
                await self.forget(person)
            await self.rewrite_stale_files()

    async def wait_until_idle(self) -> None:
        """Wait until no files are being rewritten."""
        async with self._lock:
            pass

    async def rewrite_stale_files(self) -> None:
        async with self._lock:
            for stale in erasures.stale(self.env.db):
                if stale.room:
                    await self._rewrite(RoomId.from_key(stale.room), stale.first, stale.last)
                elif not await self._purge_database():
                    continue
                erasures.mark_fresh(self.env.db, stale)

    async def _purge_database(self) -> bool:
        """False if a reader, such as a backup, kept the write-ahead log from being emptied."""
        wal = Path(f"{self.env.home.database}-wal")
        for _ in range(_PURGE_TRIES):
            await self._search_purger.purge()
            if not (wal.exists() and wal.stat().st_size):
                return True
            await asyncio.sleep(0.05)
        return False

    async def _rewrite(self, room: RoomId, first: float, last: float) -> None:
        db, zone = self.env.db, self.env.config.timezone
        transcript, minutes = self._transcript, self._minutes
        folder = transcript.folder(room)
        days = (date.fromisoformat(path.stem) for path in folder.glob(_DAY_FILES))
        noons = (datetime.combine(day, time(12), zone).timestamp() for day in days)
        # The days on either side too: their files may have been written in another time zone.
        for at in [last, *(at for at in noons if first - 2 * _DAY < at < last + 2 * _DAY)]:
            transcript.refresh([Line(room, at, LineKind.DELETED, "")])
            await asyncio.sleep(0)
        wanted = lines.files_in_use(db, room) | {*map(minutes.name, classes.lessons_in(db, room))}
        for within, pattern in (("plots/", _SAVED_FILES), ("files/", _SAVED_FILES), ("", _MINUTES)):
            for path in [*folder.glob(within + pattern)]:
                if within + path.name not in wanted:
                    path.unlink(missing_ok=True)
        await minutes.rewrite(room, first)
