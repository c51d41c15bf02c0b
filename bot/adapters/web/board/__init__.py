"""The whiteboard: the room's board in a browser, changed only through the chat's own commands."""

from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

from bot import limits
from bot.adapters.web import responses
from bot.adapters.web.board.easel import Easels
from bot.adapters.web.board.summary import Summaries
from bot.adapters.web.board.view import PENALTIES
from bot.adapters.web.board.visit import Visit
from bot.adapters.web.routes import TOKEN
from bot.adapters.web.sockets import Sockets
from bot.services import pages
from bot.services.dispatcher import Dispatcher
from bot.services.hub import Hub
from bot.services.links import Links
from bot.store import lines
from bot.store.links import Grant


@dataclass
class BoardPages:
    hub: Hub
    links: Links
    dispatcher: Dispatcher
    sockets: Sockets
    easels: Easels
    summaries: Summaries

    def routes(self) -> dict[str, Handler]:
        return {f"/board/{TOKEN}/": self.page, f"/board/{TOKEN}/live": self.live}

    async def page(self, request: web.Request) -> web.Response:
        grant = await self._grant(request)
        title = lines.titles(self.hub.db).get(grant.room)
        record = title and f"../../log/{self.links.room_token(grant.room)}/"
        text = pages.render(
            "board.html",
            title=title or ("Your own board" if grant.room.private else "Whiteboard"),
            name=grant.person.name,
            record=record,
            prefix=self.hub.config.prefix,
            most_degree=limits.DEGREE,
            penalties=PENALTIES,
        )
        return responses.html(text)

    async def live(self, request: web.Request) -> web.WebSocketResponse:
        token, grant = request.match_info["token"], await self._grant(request)
        with self.easels.at(grant.room) as easel:
            visit = Visit(
                token, grant.room, grant.person, easel, self.links, self.dispatcher, self.summaries
            )
            controls = self.hub.spawn(visit.keep_controls_true())
            try:
                return await self.sockets.serve(
                    request, grant.room, "board", visit.allowed, visit.news, visit.answer
                )
            finally:
                controls.cancel()

    async def _grant(self, request: web.Request) -> Grant:
        if grant := await self.links.grant("board", request.match_info["token"]):
            return grant
        raise responses.gone()
