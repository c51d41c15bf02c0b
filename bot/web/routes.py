"""The addresses of no feature. Pages link relatively, so they work under any path prefix."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.config.web import WebSettings
from bot.core.environment import Environment
from bot.web import pages, responses, security, tokens
from bot.web.links import Links

TOKEN = f"{{token:{tokens.PAGE}}}"


class Pages(Protocol):
    def routes(self) -> dict[str, Handler]: ...


def application(settings: WebSettings, features: list[Pages]) -> web.Application:
    routes = {path: handler for each in features for path, handler in each.routes().items()}
    app = web.Application(middlewares=[security.same_site_only(settings)])
    # A proxy may pass the prefix of `public_url` on, or take it off.
    for prefix in dict.fromkeys(("", urlsplit(settings.public_url or "").path)):
        app.add_routes(web.get(prefix + path, handler) for path, handler in routes.items())
    # The catch-all comes last whatever the prefix, as the router tries longer paths first.
    app.add_routes([web.get("/{path:.*}", _asset)])
    app.on_response_prepare.append(security.add_headers)
    return app


async def _asset(request: web.Request) -> web.Response:
    """Styles and scripts are in `assets/` beside every page, as they are in a static site."""
    folder, _, name = request.path.rpartition("/")
    if not (folder.endswith("/assets") and name in pages.assets()):
        raise responses.not_found()
    data, kind = pages.assets()[name]
    return web.Response(body=data, content_type=kind, charset="utf-8")


@dataclass
class CommonPages:
    env: Environment
    links: Links
    is_saving: Callable[[], bool]

    def routes(self) -> dict[str, Handler]:
        return {
            "/": self.home,
            "/health": self.health,
            f"/p/{{token:{tokens.FILE}}}{{suffix:(?:[.][A-Za-z0-9]+)?}}": self.file,
            f"/{{page:log|board|report}}/{TOKEN}": self.add_slash,
        }

    async def home(self, request: web.Request) -> web.Response:
        return responses.html(pages.render("home.html"))

    async def health(self, request: web.Request) -> web.Response:
        try:
            self.env.db.execute("SELECT 1 FROM rooms LIMIT 1")
        except sqlite3.Error:
            raise web.HTTPServiceUnavailable(text="The database cannot be read.\n") from None
        if not self.is_saving():
            raise web.HTTPServiceUnavailable(text="The disk is full, or cannot be written.\n")
        return web.Response(text="ok\n")

    async def add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"{request.match_info['token']}/")

    async def file(self, request: web.Request) -> web.StreamResponse:
        if (source := self.links.file(request.match_info["token"])) is None:
            raise responses.not_found()
        return responses.file(source)
