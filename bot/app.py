"""The only wiring: builds each service, hands it what it needs, and says who listens to whom.

Platforms and pages are imported when they are used, as each takes a while to load.
"""

import asyncio
import logging
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from bot.config import Config, Home
from bot.conversation.doubts import Doubts
from bot.conversation.memory import Memory
from bot.conversation.notes import embedder
from bot.conversation.notes.note_search import NoteSearch
from bot.conversation.overhearing import Overhearing
from bot.conversation.store import for_the_record
from bot.core import registry
from bot.core.allowance import Allowance
from bot.core.dispatcher import Dispatcher
from bot.core.environment import Environment
from bot.core.messages import Message, Via
from bot.core.platform import Platforms
from bot.core.runner import Runner
from bot.core.sender import Sender
from bot.core.workers import Workers
from bot.course.classroom import Classroom, Course, MinutesWriter
from bot.course.classroom.answer_reader import AnswerReader
from bot.course.classroom.attempts import AttemptListener
from bot.course.classroom.builtin_steps import BuiltinSteps
from bot.course.timetable import Timetable
from bot.errors import UserError
from bot.platforms import Host
from bot.privacy.eraser import Eraser
from bot.storage import database
from bot.transcript.publishing.publisher import Publisher
from bot.transcript.search_purger import SearchPurger
from bot.transcript.transcript import Transcript
from bot.web.links import Links
from bot.whiteboard.boards import Boards

log = logging.getLogger(__name__)

# Each has a package of this name with a `serve`, and a table of this name in the config.
PLATFORMS = {"irc": "IRC", "discord": "Discord"}
RESTART_SECONDS = 5
WARM_UP_AFTER_SECONDS = 0.25


@dataclass(eq=False)
class Bot(Host):
    """The built services. A command gets one by naming its class as a parameter's type."""

    links: Links
    boards: Boards
    course: Course
    minutes: MinutesWriter
    classroom: Classroom
    timetable: Timetable
    doubts: Doubts
    memory: Memory
    note_search: NoteSearch
    search_purger: SearchPurger
    eraser: Eraser
    publisher: Publisher


def build(env: Environment) -> Bot:
    """The bot with no background work, which is enough for the shell's tools."""

    def is_member(message: Message) -> bool:
        in_class = message.via is Via.LESSON or transcript.is_open(message.room)
        return in_class or bool(platforms.rooms_of(message.person, message.room))

    platforms, allowance, course = Platforms(), Allowance(env.now), Course(env.home)
    transcript, links = Transcript(env, allowance), Links(env, platforms)
    sender = Sender(env, platforms, transcript, links.add_to)
    runner = Runner(env, is_member)
    minutes = MinutesWriter(env, course, partial(for_the_record, env.db))
    builtin_steps = BuiltinSteps(env, minutes, links, transcript)
    classroom = Classroom(env, course, minutes, builtin_steps, runner, sender, transcript)
    doubts, search_purger = Doubts(env, sender, transcript), SearchPurger(env)
    memory = Memory(env.now)
    eraser = Eraser(env, transcript, minutes, search_purger)
    publisher = Publisher(env, platforms, eraser.wait_until_idle)
    listeners = [
        AnswerReader(classroom, runner),
        AttemptListener(classroom, runner),
        doubts,
        memory,
        eraser,
    ]
    dispatcher = Dispatcher(env, runner, sender, transcript, allowance, listeners)
    overhearing = Overhearing(env, dispatcher, memory, classroom)
    listeners.append(overhearing)

    transcript.on_saving += [sender.tell_of_disk]
    transcript.on_withdrawn += [doubts.withdraw, memory.withdraw, overhearing.withdraw]
    transcript.on_rewrite += [search_purger.on_rewrite, publisher.on_rewrite]
    eraser.on_forgotten += [links.forget, doubts.forget, memory.forget, overhearing.forget]

    bot = Bot(
        **vars(env),
        platforms=platforms,
        dispatcher=dispatcher,
        runner=runner,
        sender=sender,
        transcript=transcript,
        links=links,
        boards=Boards(env),
        course=course,
        minutes=minutes,
        classroom=classroom,
        timetable=Timetable(env, course, classroom, sender),
        doubts=doubts,
        memory=memory,
        note_search=NoteSearch(env),
        search_purger=search_purger,
        eraser=eraser,
        publisher=publisher,
    )
    runner.install(registry.find(), vars(bot).values())
    return bot


