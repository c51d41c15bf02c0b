"""The least that a bot can do if it commits each line before it answers: `PORT FOLDER`.

It has the transcript's table and a log file, and no event loop, parser, people or commands.
"""

import math
import socket
import sys
import time
from pathlib import Path

from bot.chat import RoomId
from bot.store import database, lines

ROOM = RoomId("lab", "#floor")


def serve(port: int, folder: Path) -> None:
    db = database.connect(folder / "floor.db")
    with (
        socket.create_connection(("127.0.0.1", port)) as server,
        (folder / "floor.log").open("ab", buffering=0) as log,
    ):
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server.sendall(b"NICK floor\r\nUSER floor 0 * :floor\r\n")
        for line in server.makefile(encoding="utf-8"):
            nick, (_, asked, z) = line[1:].partition("!")[0], line.strip().partition(":!sigmoid ")
            if asked:
                answer = f"{nick}: σ({z}) = {1 / (1 + math.exp(-float(z))):.4g}"
                for kind, text in ((lines.Kind.MESSAGE, asked + z), (lines.Kind.REPLY, answer)):
                    lines.insert(db, lines.Line(ROOM, time.time(), kind, text, nick, nick))
                    log.write(f"{text}\n".encode())
                server.sendall(f"PRIVMSG #floor :{answer}\r\n".encode())
            elif " 376 " in line:
                server.sendall(b"JOIN #floor\r\n")


if __name__ == "__main__":
    serve(int(sys.argv[1]), Path(sys.argv[2]))
