"""A TCP proxy on loopback whose traffic can stop with no connection closed, as on a bad network."""

import asyncio
from contextlib import asynccontextmanager, suppress

from tests.support.irc import free_ports


class Pipe:
    """One direction of one connection."""

    def __init__(self, reader, writer, *, to_bot):
        self.reader, self.writer, self.to_bot = reader, writer, to_bot
        self.flowing = asyncio.Event()
        self.flowing.set()
        self.task = asyncio.create_task(self._copy())

    async def _copy(self):
        with suppress(OSError):
            while data := await self.reader.read(65536):
                await self.flowing.wait()
                self.writer.write(data)
        await self.flowing.wait()
        self.writer.close()

    def drop(self):
        self.task.cancel()
        self.writer.close()


class Proxy:
    def __init__(self, bot_port):
        self.bot_port, (self.port,) = bot_port, free_ports(1)
        self.url = f"http://127.0.0.1:{self.port}"
        self.pipes, self.stalled, self.accepting = [], [], asyncio.Event()
        self.accepting.set()

    async def connect(self, reader, writer):
        await self.accepting.wait()
        try:
            from_bot, to_bot = await asyncio.open_connection("127.0.0.1", self.bot_port)
        except OSError:
            writer.close()
            return
        self.pipes += [Pipe(reader, to_bot, to_bot=True), Pipe(from_bot, writer, to_bot=False)]

    def stall(self, *, to_bot, to_page):
        """Stop the open connections in these directions, and hold up new ones."""
        self.accepting.clear()
        self.stalled = [pipe for pipe in self.pipes if (to_bot if pipe.to_bot else to_page)]
        for pipe in self.stalled:
            pipe.flowing.clear()

    def let_new_ones_through(self):
        self.accepting.set()

    def drop_stalled(self):
        for pipe in self.stalled:
            pipe.drop()

    async def deliver_late(self):
        """Give the bot all that the stalled connections were holding for it."""
        for pipe in self.stalled:
            if pipe.to_bot:
                pipe.flowing.set()
        await asyncio.sleep(0)


@asynccontextmanager
async def stalling(bot_port):
    proxy = Proxy(bot_port)
    server = await asyncio.start_server(proxy.connect, "127.0.0.1", proxy.port)
    try:
        yield proxy
    finally:
        server.close()
        proxy.accepting.set()
        for pipe in proxy.pipes:
            pipe.drop()
