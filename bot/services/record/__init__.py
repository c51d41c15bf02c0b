"""Looks after the transcript: erasure, retention and publishing."""

import asyncio
import math

from bot.services.hub import Hub, Service
from bot.services.record.eraser import Eraser
from bot.services.record.publisher import Publisher
from bot.store import personal

POLL_SECONDS = 5  # how soon an erasure from the shell is noticed
EXPIRY_SECONDS = 3600
DAY = 86_400


class Record(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._eraser = hub.get(Eraser)
        hub.get(Publisher).start()

    async def run(self) -> None:
        days, expired = self.hub.config.record.keep_days, -math.inf
        while True:
            if days and abs(self.hub.now() - expired) >= EXPIRY_SECONDS:
                expired = self.hub.now()
                personal.expire(self.hub.db, expired - days * DAY)
            await self._eraser.catch_up()
            await asyncio.sleep(POLL_SECONDS)
