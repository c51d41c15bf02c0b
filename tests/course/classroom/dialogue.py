"""What the dialogue tests share."""

import asyncio
from contextlib import asynccontextmanager

from bot.core.messages import Audience
from bot.course.store import classes
from bot.text import plain
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend

NAMES = ("ana", "bo", "cy")


def opens(kind):
    return lambda state: state.open_card and state.open_card.kind is kind


@asynccontextmanager
async def class_at(home, kind, names=NAMES):
    """A class that has just put its first activity of this kind."""
    async with chatting(home) as chat:
        await chat.say("!lesson start demo", "teacher")
        await attend(chat, [Learner(name) for name in names], until=opens(kind))
        yield chat


def public(chat, start=0, room=CLASS):
    """What the bot has said to the room."""
    seen = (out for out in chat.sent[start:] if out.room == room)
    return [plain(out.reply.text) for out in seen if out.reply.audience is Audience.ROOM]


async def during(chat, seconds):
    """What the bot says to the room in the next while."""
    start = len(chat.sent)
    await asyncio.sleep(seconds)
    return public(chat, start)


def marks(chat, name):
    answers = classes.answers_of(chat.env.db, person(name).id)
    return [(each.question.removeprefix("demo/"), each.correct, each.slip) for each in answers]
