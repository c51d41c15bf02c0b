"""Each line of `heard`, typed by a learner in a running class."""

import shutil
from pathlib import Path

import pytest

from bot.core.messages import Message
from bot.course.engine.lesson import CHECKS, StepKind
from bot.course.engine.marking import mark
from tests.course.classroom import heard
from tests.support.chat import CLASS, chatting, person
from tests.support.learner import Learner, attend, state_of

pytestmark = pytest.mark.looptime


async def reading(chat, line):
    """What the class makes of a line from ana."""
    card, ana = state_of(chat).open_card, person("ana")
    text = line.removeprefix("/msg ")
    command = chat.env.dispatcher.command_of(Message(CLASS, ana, text))
    said = await chat.say(text, private=text != line)
    attendee = state_of(chat).attendees.get(ana.id)
    if not (attendee and attendee.vote):
        heeded = "dimmer switch" in said or (command and command.name == "ask")
        return "lost" if card.kind in CHECKS and heeded else None
    if card.kind is StepKind.WORD:
        return "right" if mark(card, attendee.vote).right else "wrong"
    if card.kind is StepKind.NUMBER:
        return float(attendee.vote)
    return {StepKind.ROLL: "here", StepKind.CHECK: "go on"}.get(card.kind, attendee.vote)


@pytest.mark.parametrize(
    ("asked", "cases"),
    [
        ("Who is here", heard.ROLL),
        ("everyone following", heard.FOLLOWING),
        ("Any doubts", heard.DOUBTS),
        ("Which of these", heard.CHOICE),
        ("two decimals", heard.NUMBER),
        ("kind of task", heard.WORD),
    ],
    ids=["roll", "following", "doubts", "choice", "number", "word"],
)
async def test_what_beginners_type(home, asked, cases):
    def is_put(state):
        return state.open_card and asked in state.open_card.text

    shutil.copy(Path(__file__).with_name("heard.md"), home / "lessons")
    wanted = {line: right for right, lines in cases.items() for line in lines.split("|")}
    misread = {}
    async with chatting(home) as chat:
        for line, right in wanted.items():
            await chat.say("!lesson start heard", "teacher")
            assert await attend(chat, [Learner("ana"), Learner("bo")], until=is_put)
            if (got := await reading(chat, line)) != right:
                misread[line] = got
            await chat.say("!lesson stop", "teacher")
    assert not misread, "\n".join(f"{line!r} was read as {got}" for line, got in misread.items())
