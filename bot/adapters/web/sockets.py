"""The open pages. Each has its own sender, so a slow phone holds up nobody else."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from aiohttp import WSCloseCode, web
from aiolimiter import AsyncLimiter

from bot.chat import RoomId
from bot.services.hub import Hub, Service
from bot.services.links import Links

MOST_PER_ROOM = 300
HEARTBEAT_SECONDS = 25  # under the minute after which proxies drop a quiet connection
UPDATES_PER_SECOND = 25  # to one page; changes that come faster go out together
MESSAGE_BYTES = 16 * 1024


@dataclass(eq=False)
class Socket:
    wire: web.WebSocketResponse
    allowed: Callable[[], bool]  # whether its link still works
    news: Callable[[], str | None]  # what it has not been sent yet
    due: asyncio.Event = field(default_factory=asyncio.Event)

    async def keep_sending(self) -> None:
        """Any end of this closes the connection, and the page then asks why by loading again."""
        pace = AsyncLimiter(UPDATES_PER_SECOND / 2, 0.5)
        try:
            with suppress(ConnectionError):
                while self.allowed():
                    self.due.clear()
                    if text := self.news():
                        await self.wire.send_str(text)
                    await self.due.wait()
                    await pace.acquire()
        finally:
            await self.wire.close(drain=False)


class Sockets(Service):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._open: dict[RoomId, dict[Socket, str]] = {}  # with the kind of page
        hub.get(Links).on_renew.append(self.wake)

    def wake(self, room: RoomId, page: str | None = None) -> None:
        """Have a room's pages of one kind, or all of them, look for news."""
        for socket, kind in self._open.get(room, {}).items():
            if page in (None, kind):
                socket.due.set()

    @asynccontextmanager
    async def opened(
        self,
        request: web.Request,
        room: RoomId,
        page: str,
        allowed: Callable[[], bool],
        news: Callable[[], str | None],
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._open.get(room, ())) >= MOST_PER_ROOM:
            raise web.HTTPServiceUnavailable(text=f"This room has {MOST_PER_ROOM} pages open.")
        # Compressing a message once for each browser would cost more than sending it.
        wire = web.WebSocketResponse(
            timeout=1, heartbeat=HEARTBEAT_SECONDS, max_msg_size=MESSAGE_BYTES, compress=False
        )
        await wire.prepare(request)
        socket = Socket(wire, allowed, news)
        self._open.setdefault(room, {})[socket] = page
        sender = self.hub.spawn(socket.keep_sending())
        try:
            yield wire
        finally:
            del self._open[room][socket]
            if not self._open[room]:
                del self._open[room]
            sender.cancel()

    async def close_all(self, _: web.Application) -> None:
        wires = [socket.wire for sockets in self._open.values() for socket in sockets]
        await asyncio.gather(
            *(wire.close(code=WSCloseCode.GOING_AWAY, drain=False) for wire in wires)
        )
