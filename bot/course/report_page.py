"""The mentors' report on a room, as a page and as CSV files."""

import asyncio
from contextlib import closing
from dataclasses import dataclass, replace

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.core.environment import Environment
from bot.core.messages import Attachment, RoomId
from bot.course import report
from bot.storage import database
from bot.web import pages, responses
from bot.web.links import Links
from bot.web.routes import TOKEN


@dataclass
class ReportPages:
    env: Environment
    links: Links

    def routes(self) -> dict[str, Handler]:
        table = f"{{table:{'|'.join(report.TABLES)}}}"
        return {f"/report/{TOKEN}/": self.page, f"/report/{TOKEN}/{table}.csv": self.page}

    async def page(self, request: web.Request) -> web.StreamResponse:
        grant = await self.links.grant("report", request.match_info["token"])
        if grant is None or not grant.person.mentor:
            raise responses.not_found()
        return await asyncio.to_thread(self._build, grant.room, request.match_info.get("table"))

    def _build(self, room: RoomId, table: str | None) -> web.StreamResponse:
        """It sums up every answer that the room ever gave, so it has a thread and a connection."""
        with closing(database.connect(self.env.home.database)) as db:
            summed = report.of(replace(self.env, db=db), room)
        if table:
            return responses.file(Attachment(f"{table}.csv", report.as_csv(summed, table)))
        return responses.html(pages.render("report.html", report=summed))
