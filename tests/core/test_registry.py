"""What holds for every command."""

import json

import pytest

from bot.core import registry
from bot.text import plain

COMMANDS = registry.load()
EXAMPLES = [example for command in COMMANDS.values() for example in command.examples]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.line)
async def test_example(chat, example):
    for line in example.given:
        await chat.say(line, by="teacher")
    start = len(chat.sent)
    assert example.shows
    assert example.shows in await chat.say(example.line, by="teacher")
    for reply in (outgoing.reply for outgoing in chat.sent[start:]):
        assert not reply.refused
        json.dumps(reply.values, allow_nan=False)
        if reply.picture:
            assert reply.picture.alt
            assert 1 <= len(reply.picture.text.splitlines()) <= 8


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
async def test_help_explains_it(chat, command):
    assert 0 < len(plain(command.summary)) <= 100  # Discord's limit
    assert command.examples[0].line in await chat.say(f"!help {command.name}")
    assert f"!{command.name}" in await chat.say("!help")
