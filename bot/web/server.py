"""The record and the whiteboard, in a browser."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from bot.config.web import WebSettings
from bot.errors import UserError
from bot.web import security
from bot.web.links import Links

log = logging.getLogger(__name__)

_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # where to reach one who listens everywhere


@asynccontextmanager
async def serving(
    site: web.Application, settings: WebSettings, links: Links, *, any_port: bool
) -> AsyncIterator[None]:
    runner = web.AppRunner(site, access_log=None, logger=security.server_log, shutdown_timeout=1)
    await runner.setup()
    try:
        # With no public address nobody is sent to this port, so a busy one must not stop a class.
        await _listen(runner, settings, any_port=any_port or not settings.public_url)
        host = _LOOPBACK.get(settings.host, settings.host)
        port = runner.addresses[0][1]
        links.local_url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        log.info("Serving pages on %s (health: %s/health)", links.local_url, links.local_url)
        if settings.port not in (0, port) and not any_port:
            log.warning("%s is not free, so the pages are on port %d", settings.listen, port)
        yield
    finally:
        links.local_url = None
        await runner.cleanup()


async def _listen(runner: web.AppRunner, settings: WebSettings, *, any_port: bool) -> None:
    for port in (settings.port, 0) if any_port else (settings.port,):
        try:
            return await web.TCPSite(runner, settings.host, port).start()
        except OSError as error:
            cause = error.strerror
    raise UserError(
        f"Cannot serve pages on {settings.listen} ({cause}). Set another `listen` under [web]."
    )
