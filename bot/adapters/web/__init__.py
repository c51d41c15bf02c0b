"""The record and the whiteboard, in a browser."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.services.hub import Hub


@asynccontextmanager
async def serving(hub: Hub, *, any_port: bool = False) -> AsyncIterator[None]:
    """Serve the pages meanwhile. With `any_port`, a busy port is swapped for a free one."""
    yield
