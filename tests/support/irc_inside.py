"""The bot in the test's own process, on a real IRC server, so that tests can look inside."""

import asyncio
from contextlib import asynccontextmanager

from bot.core.dispatcher import Listener
from bot.core.messages import Audience, Reply, RoomId
from bot.platforms import irc
from tests.support.chat import chatting
from tests.support.irc import PATIENCE, UNTHROTTLED, until

ROOM = RoomId("lab", "#class")


class Inside(Listener):
    def __init__(self, chat):
        self.env, self._chat = chat.env, chat
        self.sender = self.env.sender
        self.messages = asyncio.Queue()
        self.env.dispatcher.listeners.append(self)

    def heard(self, message, call):
        self.messages.put_nowait(message)

    async def next(self):
        return await asyncio.wait_for(self.messages.get(), PATIENCE)

    async def message(self, client, text="hello", to="#class"):
        """What the dispatcher is given when the client says this."""
        client.say(text, to)
        return await self.next()

    async def person(self, client, to="#class"):
        return (await self.message(client, "!help help" if to[0] != "#" else "hello", to)).person

    def whisper(self, message, text):
        reply = Reply(text, audience=Audience.PRIVATE)
        return self.sender.send(message.room, reply, message.person, message)

    async def joined(self, room=ROOM):
        await until(lambda: self.env.platforms.reaches(room))

    def log(self, room=ROOM):
        return self._chat.log(room)

    async def logged(self, text):
        await until(lambda: text in self.log())


def table(server, **settings):
    return {"url": server.url, "name": "lab", "channels": ["#class"], **UNTHROTTLED, **settings}


@asynccontextmanager
async def inside(folder, server, *, join=True, also=(), **settings):
    """`serving` is the task of the first network; `also` holds further `[[irc]]` tables."""
    async with chatting(folder / "home", irc=[table(server, **settings), *also]) as chat:
        bot = Inside(chat)
        tasks = [chat.env.spawn(irc.serve(chat.env, each)) for each in chat.env.config.irc]
        bot.serving = tasks[0]
        if join:
            await bot.joined()
        yield bot
