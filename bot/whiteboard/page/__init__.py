"""The whiteboard: the room's board in a browser, changed only through the chat's own commands."""

from dataclasses import dataclass

from aiohttp import web
from aiohttp.typedefs import Handler

from bot import limits
from bot.core.dispatcher import Dispatcher
from bot.core.environment import Environment
from bot.transcript.store import lines
from bot.web import pages, responses
from bot.web.links import Links
from bot.web.routes import TOKEN
from bot.web.sockets import Sockets
from bot.web.store import Grant
from bot.whiteboard.page.connection import BoardConnection
from bot.whiteboard.page.live_board import LiveBoards
from bot.whiteboard.page.summary import ActivitySummaries
from bot.whiteboard.page.view import PENALTIES


@dataclass
class BoardPages:
    env: Environment
    links: Links
    dispatcher: Dispatcher
    sockets: Sockets
    live_boards: LiveBoards
    summaries: ActivitySummaries

    def routes(self) -> dict[str, Handler]:
        return {f"/board/{TOKEN}/": self.page, f"/board/{TOKEN}/live": self.live}

    async def page(self, request: web.Request) -> web.Response:
        grant = await self._grant(request)
        title = lines.titles(self.env.db).get(grant.room)
        record = title and f"../../log/{self.links.room_token(grant.room)}/"
        text = pages.render(
            "board.html",
            title=title or ("Your own board" if grant.room.private else "Whiteboard"),
            name=grant.person.name,
            record=record,
            prefix=self.env.config.prefix,
            most_degree=limits.DEGREE,
            penalties=PENALTIES,
        )
        return responses.html(text)

    async def live(self, request: web.Request) -> web.WebSocketResponse:
        token, grant = request.match_info["token"], await self._grant(request)
        with self.live_boards.at(grant.room) as board:
            client = BoardConnection(
                token, grant.room, grant.person, board, self.links, self.dispatcher, self.summaries
            )
            polling = self.env.spawn(client.poll_permissions())
            try:
                return await self.sockets.serve(
                    request, grant.room, "board", client.allowed, client.update, client.answer
                )
            finally:
                polling.cancel()

    async def _grant(self, request: web.Request) -> Grant:
        if grant := await self.links.grant("board", request.match_info["token"]):
            return grant
        raise responses.not_found()
