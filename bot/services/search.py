"""Keeps the words of deleted and edited lines from lingering in the search index's pages."""

import asyncio

from bot.services.hub import Hub, Service
from bot.services.transcript import Transcript
from bot.store import search

REST_SECONDS = 30  # a scrub rewrites the whole index, so a run of edits shares one


class Scrubber(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._due = asyncio.Event()
        self._turn = asyncio.Lock()
        hub.get(Transcript).on_rewrite.append(lambda _: self._due.set())

    async def scrub(self) -> None:
        """When this returns, what was deleted before is nowhere in the database's files."""
        async with self._turn:
            for _ in search.scrub(self.hub.db):
                await asyncio.sleep(0)

    async def run(self) -> None:
        while True:
            await self.scrub()  # at the start too: a kill may have cut one short
            await self._due.wait()
            await asyncio.sleep(REST_SECONDS)
            self._due.clear()
