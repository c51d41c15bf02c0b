"""A room's record: its transcript, live, and its classes, minutes and search."""

import json
import re
import secrets
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.course.classroom import MinutesWriter
from bot.course.store.classes import Class
from bot.transcript import logfiles
from bot.transcript.pages.room_site import RoomSite
from bot.transcript.store import paging
from bot.transcript.store.lines import Line
from bot.web import responses, store
from bot.web.routes import TOKEN
from bot.web.sockets import Sockets

ROOM_LINES = 200
CLASS_LINES = 1000  # so that a whole class is one page
OPEN_LINES = 2000  # that a page which stays open keeps
_CLASS = r"{class:[0-9]{1,18}}"
_SAVED_FILE = re.compile(r"[0-9a-f]{16}[\w#&+.%-]{1,150}")
_RELOAD = json.dumps({"reload": True})


@dataclass
class _Feed:
    """What a room's open pages share."""

    # Changes when earlier lines do, so that a page which shows another revision loads itself again.
    revision: str = field(default_factory=lambda: secrets.token_hex(4))
    latest: float = 0.0


class TranscriptPages:
    def __init__(self, env: Environment, minutes: MinutesWriter, sockets: Sockets) -> None:
        self.env, self._minutes, self._sockets = env, minutes, sockets
        self._feeds: dict[RoomId, _Feed] = {}

    def routes(self) -> dict[str, Handler]:
        handlers: dict[str, Handler] = {
            "": self.transcript,
            f"class-{_CLASS}.html": self.transcript,
            f"minutes-{_CLASS}.html": self.minutes,
            "search": self.search,
            "live": self.live,
            f"live-{_CLASS}": self.live,
            "{folder:plots|files}/{name}": self.file,
        }
        return {f"/log/{TOKEN}/{path}": handler for path, handler in handlers.items()}

    async def transcript(self, request: web.Request) -> web.Response:
        """The latest lines, or those at `?line=`, `?before=`, `?from=` or `?since=` a line."""
        site = self._site(request)
        lesson = _lesson(request, site)
        size = CLASS_LINES if lesson else ROOM_LINES
        at, before = (paging.FIRST, 0) if lesson and lesson.ended else (paging.LAST, size)
        for key, lines_before in (("line", size // 2), ("before", size), ("from", 0)):
            if line := paging.find(self.env.db, site.room, _number(request, key)):
                at, before = paging.position(line), lines_before
        db, line_range = self.env.db, site.line_range(lesson)
        first = paging.find(db, site.room, _number(request, "since"))
        page = first and paging.page(
            db, line_range, paging.position(first), before=0, onward=OPEN_LINES
        )
        if not page or page.has_newer:
            page = paging.page(db, line_range, at, before=before, onward=size - before)
        feed = self._feeds.setdefault(site.room, _Feed())
        last = page.lines[-1] if page.lines else None
        feed.latest = max(feed.latest, last.at if last else 0)
        live = ""
        if not (page.has_newer or (lesson and lesson.ended)):
            address = f"live-{lesson.id}" if lesson else "live"
            live = f"{address}?revision={feed.revision}&after={last.id if last else 0}"
        older = f"?before={page.lines[0].id}" if page.has_older and last else ""
        newer = f"?from={last.id}" if page.has_newer and last else ""
        return responses.html(site.transcript(page.lines, lesson, older, newer, live))

    async def minutes(self, request: web.Request) -> web.Response:
        site = self._site(request)
        lesson = _lesson(request, site)
        assert lesson is not None  # the route names one
        return responses.html(site.minutes(lesson))

    async def search(self, request: web.Request) -> web.Response:
        query = request.query.get("q", "")
        return responses.html(self._site(request).search(query, _number(request, "before")))

    async def file(self, request: web.Request) -> web.StreamResponse:
        folder = logfiles.folder(self.env, self._site(request).room)
        if not _SAVED_FILE.fullmatch(name := request.match_info["name"]):
            raise responses.not_found()
        return responses.file(folder / request.match_info["folder"] / name)

    async def live(self, request: web.Request) -> web.WebSocketResponse:
        site = self._site(request)
        lesson = _lesson(request, site)
        sent = _number(request, "after")

        def allowed() -> bool:
            return store.room(self.env.db, request.match_info["token"]) is not None

        def update() -> str:
            nonlocal sent
            feed = self._feeds.get(site.room)
            if feed is None or feed.revision != request.query.get("revision"):
                return _RELOAD
            sent, text = self._update_since(site, lesson.id if lesson else 0, sent)
            return text

        return await self._sockets.serve(request, site.room, "log", allowed, update)

    def _update_since(self, site: RoomSite, class_id: int, sent: int) -> tuple[int, str]:
        """The id of the last line, and the message that brings a page up to it."""
        lesson = site.lessons().get(class_id)
        last = paging.find(self.env.db, site.room, sent)
        at = (last.at, last.id + 1) if last else paging.FIRST
        page = paging.page(self.env.db, site.line_range(lesson), at, before=0, onward=ROOM_LINES)
        if page.has_newer or (lesson and lesson.ended):
            return sent, _RELOAD
        parts = {"lines": site.lines(page.lines, last), "outline": site.outline(lesson)}
        return page.lines[-1].id if page.lines else sent, json.dumps(parts)

    def _site(self, request: web.Request) -> RoomSite:
        if (room := store.room(self.env.db, request.match_info["token"])) is None:
            raise responses.not_found()
        return RoomSite(self._minutes, room, served=True)

    def on_line(self, line: Line) -> None:
        if feed := self._feeds.get(line.room):
            if line.at < feed.latest:  # filled in after an outage
                self.on_rewrite(line.room)
                return
            feed.latest = line.at
            self._sockets.wake(line.room, "log")

    def on_rewrite(self, room: RoomId) -> None:
        self._feeds.pop(room, None)
        self._sockets.wake(room, "log")


def _lesson(request: web.Request, site: RoomSite) -> Class | None:
    if "class" not in request.match_info:
        return None
    if (lesson := site.lessons().get(int(request.match_info["class"]))) is None:
        raise responses.not_found()
    return lesson


def _number(request: web.Request, key: str) -> int:
    text = request.query.get(key, "")
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else 0
