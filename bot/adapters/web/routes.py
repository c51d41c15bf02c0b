"""Every address. Pages link to each other relatively, so they work under any path prefix."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.adapters.web import guard, responses
from bot.adapters.web.board import BoardPages
from bot.adapters.web.record import RecordPages
from bot.adapters.web.sockets import Sockets
from bot.chat import Attachment, RoomId
from bot.config.web import WebSettings
from bot.services import pages, report, tokens
from bot.services.hub import Hub
from bot.services.links import Links
from bot.services.transcript import Transcript
from bot.store import database

_TOKEN = f"{{token:{tokens.PAGE}}}"
_CLASS = r"{class:[0-9]{1,18}}"


def application(
    settings: WebSettings,
    sockets: Sockets,
    record: RecordPages,
    board: BoardPages,
    other: "OtherPages",
) -> web.Application:
    routes: dict[str, Handler] = {
        "/": other.home,
        "/health": other.health,
        f"/p/{{token:{tokens.FILE}}}{{suffix:(?:[.][A-Za-z0-9]+)?}}": other.file,
        f"/{{page:log|board|report}}/{_TOKEN}": other.add_slash,
        f"/log/{_TOKEN}/": record.transcript,
        f"/log/{_TOKEN}/class-{_CLASS}.html": record.transcript,
        f"/log/{_TOKEN}/minutes-{_CLASS}.html": record.minutes,
        f"/log/{_TOKEN}/search": record.search,
        f"/log/{_TOKEN}/live": record.live,
        f"/log/{_TOKEN}/live-{_CLASS}": record.live,
        f"/log/{_TOKEN}/{{folder:plots|files}}/{{name}}": record.file,
        f"/board/{_TOKEN}/": board.page,
        f"/board/{_TOKEN}/live": board.live,
        f"/report/{_TOKEN}/": other.report,
        f"/report/{_TOKEN}/{{table:{'|'.join(report.TABLES)}}}.csv": other.report,
    }
    app = web.Application(middlewares=[guard.same_site_only(settings)])
    # A proxy may pass the prefix of `public_url` on, or take it off.
    for prefix in dict.fromkeys(("", urlsplit(settings.public_url or "").path)):
        app.add_routes(web.get(prefix + path, handler) for path, handler in routes.items())
    # The catch-all comes last whatever the prefix, as the router tries longer paths first.
    app.add_routes([web.get("/{path:.*}", other.asset)])
    app.on_response_prepare.append(guard.add_headers)
    app.on_shutdown.append(sockets.close_all)
    return app


@dataclass
class OtherPages:
    hub: Hub
    links: Links
    transcript: Transcript

    async def home(self, request: web.Request) -> web.Response:
        return responses.html(pages.render("home.html"))

    async def health(self, request: web.Request) -> web.Response:
        try:
            self.hub.db.execute("SELECT 1 FROM rooms LIMIT 1")
        except sqlite3.Error:
            raise web.HTTPServiceUnavailable(text="The database cannot be read.\n") from None
        if self.transcript.is_behind:
            raise web.HTTPServiceUnavailable(text="The disk is full, or cannot be written.\n")
        return web.Response(text="ok\n")

    async def add_slash(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(f"{request.match_info['token']}/")

    async def asset(self, request: web.Request) -> web.Response:
        """Styles and scripts are in `assets/` beside every page, as they are in a static site."""
        folder, _, name = request.path.rpartition("/")
        if not (folder.endswith("/assets") and name in pages.assets()):
            raise responses.gone()
        data, kind = pages.assets()[name]
        return web.Response(body=data, content_type=kind, charset="utf-8")

    async def file(self, request: web.Request) -> web.StreamResponse:
        if (found := self.links.file(request.match_info["token"])) is None:
            raise responses.gone()
        return responses.file(found)

    async def report(self, request: web.Request) -> web.StreamResponse:
        grant = await self.links.grant("report", request.match_info["token"])
        if grant is None or not grant.person.mentor:
            raise responses.gone()
        return await asyncio.to_thread(self._report, grant.room, request.match_info.get("table"))

    def _report(self, room: RoomId, table: str | None) -> web.StreamResponse:
        """It sums up every answer that the room ever gave, so it has a thread and a connection."""
        with closing(database.connect(self.hub.home.database)) as db:
            found = report.of(replace(self.hub, db=db), room)
        if table:
            return responses.file(Attachment(f"{table}.csv", report.as_csv(found, table)))
        return responses.html(pages.render("report.html", report=found))
