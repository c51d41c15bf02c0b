"""The lines that one connection has written, until it is known what the server did with them.

A server that echoes answers each line with its echo or a refusal. Any other is silent when all is
well, so a line counts as accepted once the server has been heard from after it, with no refusal.
"""

from collections.abc import Callable
from dataclasses import dataclass

from bot.platforms.irc.connection import Connection
from bot.platforms.irc.outbox import SPARE_LINES, Line
from bot.platforms.irc.roster import Peer

Target = str | Peer  # a class channel's name, or one person

# A refusal may come from a distant server, or through a bouncer, after the answer to a PING.
REFUSAL_SECONDS = 2.0
_ECHO_SECONDS = 10.0


@dataclass(eq=False, slots=True)
class Attempt:
    target: Target
    line: Line
    name: str = ""  # the folded nick or channel that it was written to
    at: float = 0.0
    delayed: bool = False  # the server has refused it before


class Unconfirmed:
    def __init__(self, conn: Connection, on_accepted: Callable[[Attempt], None]) -> None:
        self.attempts: list[Attempt] = []
        self._conn, self._on_accepted = conn, on_accepted
        self._echoes = "echo-message" in conn.capabilities
        self._asking = False

    def echoed(self, name: str) -> None:
        self._accept(self._to(name)[:1])

    def refused(self, name: str) -> list[Attempt]:
        """Take out what a refusal is about. With no echoes, that may be any line to its target."""
        refused = self._to(name)[: 1 if self._echoes else None]
        self.attempts = [each for each in self.attempts if each not in refused]
        return refused

    def heard(self) -> None:
        """The server has sent something, so the lines that it has not refused by now are out."""
        self._accept(self._overdue())

    def ask(self) -> None:
        """Ask a silent server for a sign of life, if a line can be spared for that."""
        conn = self._conn
        available = conn.bucket.available(conn.clock())
        if self._asking or available < min(2, conn.bucket.burst):
            return
        at_once = available >= SPARE_LINES and not (self._echoes or conn.is_bouncer)
        if attempts := list(self.attempts) if at_once else self._overdue():

            def answered() -> None:
                self._asking = False
                self._accept(attempts)
                self.ask()

            self._asking = True
            conn.ping(answered)

    def _to(self, name: str) -> list[Attempt]:
        return [each for each in self.attempts if each.name == name]

    def _overdue(self) -> list[Attempt]:
        before = self._conn.clock() - (_ECHO_SECONDS if self._echoes else REFUSAL_SECONDS)
        return [each for each in self.attempts if each.at < before]

    def _accept(self, attempts: list[Attempt]) -> None:
        for attempt in attempts:
            if attempt in self.attempts:
                self.attempts.remove(attempt)
                self._on_accepted(attempt)
