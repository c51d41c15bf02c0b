"""A tap on the whiteboard, and the transcript's page and search, over loopback.

The clients share the bot's process, so their own work is in the figures.
"""

import asyncio
import random

from benchmarks.inputs import talk
from benchmarks.measure import Row, race
from benchmarks.rigs import scratch, warm_workers
from bot.store import lines
from bot.store.lines import Kind, Line
from tests.support.chat import CLASS, EPOCH
from tests.support.web import served

BROWSERS = 30


async def rows():
    with scratch() as folder:
        async with warm_workers() as pool:
            for name in ("flowers", "blobs"):
                async with served(folder / name, pool) as site:
                    yield await tap(site, name)
            for size in (10_000, 100_000):
                async with served(folder / str(size), pool) as site:
                    async for row in transcript(site, size):
                        yield row


async def tap(site, name):
    await site.say(f"!add {name}")
    pages = [await site.whiteboard(f"learner{n}") for n in range(BROWSERS)]

    async def tap_and_wait(seed):
        draw, board = random.Random(seed), pages[0].board
        at = [draw.uniform(board[axis]["low"], board[axis]["high"]) for axis in "xy"]
        label, fitted = board["classes"][0]["name"], f" of {len(board['points']) + 1} right"
        await draw.choice(pages).socket.send_json({"do": "add", "at": at, "label": label})
        await asyncio.gather(*(p.until(lambda p=p: fitted in p.fit["verdict"]) for p in pages))

    # Taps come with pauses, as people's do: a page gets only so many updates a second.
    seconds, _ = await race(tap_and_wait, lambda seed: asyncio.sleep(0.1))
    return Row(
        f"A tap on {name}, to the new boundary on {BROWSERS} connections", seconds, limit=0.1
    )


async def transcript(site, size):
    with site.hub.db.transaction():
        for n in range(size):
            text, name = talk(), f"learner{n % 30}"
            lines.insert(site.hub.db, Line(CLASS, EPOCH - size + n, Kind.MESSAGE, text, name, name))
    link = await site.link("!log")
    addresses = {
        "The latest page": lambda seed: link,
        "The page of any line": lambda seed: f"{link}?line={1 + seed % size}",
        "A search for common words": lambda seed: f"{link}search?q=the+sigmoid",
        "A search for a rare word": lambda seed: f"{link}search?q=the+word{1000 + seed % 4000}",
    }
    for work, address in addresses.items():
        (seconds,) = await race(site.text, prepare=address)
        yield Row(f"{work}, of {size:,} lines", seconds, limit=0.1)
