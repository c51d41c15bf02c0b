"""Seeded nonsense for every command in the registry, sent as a user would send it.

For a longer hunt: FUZZ_SEEDS=200 python3 start.py test tests/fuzz -W error::RuntimeWarning
"""

# ruff: noqa: SIM905

import asyncio
import json
import logging
import os
import re
from random import Random

import pytest

from bot.core import registry
from bot.core.messages import Audience
from bot.text import plain

COMMANDS = list(registry.load().values())
NUMBERS = (
    "0 -0 1 -1 2 3 7 0.5 0,5 −3 1e9 1e-9 1e308 -1e308 1e-320 1e999 ½ ² ٣ 9^9^9 1/0 50%".split()
)
WORDS = [
    *"red blue yes no auto all mine start stop goto list pause resume lock unlock x1 x2".split(),
    *"flowers xor houses vehicles spam iris moons logistic neuron sigmoid gd softmax".split(),
    *"#1 #0 today tomorrow 25:61 2027-02-30 monday 🌹 İ ß ../x <b> @everyone %s {0} {{x}}".split(),
    *"; ; , | ( ) [ ] { } = -> ` ``` \" ' \\ * - + ? :".split(),
    *("", "\n", "\t", "\x00", "\u202e", "9" * 400, "w" * 400),
]
NOT_A_NUMBER = re.compile(r"(?<![\w.])(nan|inf)\b|\bNone\b(?! of| is|:)|np\.float")


def points(dice):
    width, labels = dice.randint(1, 3), dice.choice([["a", "b"], [0, 1], [*"abc"], NUMBERS[:14]])
    values = dice.sample(NUMBERS[:15], dice.randint(1, 5))
    rows = (
        [*dice.choices(values, k=width), dice.choice(labels)] for _ in range(dice.randint(1, 7))
    )
    return "; ".join(" ".join(map(str, row)) for row in rows)


def lines(dice):
    """A command's example with what it needs, and then variations on it."""
    command = dice.choice(COMMANDS)
    example = dice.choice(command.examples)
    yield from example.given if dice.random() < 0.5 else ()
    for _ in range(3):
        words = dice.choice([example.line.split(), example.line.split(), [f"!{command.name}"]])
        if command.takes_file and dice.random() < 0.5:
            words = [f"!{command.name}", points(dice)]
        for _ in range(dice.randint(0, 2)):
            word, at = dice.choice(dice.choice([NUMBERS, WORDS])), dice.randint(1, len(words))
            if command.options and dice.random() < 0.6:
                words.append(f"{dice.choice([*command.options])}={word}")
            else:
                words[at : at + dice.randint(0, 1)] = [word]
        yield " ".join(words)


async def faults_of(chat, line, by, private):
    start = len(chat.sent)
    await chat.replies(line, by, private=private)
    if len(chat.sent) == start:
        await asyncio.sleep(10)  # a class speaks for itself, in its own time
    replies = [out.reply for out in chat.sent[start:] if out.reply.audience != Audience.PROGRESS]
    if not replies and line.startswith("!"):
        yield "silence"
    for reply in replies:
        picture = reply.picture
        text = plain(f"{reply.text} {reply.short} {picture.alt + picture.text if picture else ''}")
        garbled = NOT_A_NUMBER.search(text) and "loss nan?" not in text  # a note is about that
        if "wrong on my side" in text or not text.strip() or garbled:
            yield text[:500]
        if re.search(r"\b(NaN|Infinity)\b", json.dumps(reply.values)):
            yield "values that JSON cannot hold"


@pytest.mark.looptime
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", "3"))))
async def test_any_command_gets_a_sound_reply(chat, caplog, seed):
    dice, faults = Random(seed), []
    for _ in range(25):
        by, private = dice.choice(["teacher", "teacher", "ana"]), dice.random() < 0.2
        for line in lines(dice):
            faults += [(line, fault) async for fault in faults_of(chat, line, by, private)]
    assert not faults, "\n".join(f"{line!r}: {fault}" for line, fault in faults)
    assert [each.message for each in caplog.records if each.levelno >= logging.ERROR] == []
