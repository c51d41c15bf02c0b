"""The lines that one connection has written, until it is known what the server did with them.

A server that echoes answers each line with its echo or a refusal. Any other is silent when all is
well, so a line counts as accepted once the server has been heard from after it, with no refusal.
"""

from collections.abc import Callable
from dataclasses import dataclass

from bot.adapters.irc.link import Link
from bot.adapters.irc.outbox import PLENTY, Line
from bot.adapters.irc.roster import Peer

Place = str | Peer  # a class channel's name, or one person

# A refusal may come from a distant server, or through a bouncer, after the answer to a PING.
REFUSAL_SECONDS = 2.0
_ECHO_SECONDS = 10.0


@dataclass(eq=False, slots=True)
class Attempt:
    place: Place
    line: Line
    target: str = ""  # the folded nick or channel that it was written to
    at: float = 0.0
    delayed: bool = False  # the server has refused it before


class Unconfirmed:
    def __init__(self, link: Link, on_accepted: Callable[[Attempt], None]) -> None:
        self.attempts: list[Attempt] = []
        self._link, self._on_accepted = link, on_accepted
        self._echoes = "echo-message" in link.capabilities
        self._asking = False

    def echoed(self, target: str) -> None:
        self._accept(self._to(target)[:1])

    def refused(self, target: str) -> list[Attempt]:
        """Take out what a refusal is about. With no echoes, that may be any line to its target."""
        refused = self._to(target)[: 1 if self._echoes else None]
        self.attempts = [each for each in self.attempts if each not in refused]
        return refused

    def heard(self) -> None:
        """The server has sent something, so the lines that it has not refused by now are out."""
        self._accept(self._overdue())

    def ask(self) -> None:
        """Ask a silent server for a sign of life, if a line can be spared for that."""
        link = self._link
        spare = link.budget.spare(link.clock())
        if self._asking or spare < min(2, link.budget.burst):
            return
        at_once = spare >= PLENTY and not (self._echoes or link.is_bouncer)
        if attempts := list(self.attempts) if at_once else self._overdue():

            def answered() -> None:
                self._asking = False
                self._accept(attempts)
                self.ask()

            self._asking = True
            link.ping(answered)

    def _to(self, target: str) -> list[Attempt]:
        return [each for each in self.attempts if each.target == target]

    def _overdue(self) -> list[Attempt]:
        before = self._link.clock() - (_ECHO_SECONDS if self._echoes else REFUSAL_SECONDS)
        return [each for each in self.attempts if each.at < before]

    def _accept(self, attempts: list[Attempt]) -> None:
        for attempt in attempts:
            if attempt in self.attempts:
                self.attempts.remove(attempt)
                self._on_accepted(attempt)
