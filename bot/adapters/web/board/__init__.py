"""The whiteboard: the room's board in a browser, changed only through the chat's own commands."""

import json
from collections.abc import Callable
from typing import Any

from aiohttp import WSMsgType, web
from aiolimiter import AsyncLimiter
from pydantic import ValidationError

from bot import limits
from bot.adapters.web import responses
from bot.adapters.web.board import requests
from bot.adapters.web.board.easel import Easel, Easels
from bot.adapters.web.board.summary import Summaries
from bot.adapters.web.board.view import PENALTIES
from bot.adapters.web.sockets import Sockets
from bot.chat import Message, Via
from bot.errors import UserError
from bot.services import pages
from bot.services.dispatcher import Dispatcher
from bot.services.hub import Service
from bot.services.links import Links
from bot.store import lines
from bot.store.links import Grant
from bot.text import plain, with_prefix

REQUESTS_PER_SECOND = 40  # of one page; a drag that is faster skips steps


class BoardPages(Service):
    async def page(self, request: web.Request) -> web.Response:
        if (grant := self._grant(request)) is None:
            raise responses.gone()
        title = lines.titles(self.hub.db).get(grant.room)
        record = title and f"../../log/{self.hub.get(Links).room_token(grant.room)}/"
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
        if (grant := self._grant(request)) is None:
            raise responses.gone()
        sockets, room = self.hub.get(Sockets), grant.room

        def allowed() -> bool:
            return self._grant(request) is not None

        with self.hub.get(Easels).at(room) as easel:
            news = self._news(request, easel)
            pace = AsyncLimiter(REQUESTS_PER_SECOND / 2, 0.5)
            async with sockets.opened(request, room, "board", allowed, news) as wire:
                async for message in wire:
                    await pace.acquire()
                    if (grant := self._grant(request)) is None:
                        sockets.wake(room)
                    elif message.type is WSMsgType.TEXT:
                        answer = await self._answer(grant, easel, message.data)
                        if not wire.closed:  # with the news, so that it never overtakes them
                            await wire.send_str(news(answer))
        return wire

    def _grant(self, request: web.Request) -> Grant | None:
        return self.hub.get(Links).grant("board", request.match_info["token"])

    def _news(self, request: web.Request, easel: Easel) -> Callable[..., str]:
        """Makes one page's messages, of the parts that have changed since its last."""
        sent: dict[str, str] = {}

        def news(answer: dict[str, Any] | None = None) -> str:
            if (grant := self._grant(request)) is None:
                return ""
            view, who = easel.view, grant.person
            you = {"mentor": who.mentor or grant.room.private, "own": view.own.get(who.id, [])}
            parts = {"board": view.json, "fit": easel.fit_json, "you": json.dumps(you)}
            changed = {name: part for name, part in parts.items() if part != sent.get(name)}
            sent.update(changed)
            if answer is not None:
                changed["answer"] = json.dumps(answer)
            members = ",".join(f'"{name}":{part}' for name, part in changed.items())
            return members and f"{{{members}}}"

        return news

    async def _answer(self, grant: Grant, easel: Easel, text: str) -> dict[str, Any]:
        try:
            request = requests.read(text)
            if isinstance(request, requests.Scores):
                return request.answer(easel)
            message = Message(grant.room, grant.person, request.command(easel.view), Via.BOARD)
            replies = await self.hub.get(Dispatcher).evaluate(message, announce=True)
            if replies and replies[0].refused:
                raise UserError(replies[0].text)
        except ValidationError:
            return {"error": "I could not read that request. Reloading the page may help."}
        except UserError as error:
            return {"error": plain(with_prefix(str(error), self.hub.config.prefix))}
        self.hub.get(Summaries).note(grant.room, grant.person, request)
        ids = replies[0].values.get("ids") if replies else None
        return {"id": ids[0] if ids else None}
