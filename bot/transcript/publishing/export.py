"""A room's transcript as text, Markdown or JSON Lines.

It is read a page at a time, so the bot is never held up and memory does not grow with it.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from itertools import groupby
from urllib.parse import quote

from bot.core.messages import RoomId
from bot.course.engine.minutes import escape
from bot.storage.database import Database
from bot.text import plain
from bot.transcript import logfiles
from bot.transcript.publishing.store import Period
from bot.transcript.store import paging
from bot.transcript.store.lines import Line, LineKind

_PAGE_LINES = 2000
_MARKDOWN = {
    LineKind.MESSAGE: "`{time}` **{name}**: {text}",
    LineKind.REPLY: "`{time}` **{name}** (bot): {text}",
    LineKind.ACTION: "`{time}` {name} {text}",
    LineKind.EVENT: "`{time}` *{text}*",
    LineKind.GAP: "`{time}` *Gap: {text}*",
    LineKind.LESSON: "### {text}",
    LineKind.SECTION: "#### {text}",
    LineKind.DELETED: "`{time}` *{name} deleted a message*",
}


def lines_in(db: Database, room: RoomId, periods: Sequence[Period]) -> Iterator[Line]:
    for start, end in periods:
        line_range, position = paging.LineRange(room, (start, 0), (end, 0)), paging.FIRST
        while page := paging.page(db, line_range, position, before=0, onward=_PAGE_LINES).lines:
            yield from page
            position = (page[-1].at, page[-1].id + 1)


def as_text(title: str, lines: Iterable[Line], zone: tzinfo) -> Iterator[str]:
    for day, of_day in _by_day(lines, zone):
        yield f"--- {title}, {day} ---\n"
        yield from (logfiles.as_text(line, zone) for line in of_day)


def as_markdown(title: str, lines: Iterable[Line], zone: tzinfo) -> Iterator[str]:
    yield f"# {escape(title)}\n\n"
    for day, of_day in _by_day(lines, zone):
        yield f"## {day}\n\n"
        for line in of_day:
            entry = _MARKDOWN[line.kind].format(
                time=f"{datetime.fromtimestamp(line.at, zone):%H:%M}",
                name=escape(line.name),
                text=escape(line.addressed_text),
            )
            yield entry + (" (edited)" if line.edited else "") + "\n\n"
            if line.picture:
                yield f"![{escape(line.alt)}]({quote(line.picture)})\n\n"
            if line.file:
                yield f"[Download]({quote(line.file)})\n\n"


def as_jsonl(title: str, lines: Iterable[Line], zone: tzinfo) -> Iterator[str]:
    for line in lines:
        fields = {
            "id": line.id,
            "network": line.room.network,
            "room": title,
            "time": datetime.fromtimestamp(line.at, zone).isoformat(timespec="milliseconds"),
            "kind": line.kind,
            "name": line.name,
            "to": line.recipient or None,
            "text": plain(line.text),
            "edited": bool(line.edited),
            "picture": line.picture or None,
            "alt": line.alt or None,
            "file": line.file or None,
        }
        yield json.dumps(fields, ensure_ascii=False) + "\n"


FORMS: dict[str, Callable[[str, Iterable[Line], tzinfo], Iterator[str]]] = {
    "text": as_text,
    "markdown": as_markdown,
    "jsonl": as_jsonl,
}


def _by_day(lines: Iterable[Line], zone: tzinfo) -> Iterator[tuple[str, Iterator[Line]]]:
    return groupby(lines, lambda line: f"{datetime.fromtimestamp(line.at, zone):%Y-%m-%d %Z}")
