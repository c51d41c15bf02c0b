"""The whole bot in the test's own process, on a platform that only remembers what it was sent."""

import asyncio
import pickle
from contextlib import asynccontextmanager

from bot import app
from bot.config import Config, Home
from bot.core.messages import Audience, Call, Message, Person, RoomId, Via
from bot.core.platform import Platform, settled
from bot.text import plain

CLASS = RoomId("test", "#class")
EPOCH = 1_800_000_000.0


class InlineWorkers:
    """Runs jobs at once, so that a fast-forwarded clock works, but still on pickled values."""

    async def run(self, job, /, *args, **kwargs):
        await asyncio.sleep(0)
        job, args, kwargs = pickle.loads(pickle.dumps((job, args, kwargs)))
        return pickle.loads(pickle.dumps(job(*args, **kwargs)))


class Watched(InlineWorkers):
    """`jobs` has the name of each job so far."""

    def __init__(self):
        self.jobs = ()

    async def run(self, job, /, *args, **kwargs):
        self.jobs += (job.__name__,)
        return await super().run(job, *args, **kwargs)


def person(name):
    """Someone in the test's rooms. The one called `teacher` is a mentor."""
    return Person(f"test/{name}", name, mentor=name == "teacher")


class Chat(Platform):
    def __init__(self, env):
        self.env = env
        self.sent = []  # every Outgoing, in order
        self.prompts = []  # every (prompt, status, closed)
        env.platforms["test"] = self
        env.transcript.open(CLASS, CLASS.name)

    def deliver(self, outgoing):
        self.sent.append(outgoing)
        return settled(True)

    def rooms_of(self, person):
        return [CLASS]

    def update_prompt(self, room, prompt, status, *, closed):
        self.prompts.append((prompt, status, closed))

    def send(self, text, by="ana", *, private=False, room=CLASS, **fields):
        """Hand a message in without waiting. `fields` are those of Message."""
        who = person(by) if isinstance(by, str) else by
        room = self.private_room(room, who) if private else room
        return self.env.dispatcher.receive(Message(room, who, text, **fields))

    async def place(self, x, label, by="ana", ref="", **options):
        """What a tap on the whiteboard comes to."""
        message = Message(CLASS, person(by) if isinstance(by, str) else by, "", Via.BOARD, ref=ref)
        call = Call("place", options={"x": x, "label": label, **options})
        return (await self.env.dispatcher.submit(message, call))[0]

    async def replies(self, text, by="ana", **fields):
        task = self.send(text, by, **fields)
        return await task if task else []

    async def reply(self, text, by="ana", **fields):
        """The first reply to a message."""
        return (await self.replies(text, by, **fields))[0]

    async def say(self, text, by="ana", **fields):
        """All that the bot says to a message, as plain text; empty for silence."""
        start = len(self.sent)
        await self.replies(text, by, **fields)
        said = (out.reply for out in self.sent[start:] if out.reply.audience != Audience.PROGRESS)
        return "\n".join(plain(reply.text) for reply in said)

    def log(self, room=CLASS):
        """The room's log files."""
        files = sorted(self.env.transcript.folder(room).glob("*.log"))
        return "".join(file.read_text("utf-8") for file in files)


@asynccontextmanager
async def chatting(folder, workers=None, now=None, **settings):
    """Start the bot on a home; again on the same one for a restart. Its clock is the loop's."""
    loop = asyncio.get_running_loop()
    config = Config.model_validate({"timezone": "UTC", "ask": {"embeddings": False}, **settings})
    clock = now or (lambda: EPOCH + loop.time())
    async with app.running(config, Home(folder, folder), workers or InlineWorkers(), clock) as env:
        yield Chat(env)
