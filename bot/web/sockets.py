"""The open pages. Each has its own sender, so a slow phone holds up nobody else."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSCloseCode, WSMsgType, web
from aiolimiter import AsyncLimiter

from bot.core.environment import Environment
from bot.core.messages import RoomId

MOST_PER_ROOM = 300
HEARTBEAT_SECONDS = 25  # under the minute after which proxies drop a quiet connection
UPDATES_PER_SECOND = 25  # to one page; changes that come faster go out together
REQUESTS_PER_SECOND = 40  # of one page; a drag that is faster skips steps
PING = "ping"  # a page's script cannot see WebSocket pings, so it asks for an echo of this
MESSAGE_BYTES = 16 * 1024


@dataclass(eq=False)
class Socket:
    websocket: web.WebSocketResponse
    room: RoomId
    page: str  # its kind
    allowed: Callable[[], bool]  # whether its link still works
    update: Callable[[], str]  # what it has not been sent yet
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    async def send(self, text: str) -> None:
        if text:
            with suppress(ConnectionError):  # the page has gone, and its reader will find that out
                await self.websocket.send_str(text)

    async def reply(self, answer: Callable[[str], Awaitable[str]], request: str) -> None:
        """With no answer the connection ends, so that the page does not wait for ever."""
        text = ""
        try:
            text = await answer(request)
        finally:
            await (self.send(text) if text else self.websocket.close(drain=False))

    async def keep_sending(self) -> None:
        """Any end of this closes the connection, and the page then asks why by loading again."""
        limiter = AsyncLimiter(UPDATES_PER_SECOND / 2, 0.5)
        try:
            while self.allowed():
                self.woken.clear()
                await self.send(self.update())
                await self.woken.wait()
                await limiter.acquire()
        finally:
            await self.websocket.close(drain=False)


class Sockets:
    def __init__(self, env: Environment) -> None:
        self.env = env
        self._open: set[Socket] = set()

    def wake(self, room: RoomId, page: str | None = None) -> None:
        """Have a room's pages of one kind, or all of them, look for updates."""
        for socket in self._open:
            if socket.room == room and page in (None, socket.page):
                socket.woken.set()

    async def serve(
        self,
        request: web.Request,
        room: RoomId,
        page: str,
        allowed: Callable[[], bool],
        update: Callable[[], str],
        answer: Callable[[str], Awaitable[str]] | None = None,
    ) -> web.WebSocketResponse:
        """Keep a page up to date, and `answer` its requests in order, until it goes."""
        if sum(socket.room == room for socket in self._open) >= MOST_PER_ROOM:
            raise web.HTTPServiceUnavailable(text=f"This room has {MOST_PER_ROOM} pages open.")
        # Compressing a message once for each browser would cost more than sending it.
        websocket = web.WebSocketResponse(
            timeout=1, heartbeat=HEARTBEAT_SECONDS, max_msg_size=MESSAGE_BYTES, compress=False
        )
        await websocket.prepare(request)
        socket = Socket(websocket, room, page, allowed, update)
        self._open.add(socket)
        sender = self.env.spawn(socket.keep_sending())
        try:
            await self._listen(socket, answer)
        finally:
            self._open.remove(socket)
            sender.cancel()
        return websocket

    async def _listen(self, socket: Socket, answer: Callable[[str], Awaitable[str]] | None) -> None:
        """A request runs beside this loop, so that a slow one does not look like a stall."""
        limiter = AsyncLimiter(REQUESTS_PER_SECOND / 2, 0.5)
        running: list[asyncio.Task[None]] = []
        async for message in socket.websocket:
            await limiter.acquire()
            if message.data == PING:
                await socket.send(PING)
            elif answer and message.type is WSMsgType.TEXT:
                await asyncio.gather(*running)
                running = [self.env.spawn(socket.reply(answer, message.data))]
        await asyncio.gather(*running)

    async def close_all(self, _: web.Application) -> None:
        await asyncio.gather(
            *(each.websocket.close(code=WSCloseCode.GOING_AWAY, drain=False) for each in self._open)
        )
