"""One open whiteboard: what it has been sent, and what it asks for."""

import asyncio
import json
import sqlite3
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from bot.adapters.web.board import requests
from bot.adapters.web.board.easel import Easel
from bot.adapters.web.board.summary import Summaries
from bot.chat import Message, Via
from bot.errors import UserError
from bot.services.dispatcher import Dispatcher
from bot.services.links import Links
from bot.store import receipts
from bot.store.links import Grant
from bot.text import plain, with_prefix

CONTROLS_SECONDS = 5  # how soon a page's buttons follow a change in its owner's powers


class Visit:
    def __init__(
        self,
        token: str,
        grant: Grant,
        easel: Easel,
        links: Links,
        dispatcher: Dispatcher,
        summaries: Summaries,
    ) -> None:
        self._hub, self._token, self._easel = links.hub, token, easel
        self._links, self._dispatcher, self._summaries = links, dispatcher, summaries
        self._room, self._person = grant.room, grant.person
        self._sent: dict[str, str] = {}

    def allowed(self) -> bool:
        return self._links.is_valid("board", self._token)

    def news(self, answer: dict[str, Any] | None = None) -> str:
        """A message of the parts that have changed since the last."""
        if not self.allowed():
            return ""
        view, who = self._easel.view, self._person
        you = {"mentor": who.mentor or self._room.private, "own": view.own.get(who.id, [])}
        parts = {"board": view.json, "fit": self._easel.fit_json, "you": json.dumps(you)}
        changed = {name: part for name, part in parts.items() if part != self._sent.get(name)}
        self._sent.update(changed)
        if answer is not None:
            changed["answer"] = json.dumps(answer)
        members = ",".join(f'"{name}":{part}' for name, part in changed.items())
        return members and f"{{{members}}}"

    async def answer(self, text: str) -> str:
        """The answer goes with the news, so that it never overtakes them."""
        try:
            request = requests.read(text)
        except ValidationError:
            return self.news({"error": "I could not read that request. Please reload the page."})
        if isinstance(request, requests.Scores):
            return self.news(request.answer(self._easel))
        # A change may come on a new connection while it still runs on the old one.
        async with self._easel.turns[self._person.id]:
            return self.news(await self._once(request)) if await self._refresh() else ""

    async def keep_controls_true(self) -> None:
        while await self._refresh():
            await asyncio.sleep(CONTROLS_SECONDS)

    async def _refresh(self) -> bool:
        """Ask who the link stands for now. False if it has ended."""
        grant = await self._links.grant("board", self._token)
        if grant is None or grant.person.mentor != self._person.mentor:
            self._easel.wake_pages()
        self._person = grant.person if grant else self._person
        return grant is not None

    async def _once(self, change: requests.Change) -> dict[str, Any]:
        """Make a change, or repeat its answer if it has come before."""
        hub, message = self._hub, Message(self._room, self._person, "", Via.BOARD, ref=change.ref)
        if (answer := receipts.find(hub.db, message)) is not None:
            return answer
        try:
            reply, *_ = await self._dispatcher.tap(message, change.call(self._easel.view))
            if reply.refused:
                raise UserError(reply.text)
        except UserError as error:
            answer = {"error": plain(with_prefix(str(error), hub.config.prefix))}
        else:
            self._summaries.note(self._room, self._person, change)
            answer = {"id": reply.values.get("ids", [None])[0]}
        # A change that was made already has its receipt, so a full disk costs only these words.
        with suppress(sqlite3.OperationalError):
            receipts.save(hub.db, message, hub.now(), answer)
        return answer