@asynccontextmanager
async def running(
    config: Config, home: Home, workers: Workers, now: Callable[[], float] = time.time
) -> AsyncIterator[Bot]:
    """The bot on its database, with its services at work, ready for platforms."""
    with closing(database.connect(home.database)) as db:
        bot = build(Environment(config, home, db, workers, now))
        work = [bot.classroom.run, bot.timetable.run, bot.eraser.run, bot.search_purger.run]
        if home.state == home.root:  # a throwaway room has no record to publish
            bot.transcript.on_line.append(bot.publisher.on_line)
            work.append(bot.publisher.run)
        for run in work:
            bot.spawn(_keep_up(run.__qualname__, run))
        try:
            yield bot
        finally:
            await bot.cancel_tasks()
            bot.transcript.catch_up()


@asynccontextmanager
async def throwaway(config: Config, home: Home, workers: Workers) -> AsyncIterator[Bot]:
    """A bot that has the home's data sets, lessons and notes, and leaves nothing behind."""
    with tempfile.TemporaryDirectory(prefix="mentorbot-") as folder:
        async with running(config, replace(home, state=Path(folder)), workers) as bot:
            yield bot


def pages(bot: Bot, *, any_port: bool = False) -> AbstractAsyncContextManager[None]:
    """Serve the pages meanwhile. With `any_port`, a busy port is swapped for a free one."""
    from bot.course.report_page import ReportPages
    from bot.transcript.pages.live import TranscriptPages
    from bot.web import server
    from bot.web.routes import CommonPages, application
    from bot.web.sockets import Sockets
    from bot.whiteboard.page import BoardPages
    from bot.whiteboard.page.live_board import LiveBoards
    from bot.whiteboard.page.summary import ActivitySummaries

    sockets = Sockets(bot)
    live_boards, summaries = LiveBoards(bot, sockets), ActivitySummaries(bot, bot.sender)
    transcript = TranscriptPages(bot, bot.minutes, sockets)
    board = BoardPages(bot, bot.links, bot.dispatcher, sockets, live_boards, summaries)
    common = CommonPages(bot, bot.links, lambda: not bot.transcript.is_behind)

    bot.links.on_renew += [sockets.wake]
    bot.boards.on_change += [live_boards.changed]
    bot.transcript.on_line += [transcript.on_line]
    # An erasure rewrites the transcript, and takes points too.
    bot.transcript.on_rewrite += [transcript.on_rewrite, live_boards.changed]
    site = application(bot.config.web, [common, transcript, board, ReportPages(bot, bot.links)])
    site.on_shutdown.append(sockets.close_all)
    return server.serving(site, bot.config.web, bot.links, any_port=any_port)


async def wait_for_space(home: Home) -> None:
    """Return once the database opens. A bot that nobody watches must outlast a full disk."""
    while True:
        try:
            return database.connect(home.database).close()
        except database.NoSpace as error:
            log.error("%s Trying again in %d s.", error, RESTART_SECONDS)
            await asyncio.sleep(RESTART_SECONDS)


async def classroom(bot: Bot) -> None:
    """The terminal classroom, with its pages."""
    from bot.platforms.terminal.console import Console

    bot.spawn(warm_up(bot, fetch=False))
    async with pages(bot, any_port=True):
        await Console(bot).run()


async def serve(bot: Bot) -> None:
    """Every network of the config, until cancelled or until none is left."""
    bot.spawn(warm_up(bot, fetch=True))
    async with pages(bot), asyncio.TaskGroup() as networks:
        for name, title in PLATFORMS.items():
            for settings in bot.config.networks(name):
                platform = import_module(f"bot.platforms.{name}")
                networks.create_task(_keep_up(title, partial(platform.serve, bot, settings)))
    raise UserError("No network is left to serve.")


async def warm_up(bot: Bot, *, fetch: bool) -> None:
    """Load what a first `!lesson` or `!ask` would wait for, once the platforms have had a start.

    Without `fetch`, a model that is not on disk yet is left for the first question to download.
    """
    await asyncio.sleep(WARM_UP_AFTER_SECONDS)
    await asyncio.to_thread(bot.course.lessons)
    if fetch or embedder.is_fetched():
        await bot.note_search.prepare()


async def _keep_up(name: str, run: Callable[[], Awaitable[None]]) -> None:
    """Run one part so that its failure leaves the others up, and a crash is followed by a retry."""
    while True:
        try:
            return await run()
        except UserError as error:
            return log.error("%s", error)
        except Exception as error:
            full = database.is_full(error)
            what = "cannot save, as the disk is full" if full else "failed"
            log.error(
                "%s %s, and starts again in %d s", name, what, RESTART_SECONDS, exc_info=not full
            )
            await asyncio.sleep(RESTART_SECONDS)
