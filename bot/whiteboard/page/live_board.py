"""A board that someone is looking at: it is read and fitted once a change, for all its pages."""

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from bot.core.environment import Environment
from bot.core.messages import RoomId
from bot.errors import UserError
from bot.models import report
from bot.text import count, spans, with_prefix
from bot.web.sockets import Sockets
from bot.whiteboard.board_fit import DrawnFit, draw_fit
from bot.whiteboard.page.requests import Request
from bot.whiteboard.page.view import BoardView
from bot.whiteboard.store import boards

log = logging.getLogger(__name__)


class LiveBoard:
    """Points go out at once. The fit follows, and skips the changes that came while it ran."""

    def __init__(self, env: Environment, sockets: Sockets, room: RoomId) -> None:
        self._env, self._room = env, room
        self.wake_pages = partial(sockets.wake, room, "board")
        self.locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)  # by person
        self.pages = 0  # how many have it open
        self._needs_fit = asyncio.Event()
        self._drawn: DrawnFit | None = None
        self.view = self._read(None)
        self._fitter = env.spawn(self._keep_fitting())

    def changed(self) -> None:
        self.view = self._read(self.view)
        self.wake_pages()

    def close(self) -> None:
        self._fitter.cancel()

    def scores(self, request: Request) -> dict[str, Any]:
        """The answer to a page that asks about a point, or about a place."""
        view = self.view
        point = view.points.get(request.id) if request.id else None
        x = point.x if point else view.features_at(request.at or (0, 0))
        return {"x": x, "title": view.describe(point or x), "scores": self._scores_at(x)}

    def _scores_at(self, x: Sequence[float]) -> list[dict[str, Any]]:
        """Each class's score for a point, under the fit that is on show."""
        if self._drawn is None:
            return []
        predicted = self._drawn.fit.predict(np.array([x]))
        texts, winner = report.chances(predicted.log_odds[0]), predicted.answers[0]
        return [
            {"name": name, "score": texts[index], "wins": bool(index == winner)}
            for index, name in enumerate(self._drawn.classes)
        ]

    def _read(self, earlier: BoardView | None) -> BoardView:
        board = boards.load(self._env.db, self._room)
        view = BoardView(board, earlier)
        if not view.can_be_fitted:
            self._show_no_fit("Now add another class" if board.points else "The board is empty")
        elif not (earlier and _same_axes(earlier, view)):
            self._show_no_fit(f"Fitting {count(len(board.points), 'point')}…")
        self._needs_fit.set()
        return view

    async def _keep_fitting(self) -> None:
        while await self._needs_fit.wait():
            self._needs_fit.clear()
            if not (view := self.view).can_be_fitted:
                continue
            try:
                drawn = await self._env.workers.run(draw_fit, view.board, view.viewport)
            except Exception as error:
                if not isinstance(error, UserError):
                    log.exception("The whiteboard's fit failed")
                    error = UserError("That went wrong on my side, not yours.")
                if view is self.view:
                    self._show_no_fit("I cannot fit this board", str(error))
            else:
                if self.view.can_be_fitted and _same_axes(view, self.view):
                    self._drawn = drawn
                    self._show(drawn.verdict, drawn.working, drawn.paths, drawn.wrong)
            self.wake_pages()

    def _show_no_fit(self, verdict: str, *working: str) -> None:
        self._drawn = None
        self._show(verdict, working, [], [])

    def _show(
        self, verdict: str, working: Sequence[str], paths: list[dict[str, str]], wrong: list[int]
    ) -> None:
        lines = [list(spans(with_prefix(line, self._env.config.prefix))) for line in working]
        shown = {"verdict": verdict, "working": lines, "paths": paths, "wrong": wrong}
        self.fit_json = json.dumps(shown)


def _same_axes(one: BoardView, other: BoardView) -> bool:
    """Whether what was drawn for one view is in the right place on the other."""
    first, second = one.viewport, other.viewport
    return (first.x, first.y, one.names) == (second.x, second.y, other.names)


class LiveBoards:
    def __init__(self, env: Environment, sockets: Sockets) -> None:
        self._env, self._sockets = env, sockets
        self._by_room: dict[RoomId, LiveBoard] = {}

    @contextmanager
    def at(self, room: RoomId) -> Iterator[LiveBoard]:
        """A room's live board, which is kept while any page has it open."""
        if room not in self._by_room:
            self._by_room[room] = LiveBoard(self._env, self._sockets, room)
        live_board = self._by_room[room]
        live_board.pages += 1
        try:
            yield live_board
        finally:
            live_board.pages -= 1
            if not live_board.pages:
                self._by_room.pop(room).close()

    def changed(self, room: RoomId) -> None:
        if live_board := self._by_room.get(room):
            live_board.changed()
