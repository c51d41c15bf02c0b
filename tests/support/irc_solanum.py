"""Solanum's limits and its refusals, played in front of a real server that does the rest."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress

from tests.support.irc import Server

REFUSALS = {
    "401": "401 mentor {} :No such nick/channel",
    "404": "404 mentor {} :Cannot send to nick/channel",
    "415": "415 mentor {} :Cannot send message to channel (+R) - you need to be logged in",
    "439": "439 mentor {} :Message target change too fast. Please wait 15 seconds",
    "477": "477 mentor {} :You need to be identified",
    "486": "486 mentor {} :You must log into your NickServ account to message this user",
    "531": "531 mentor {} :You are not permitted to send private messages to this user",
    "707": "707 mentor {} :Targets changing too fast, message dropped",
    "716": "716 mentor {} :is in +g mode and must manually allow you to message them.",
    "throttle": "NOTICE mentor :*** Message to {} throttled due to flooding",
}


class Solanum:
    """`refuse(target, text)` gives a key of `REFUSALS`, or None to let a message through."""

    url = Server.url

    def __init__(self, upstream):
        self.refuse = lambda target, text: None
        self.refused = []
        self.needs_sasl = False
        self.rewrite = lambda line: line  # for what the bot receives
        self._upstream = upstream

    async def serve(self, reader, writer):
        if self.needs_sasl:
            await reader.readuntil(b"USER")
            writer.write(b"ERROR :Closing Link: 127.0.0.1 (You need to identify via SASL)\r\n")
            writer.write_eof()
            await reader.read()
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection(
            "127.0.0.1", self._upstream.fast_port
        )
        await asyncio.gather(
            _relay(reader, far_writer, self._from_bot), _relay(far_reader, writer, self._to_bot)
        )

    def _from_bot(self, line):
        """A PING stands in for a refused message, so that the refusal comes in its turn."""
        message = re.match(r"PRIVMSG (\S+) :(.*)", line)
        if not (message and (key := self.refuse(*message.groups()))):
            return line
        self.refused.append((key, message[1]))
        return f"PING :refused-{len(self.refused) - 1}"

    def _to_bot(self, line):
        if found := re.search(r" PONG .*refused-(\d+)", line):
            key, target = self.refused[int(found[1])]
            return f":solanum.lab.test {REFUSALS[key].format(target)}"
        return self.rewrite(re.sub(r"( 004 \S+ \S+) \S+", r"\1 solanum-1.0-dev", line))


async def _relay(reader, writer, change):
    with suppress(OSError):
        async for raw in reader:
            writer.write(change(raw.decode().rstrip("\r\n")).encode() + b"\r\n")
    writer.close()


@asynccontextmanager
async def solanum(upstream):
    script = Solanum(upstream)
    server = await asyncio.start_server(script.serve, "127.0.0.1", 0)
    script.port = script.fast_port = server.sockets[0].getsockname()[1]
    try:
        yield script
    finally:
        server.close()
