"""For a command that is run only for its numbers, whose picture nobody would see."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from bot.chat import Picture

T = TypeVar("T")

BLANK = Picture(b"", "", "")
UNDRAWN = ContextVar("undrawn", default=False)


def undrawn(job: Callable[[], T]) -> T:
    """Run a job. Whatever it draws is `BLANK`."""
    token = UNDRAWN.set(True)
    try:
        return job()
    finally:
        UNDRAWN.reset(token)
