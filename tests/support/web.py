"""The bot with its pages served, a whiteboard's connection without a browser, and Chromium."""

import asyncio
import re
from contextlib import asynccontextmanager

import aiohttp

from bot import app
from tests.support.chat import EPOCH, chatting
from tests.support.debian import require
from tests.support.irc import PATIENCE, free_ports

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]


def link_in(text):
    return re.search(r"https?://\S+", text)[0]


@asynccontextmanager
async def served(folder, workers=None, now=None, *, port=None, public_url=None, **settings):
    """A `Chat` whose public address is on loopback, with `url`, an `http` client and `link`."""
    port = port or free_ports(1)[0]
    url = f"http://127.0.0.1:{port}"
    table = {"listen": f"127.0.0.1:{port}", "public_url": url if public_url is None else public_url}
    async with (
        chatting(folder, workers, now, web=table, **settings) as chat,
        app.pages(chat.env),
        aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http,
    ):

        async def link(command, by="ana", **fields):
            return link_in(await chat.say(command, by, **fields))

        async def text(address):
            async with http.get(address, raise_for_status=True) as response:
                return await response.text()

        async def status(address, **options):
            async with http.get(address, **options) as response:
                return response.status

        async def whiteboard(by="ana", **fields):
            return await Whiteboard.open(http, await link("!board", by, **fields))

        chat.url, chat.http = url, http
        chat.link, chat.text, chat.status, chat.whiteboard = link, text, status, whiteboard
        yield chat


class Whiteboard:
    """`board`, `fit` and `you` are what the bot last sent."""

    def __init__(self, socket):
        self.socket = socket
        self.board = self.fit = self.you = None

    @classmethod
    async def open(cls, http, link):
        whiteboard = cls(await http.ws_connect(link + "live"))
        await whiteboard.until(lambda: whiteboard.board)
        return whiteboard

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                vars(self).update(await self.socket.receive_json())

    async def shows(self, verdict):
        await self.until(lambda: self.fit["verdict"].startswith(verdict))

    async def do(self, action, **fields):
        """Send a request, and give its answer."""
        self.answer = None
        await self.socket.send_json({"do": action, **fields})
        await self.until(lambda: self.answer is not None)
        return self.answer

    @property
    def points(self):
        return [point["text"] for point in self.board["points"]]


@asynccontextmanager
async def chromium():
    from playwright.async_api import async_playwright

    (program,) = require("chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=program, args=OFFLINE)
        try:
            yield browser
        finally:
            await browser.close()


LESSON = """+++
title = "A short class"
summary = "That was the sigmoid."
reading = ["A book, at https://example.org/book."]
+++

## The sigmoid

It turns any score into a probability, as `!sigmoid 2` shows.

> The sigmoid stays between 0 and 1.

```run
!train flowers
```

```choice range
Which of these can the sigmoid give?
- [ ] -1 or 1
  It is never negative.
- [x] Anything between 0 and 1
  It reaches neither end.
topic: sigmoid
```

## The end

> Nothing more to say.

```check
All clear?
again: It is an S.
```
"""


async def teach_until(chat, words):
    """Skip through the class until the bot says these words."""
    async with asyncio.timeout(PATIENCE):
        while not any(words in each.reply.text for each in chat.sent):
            await chat.say("!next", "teacher")
            await asyncio.sleep(0.01)


async def begin_class(chat, votes):
    """Start `LESSON`, and leave its question open with these votes: a letter for each name."""
    chat.env.home.lessons.mkdir(exist_ok=True)
    (chat.env.home.lessons / "short.md").write_text(LESSON, "utf-8")
    assert not any(each.refused for each in await chat.replies("!lesson start short", "teacher"))
    for name in votes:
        await chat.say("!here", name)
    await teach_until(chat, "Which of these")
    for name, letter in votes.items():
        await chat.say(f"!a {letter}", name)


async def end_class(chat):
    await teach_until(chat, "That was the sigmoid")
    await chat.say("!lesson stop", "teacher")


class Clock:
    """Moves a millisecond each time it is read, and further when told to."""

    def __init__(self):
        self.time = EPOCH

    def __call__(self):
        self.time += 0.001
        return self.time
