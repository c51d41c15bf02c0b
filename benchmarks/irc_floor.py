"""The least that a bot can do if it commits before it answers: `PORT FOLDER`.

It has the event loop, the IRC library's connection and the transcript's table. It has no people,
commands, classes or outbox, and writes no log file.
"""

import asyncio
import math
import sys
import time
from pathlib import Path

from irc.client_aio import AioConnection, AioReactor

from bot.chat import RoomId
from bot.store import database, lines

ROOM = RoomId("lab", "#floor")


class Floor(AioConnection):
    def _handle_event(self, event):
        if event.type == "endofmotd":
            self.join(ROOM.name)

    def _handle_message(self, arguments, command, source, tags):
        if (z := arguments[-1].removeprefix("!sigmoid ")) != arguments[-1]:
            nick, now = source.nick, time.time()
            answer = f"{nick}: σ({z}) = {1 / (1 + math.exp(-float(z))):.4g}"
            said = (lines.Kind.MESSAGE, arguments[-1]), (lines.Kind.REPLY, answer)
            lines.insert_all(self.db, [lines.Line(ROOM, now, *each, nick, nick) for each in said])
            self.privmsg(ROOM.name, answer)


async def serve(port: int, folder: Path) -> None:
    floor = Floor(AioReactor(loop=asyncio.get_running_loop()))
    floor.db = database.connect(folder / "floor.db")
    await floor.connect("127.0.0.1", port, "floor")
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), Path(sys.argv[2])))
