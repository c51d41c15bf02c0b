"""The record as a folder of pages that need no server. Importing this loads jinja2."""

import math
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from bot.conversation.store import for_the_record
from bot.core.environment import Environment
from bot.core.messages import Quotation, RoomId
from bot.course.classroom import Course, MinutesWriter
from bot.course.store.classes import Class
from bot.transcript.pages.room_site import RoomSite
from bot.transcript.publishing.export import lines_in
from bot.transcript.publishing.store import Period
from bot.transcript.store import lines, quotations
from bot.transcript.store.lines import Line
from bot.web import pages

PAGE_LINES = 1000
_ASSETS = ("style.css", "icon.svg")


class _StaticSite(RoomSite):
    """A room as far as it falls within some periods. A class must fall wholly within one."""

    def __init__(self, env: Environment, room: RoomId, periods: Sequence[Period]) -> None:
        def open_doubts(room: RoomId, before: float) -> list[Quotation]:
            doubts = for_the_record(env.db, room, before)
            return [each for each in doubts if each.person and _within(each.at, periods)]

        super().__init__(MinutesWriter(env, Course(env.home), open_doubts), room, served=False)
        self._shown = {
            id_: lesson
            for id_, lesson in super().lessons().items()
            if any(
                start <= lesson.at and (lesson.ended or math.inf) <= end for start, end in periods
            )
        }

    def lessons(self) -> dict[int, Class]:
        return self._shown


def write_all(env: Environment, rooms: Mapping[RoomId, Sequence[Period]], folder: Path) -> None:
    """A folder for each room that has anything to show, under a page that lists them."""
    titles, listed = lines.titles(env.db), []
    for room, periods in rooms.items():
        name = lines.folder(env.db, room) or ""
        if next(lines_in(env.db, room, periods), None):
            write(env, room, folder / name, periods)
            listed.append((titles[room], name))
    _write_assets(folder)
    (folder / "index.html").write_text(pages.render("rooms.html", rooms=listed), "utf-8")
    (folder / ".nojekyll").touch()  # GitHub Pages then serves the files as they are


def write(env: Environment, room: RoomId, folder: Path, periods: Sequence[Period]) -> None:
    """One room's pages, plots and files."""
    site, shown = _StaticSite(env, room, periods), list(_lines(env, room, periods))
    _write_assets(folder)
    starts = range(0, len(shown) or 1, PAGE_LINES)
    for number, start in enumerate(starts, 1):
        older = f"page-{number - 1}.html" if number > 1 else ""
        newer = f"page-{number + 1}.html" if number < len(starts) else ""
        page = site.transcript(shown[start : start + PAGE_LINES], older=older, newer=newer)
        (folder / f"page-{number}.html").write_text(page, "utf-8")
    shutil.copyfile(folder / f"page-{len(starts)}.html", folder / "index.html")
    for id_, lesson in site.lessons().items():
        span = site.line_range(lesson)
        during = [line for line in shown if span.start <= (line.at, line.id) <= span.end]
        (folder / f"class-{id_}.html").write_text(site.transcript(during, lesson), "utf-8")
        (folder / f"minutes-{id_}.html").write_text(site.minutes(lesson), "utf-8")
    source = env.home.logs / (lines.folder(env.db, room) or "")
    for name in {name for line in shown for name in (line.picture, line.file) if name}:
        (folder / name).parent.mkdir(exist_ok=True)
        with suppress(FileNotFoundError):  # erased just now
            shutil.copyfile(source / name, folder / name)


def _lines(env: Environment, room: RoomId, periods: Sequence[Period]) -> Iterator[Line]:
    """A class opens with the open doubts, and so may quote words that are not to be shown."""
    hidden = defaultdict(list)
    for line_id, quoted in quotations.questions_in(env.db, room):
        if not _within(quoted.at, periods):
            hidden[line_id].append(quoted.text)
    for line in lines_in(env.db, room, periods):
        text = line.text
        for question in hidden.get(line.id, ()):
            text = text.replace(question, "(an earlier question)")
        yield line._replace(text=text)


def _within(at: float, periods: Sequence[Period]) -> bool:
    return any(start <= at < end for start, end in periods)


def _write_assets(folder: Path) -> None:
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    for name in _ASSETS:
        (folder / "assets" / name).write_bytes(pages.assets()[name][0])
