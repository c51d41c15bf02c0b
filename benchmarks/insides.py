"""All that the benchmarks take from inside the bot. The rest talk to it as users do."""

import io
import sqlite3
from contextlib import asynccontextmanager, closing, redirect_stdout

from bot import app, limits
from bot.cli.common import workers
from bot.config import Config, Home
from bot.core import registry
from bot.core.messages import Attachment, Audience
from bot.ml import kmeans, linear, logistic
from bot.platforms.terminal.console import Console

BOARD_POINTS = limits.BOARD_POINTS
KMEANS_STARTS = kmeans.RESTARTS


def pool():
    """The workers that `mentorbot run` starts, as a context manager."""
    return workers(Config().workers, warm=True)


def attached(data):
    return (Attachment("data.csv", data),) if data else ()


def every_command():
    """For each: its name, its examples as lines to send, what it uses, and if it takes a file."""
    for each in registry.load().values():
        examples = [(*example.given, example.line) for example in each.examples]
        yield each.name, examples, getattr(each.uses, "name", "").lower(), each.takes_file


def logistic_weights(x, labels, classes):
    """A row for each one-vs-all model, with the bias first."""
    return logistic.train(x, labels, classes).weights.T


def linear_weights(x, y):
    return linear.train(x, y).weights.ravel()


def kmeans_inertia(x, k):
    return kmeans.cluster(x, k).inertia


def running_classes(home):
    with closing(sqlite3.connect(Home(home, home).database)) as db:
        return db.execute("SELECT count(*) FROM classes WHERE ended IS NULL").fetchone()[0]


class _Console(Console):
    def _show(self, outgoing):
        super()._show(outgoing)
        self.replies.append(outgoing.reply)

    async def enter(self, line):
        """Type a line. Gives whether a message answered it, and the refusal if there was one."""
        self.replies = []
        if task := self._dispatcher.receive(self._message(line)):
            await task
        replies = [each for each in self.replies if each.audience is not Audience.PROGRESS]
        answered = replies and all(each.audience is not Audience.RECEIPT for each in replies)
        return bool(answered), replies[0].text if replies and replies[0].refused else ""


@asynccontextmanager
async def console(home, workers, *, warm):
    """The `enter` of a new bot's console, which prints to nowhere."""
    async with app.running(Config(), Home(home, home), workers) as bot:
        if warm:
            await app.warm_up(bot, fetch=False)
        async with app.pages(bot, any_port=True):
            with redirect_stdout(io.StringIO()):
                (screen := _Console(bot)).replies = []
                await screen._greet()
                yield screen.enter
