"""One open whiteboard: what it has been sent, and what it asks for."""

import asyncio
import json
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from bot.core.dispatcher import Dispatcher
from bot.core.messages import Message, Person, RoomId, Via
from bot.errors import UserError
from bot.text import plain, with_prefix
from bot.web.links import Links
from bot.whiteboard.page.live_board import LiveBoard
from bot.whiteboard.page.requests import UNREADABLE, Request
from bot.whiteboard.page.summary import ActivitySummaries
from bot.whiteboard.store import receipts

PERMISSIONS_SECONDS = 5  # how soon a page's buttons follow a change in its owner's powers


@dataclass
class BoardConnection:
    token: str
    room: RoomId
    person: Person  # with their powers when they were last asked for
    live_board: LiveBoard
    links: Links
    dispatcher: Dispatcher
    summaries: ActivitySummaries
    _sent: dict[str, str] = field(default_factory=dict, init=False)

    def allowed(self) -> bool:
        return self.links.is_valid("board", self.token)

    def update(self, answer: dict[str, Any] | None = None) -> str:
        """A message of the parts that have changed since the last.

        They are joined as text, because encoding a full board for each of 300 pages takes 0.3 s.
        """
        if not self.allowed():
            return ""
        view, person = self.live_board.view, self.person
        own = view.ids_by_person.get(person.id, [])
        you = {"mentor": person.mentor or self.room.private, "own": own}
        parts = {"board": view.json, "fit": self.live_board.fit_json, "you": json.dumps(you)}
        changed = {name: part for name, part in parts.items() if part != self._sent.get(name)}
        self._sent.update(changed)
        if answer is not None:
            changed["answer"] = json.dumps(answer)
        members = ",".join(f'"{name}":{part}' for name, part in changed.items())
        return members and f"{{{members}}}"

    async def answer(self, text: str) -> str:
        """The answer goes with the update, so that it never overtakes it."""
        try:
            request = Request.model_validate_json(text)
        except ValidationError:
            return self.update({"error": UNREADABLE})
        if request.do == "scores":
            return self.update(self.live_board.scores(request))
        # A change may come on a new connection while it still runs on the old one.
        async with self.live_board.locks[self.person.id]:
            return self.update(await self._apply_once(request)) if await self._refresh() else ""

    async def poll_permissions(self) -> None:
        while await self._refresh():
            await asyncio.sleep(PERMISSIONS_SECONDS)

    async def _refresh(self) -> bool:
        """Ask who the link stands for now. False if it has ended."""
        grant = await self.links.grant("board", self.token)
        if grant is None or grant.person.mentor != self.person.mentor:
            self.live_board.wake_pages()
        self.person = grant.person if grant else self.person
        return grant is not None

    async def _apply_once(self, change: Request) -> dict[str, Any]:
        """Make a change, or repeat its answer if it has come before."""
        env = self.links.env
        message = Message(self.room, self.person, "", Via.BOARD, ref=change.ref)
        if (answer := receipts.find(env.db, message)) is not None:
            return answer
        try:
            reply, *_ = await self.dispatcher.submit(message, change.call(self.live_board.view))
            if reply.refused:
                raise UserError(reply.text)
        except UserError as error:
            answer = {"error": plain(with_prefix(str(error), env.config.prefix))}
        else:
            self.summaries.add(self.room, self.person, change)
            answer = {"id": reply.values.get("ids", [None])[0]}
        # A change that was made already has its receipt, so a full disk costs only these words.
        with suppress(sqlite3.OperationalError):
            receipts.save(env.db, message, env.now(), answer)
        return answer
