"""Keeps the words of deleted and edited lines from lingering in the search index's pages."""

import asyncio

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.transcript.store import search

REST_SECONDS = 30  # a purge rewrites the whole index, so a run of edits shares one


class SearchPurger:
    def __init__(self, env: Environment) -> None:
        self._db = env.db
        self._due = asyncio.Event()
        self._lock = asyncio.Lock()

    def on_rewrite(self, room: RoomId) -> None:
        self._due.set()

    async def purge(self) -> None:
        """When this returns, what was deleted before is nowhere in the database's files."""
        async with self._lock:
            for _ in search.purge_deleted(self._db):
                await asyncio.sleep(0)

    async def run(self) -> None:
        while True:
            await self.purge()  # at the start too: a kill may have cut one short
            await self._due.wait()
            await asyncio.sleep(REST_SECONDS)
            self._due.clear()
