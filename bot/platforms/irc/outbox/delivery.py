"""A reply counts as delivered once the server has accepted every line that carries a part of it."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.core.messages import Outgoing


@dataclass(eq=False, slots=True)
class Delivery:
    outgoing: Outgoing | None = None  # none for the bot's notes about its own trouble
    report: Callable[[bool], None] = lambda _: None  # called once, unless the reply is withdrawn
    withdrawn: Callable[[], bool] = lambda: False
    _parts: int = 1  # its unconfirmed lines, and one more while the outbox holds any of it
    _failed: bool = False

    @property
    def wanted(self) -> bool:
        """Whether the rest of it should still be sent."""
        return not (self._failed or self.withdrawn())

    def add_part(self) -> None:
        self._parts += 1

    def finish_part(self) -> None:
        self._parts -= 1
        if self.wanted and not self._parts:
            self.report(True)

    def fail(self) -> None:
        if self.wanted:
            self._failed = True
            self.report(False)


@dataclass(eq=False, slots=True)
class Line:
    """The text of one PRIVMSG, and the replies that it carries."""

    text: str
    deliveries: list[Delivery]

    def confirm(self) -> None:
        for delivery in self.deliveries:
            delivery.finish_part()

    def fail(self) -> None:
        for delivery in self.deliveries:
            delivery.fail()
