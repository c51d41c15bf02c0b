"""Every command's examples give the same numbers in the console, on IRC, typed and as a slash."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass

from bot.core import registry
from bot.core.arguments import split_options
from bot.core.messages import Audience
from bot.platforms.discord import slash
from bot.platforms.terminal import local
from bot.text import plain
from tests.support.chat import chatting
from tests.support.discord import bot_process, stand_in
from tests.support.irc import ngircd, until

COMMANDS = registry.load()
EXAMPLES = [example for command in COMMANDS.values() for example in command.examples]
# The others draw questions at random, or tell of the time and the platform. They must answer.
EXACT = ("Basics", "Data", "Models", "Seeing it learn")


@dataclass
class Step:
    line: str
    numbers: list[str] | None  # None if any answer will do
    silent: bool  # it gets a receipt at most


def numbers(text):
    bare = re.sub(r"<@\d+>|[\\`]|\x03[\d,]*", "", text)
    return re.findall(r"-?\d+(?:[.,]\d+)*(?:e-?\d+)?", bare)


async def in_the_console(home, example):
    steps = []
    async with chatting(home) as chat:
        shown = []
        local.LocalPlatform(chat.env, shown.append)
        for given in (*example.given, example.line):
            if not given.startswith("!"):  # talk, for a later command to find
                chat.env.dispatcher.receive(local.message(given))
                steps.append(Step(given, None, silent=True))
                continue
            command = COMMANDS[given[1:].split()[0]]
            line = given + " seed=1" * ("seed" in command.options and "seed=" not in given)
            shown.clear()
            replies = await chat.env.dispatcher.receive(local.message(line))
            exact = command.group in EXACT and command.name != "board"  # its link is local
            silent = all(each.reply.audience is Audience.RECEIPT for each in shown)
            steps.append(Step(line, numbers(plain(replies[0].text)) if exact else None, silent))
    return steps


async def follow(way, steps, send, heard):
    """`heard` gives the text of all the bot's messages so far. Plots as text may come after."""
    for step in steps:
        start, wanted = len(heard()), step.numbers or []
        send(step.line)

        def arrived(start=start, wanted=wanted, step=step):
            found = numbers(" ".join(new := heard()[start:]))
            runs = (found[n : n + len(wanted)] for n in range(len(found) + 1))
            return step.silent or (new and wanted in runs)

        with suppress(TimeoutError):
            await until(arrived)
        assert arrived(), f"{step.line} by {way} gave {heard()[start:]}, not {wanted}"


async def on_discord(way, channel, steps):
    teacher = channel.server.join("teacher", "Mentor")

    def send(line):
        if way != "slash" or not line.startswith("!"):
            teacher.say(channel, line)
            return
        name, rest = re.fullmatch(r"!(\w+)\s*(.*)", line, re.S).groups()
        text, options = split_options(COMMANDS[name], rest, ())
        text = text or (slash.NO_TEXT if slash.takes_dash(COMMANDS[name]) else "")
        words = {COMMANDS[name].text.name: text} if text else {}
        teacher.slash(channel, name, **words, **dict(options))

    def heard():
        ours = [m for m in channel.messages + teacher.dm.messages if m["author"].get("bot")]
        return [m["content"] for m in sorted(ours, key=lambda m: int(m["id"])) if m["content"]]

    await follow(way, steps, send, heard)


async def on_irc(teacher, channel, steps):
    def say(line):
        teacher.say(line.replace("\n", "; "), channel)

    await teacher.meet(channel=channel)
    await until(lambda: teacher.heard(to=channel))  # the logging notice
    await follow("IRC", steps, say, lambda: teacher.heard(to=f"(?:{channel}|teacher)"))


async def test_every_example(tmp_path):
    scripts = [
        await in_the_console(tmp_path / f"console{n}", example)
        for n, example in enumerate(EXAMPLES)
    ]
    assert any(step.numbers for steps in scripts for step in steps)
    names = [f"#room{n}" for n in range(len(scripts))]
    async with stand_in() as world, ngircd(tmp_path / "irc") as irc:
        teacher = await irc.client("teacher", *names)  # the first to join is a mentor
        typed, slash = ([world.server.add_channel(name) for name in names] for _ in range(2))
        table = f'[[irc]]\nurl = "{irc.url}"\nchannels = {names}\n'
        table += "burst = 100000\nlines_per_second = 100000"
        async with bot_process(tmp_path / "home", world, config=table, probes=False) as bot:
            for n, steps in enumerate(scripts):
                await asyncio.gather(
                    on_irc(teacher, names[n], steps),
                    on_discord("!", typed[n], steps),
                    on_discord("slash", slash[n], steps),
                )
            assert world.faults == []
            assert "Traceback" not in bot.output
