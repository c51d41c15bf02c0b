"""Pushes the static site to the group's git remote, apart from everything that the class does."""

import asyncio
import logging
import os
import shutil
import sqlite3
import stat
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from bot.config import Config, Home
from bot.config.record import TOKEN
from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.core.platform import Platforms
from bot.core.workers import Pool
from bot.errors import UserError
from bot.storage import database
from bot.storage.database import Database
from bot.transcript.publishing import store
from bot.transcript.publishing.git import Branch
from bot.transcript.publishing.store import Period
from bot.transcript.store import lines
from bot.transcript.store.lines import Line, LineKind

log = logging.getLogger(__name__)

BATCH = 10  # messages
QUIET_SECONDS = 60.0
RETRY_SECONDS = 30.0  # doubles with each failure
LONGEST_RETRY_SECONDS = 900.0
REMINDER_SECONDS = 3600.0  # of a failure that goes on
BUILD_SECONDS = 1800
CHECK_SECONDS = 30
_FAILING = "%s Until it is, erasures do not reach the site. I will keep trying."
_SPOKEN = (LineKind.MESSAGE, LineKind.ACTION, LineKind.REPLY)


class Publisher:
    def __init__(
        self,
        env: Environment,
        platforms: Platforms,
        wait_for_erasures: Callable[[], Awaitable[None]],
    ) -> None:
        self.env, self._platforms = env, platforms
        self._wait_for_erasures = wait_for_erasures  # returns once no erasure is rewriting files
        self._settings = env.config.record
        self._scratch = env.home.state / "publishing"
        self._waiting = 0
        self._outdated = False  # the site that is being built may show what has since been erased
        self._quiet: asyncio.TimerHandle | None = None
        self._due = asyncio.Event()

    async def run(self) -> None:
        _remove(self._scratch)
        if self._settings.publish:
            self._due.set()  # the last run may have ended before its push
            with closing(self):
                await self._keep_publishing()

    def on_line(self, line: Line) -> None:
        self._follow_notice(line)
        if self._settings.publish and _is_shared(line.room):
            self._count(line)

    def on_rewrite(self, room: RoomId) -> None:
        self._outdated = True
        self._due.set()

    async def publish(self) -> bool:
        """Push the site as it is now. False if nothing is public, or another push is due."""
        db, earlier = self.env.db, self._settings.publish_earlier
        periods = {
            room: [store.ALWAYS] if earlier else store.public_periods(db, room)
            for room in filter(_is_shared, lines.titles(db))
        }
        if not any(periods.values()):
            return False
        await self._wait_for_erasures()
        self._outdated = False
        site_config = self.env.config.model_dump(include={"prefix", "timezone"}, exclude_unset=True)
        try:
            await self._builder.run(_build, site_config, self.env.home, self._scratch, periods)
            if self._outdated:
                return False
            await self._branch.replace_with(self._scratch / "site", self._scratch / "git")
        except (OSError, sqlite3.Error, UserError) as error:
            raise UserError(f"The record was not published: {error}.") from None
        finally:  # no copy stays behind, for an erasure to miss
            await asyncio.to_thread(_remove, self._scratch)
        return True

    def close(self) -> None:
        self._builder.close()
        _remove(self._scratch)

    @cached_property
    def _builder(self) -> Pool:
        """A process of its own: a long record keeps neither the bot nor a learner's fit waiting."""
        return Pool(1, f"{__name__}:_lower_priority", BUILD_SECONDS)

    @cached_property
    def _branch(self) -> Branch:
        return _branch_of(self.env.config, self.env.home, self.env.db)

    def _follow_notice(self, line: Line) -> None:
        """A room is public from its notice, or a thread's channel's, until publishing is off."""
        db, room = self.env.db, line.room
        try:
            is_public = store.public_since(db, room) is not None
            if is_public and not self._settings.publish:
                store.go_private(db, room, line.at)
            elif self._settings.publish and not is_public and (notice_at := self._notice_at(line)):
                store.go_public(db, room, notice_at)
        except sqlite3.Error as error:
            log.error("Cannot note whether the record is public: %s", error)

    def _notice_at(self, line: Line) -> float | None:
        if line.kind is LineKind.REPLY and not line.person and self._settings.notice() in line.text:
            return line.at
        return store.public_since(self.env.db, self._platforms.class_of(line.room))

    def _count(self, line: Line) -> None:
        self._waiting += line.kind in _SPOKEN
        if self._quiet:
            self._quiet.cancel()
        self._quiet = asyncio.get_running_loop().call_later(QUIET_SECONDS, self._due.set)
        if self._waiting >= BATCH:
            self._waiting = 0
            self._due.set()

    async def _keep_publishing(self) -> None:
        pause, last_error, logged_at = RETRY_SECONDS, "", 0.0
        while await self._due.wait():
            self._due.clear()
            try:
                await self.publish()
            except Exception as error:
                if str(error) != last_error or self.env.now() - logged_at >= REMINDER_SECONDS:
                    logged_at = self.env.now()
                    log.error(_FAILING, error, exc_info=not isinstance(error, UserError))
                self._due.set()
                await asyncio.sleep(pause)
                pause, last_error = min(2 * pause, LONGEST_RETRY_SECONDS), str(error)
            else:
                if last_error:
                    log.info("The record is published again.")
                pause, last_error = RETRY_SECONDS, ""


async def check(config: Config, home: Home) -> list[str]:
    """What would stop a push, each with its remedy. The remote is left as it is."""
    with tempfile.TemporaryDirectory() as folder:
        (site := Path(folder, "site")).mkdir()
        try:
            with closing(database.connect(home.database)) as db:
                branch = _branch_of(config, home, db)
            async with asyncio.timeout(CHECK_SECONDS):
                await branch.replace_with(site, Path(folder, "git"), dry_run=True)
        except (TimeoutError, UserError) as error:
            cause = str(error) or f"the remote gave no answer in {CHECK_SECONDS} s"
            return [f"The record cannot be published: {cause}. See Publishing in docs/record.md."]
    return []


def _branch_of(config: Config, home: Home, db: Database) -> Branch:
    remote, name = config.record.publish, config.record.branch
    return Branch(remote, name, store.committer_id(db), config.secret(TOKEN), home.root)


def _lower_priority() -> None:
    if hasattr(os, "nice"):
        os.nice(5)


def _build(
    site_config: dict[str, Any], home: Home, scratch: Path, periods: dict[RoomId, list[Period]]
) -> None:
    from bot.transcript.publishing import site

    _remove(scratch)
    scratch.mkdir(mode=0o700)
    with closing(database.connect(home.database)) as db, closing(Pool(1, "")) as unused:
        env = Environment(Config.model_validate(site_config), home, db, unused, time.time)
        site.write_all(env, periods, scratch / "site")


def _is_shared(room: RoomId) -> bool:
    """The terminal classroom is its operator's own."""
    return room.network != "console"


def _remove(folder: Path) -> None:
    for file in folder.glob("git/objects/*/*"):  # read-only, which stops Windows deleting them
        file.chmod(stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
