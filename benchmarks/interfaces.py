"""Each interface, as an async generator of every case's seconds, or None where it does not apply.

Each case has a room of its own. `quiet` holds the lines that get no message back, only a receipt.
"""

import asyncio
import time
from pathlib import Path

from benchmarks import insides
from benchmarks.measure import timed
from benchmarks.processes import at_rest, warm_workers
from tests.support import discord as stand_in
from tests.support import irc as irc_rig
from tests.support.shell import mentorbot
from tests.support.web import served

SETTLE_SECONDS = 0.03  # for the rest of a reply of several lines
VOTES = ("a", "here")  # a channel hears of these together, when the class's timer ends


def saved(step, folder: Path) -> Path:
    (path := folder / "large.csv").write_bytes(step.file)
    return path


async def console(cases, folder, quiet, refused):
    """Typing to drawing, in this process. It sees the replies, and so fills in the last two."""
    async with warm_workers() as pool:
        for n, case in enumerate(cases):
            warm = n == 0 or case.name == "ask"  # the lessons stay loaded, the model does not
            async with insides.console(folder / str(n), pool, warm=warm) as enter:
                for step in case.steps:
                    line = f'{step.line} "{saved(step, folder)}"' if step.file else step.line
                    start = time.perf_counter()
                    answered, refusal = await enter(line)
                    seconds = time.perf_counter() - start
                    if not (answered and line.startswith("!")):
                        quiet.add(step.line)
            if refusal:
                if case.example:
                    raise RuntimeError(f"{line} was refused: {refusal}")
                refused.add(case)
            yield seconds


async def shell(cases, folder):
    """A whole process, preparing steps included. It is slow, so a command's first case only."""
    seen = set()
    for case in cases:
        files = [f"--attach={saved(step, folder)}" for step in case.steps if step.file]
        arguments = "say", *files, *(step.line for step in case.steps)
        yield None if case.name in seen else await timed(mentorbot, folder, *arguments)
        seen.add(case.name)


async def _follow(case, quiet, send):
    """`send(step, wait)` returns at the answer's first message, if there is one to wait for."""
    for step in case.steps:
        await asyncio.sleep(SETTLE_SECONDS)
        wait = step.line not in quiet and step.line.split()[0].lstrip("!") not in VOTES
        seconds = await timed(send, step, wait)
    return seconds if wait else None


async def irc(cases, folder, quiet):
    rooms = [f"#room{n}" for n in range(len(cases))]
    (port,) = irc_rig.free_ports(1)
    config = f'[web]\nlisten = "127.0.0.1:{port}"\npublic_url = "http://127.0.0.1:{port}"'
    async with irc_rig.ngircd(folder) as server:
        teachers = [await server.client(f"t{n}", room) for n, room in enumerate(rooms)]
        async with irc_rig.bot_process(folder, server, channels=rooms, config=config) as bot:
            for teacher in teachers:
                await teacher.hear()  # the logging notice
            await at_rest(bot.process.pid)
            for case, teacher, room in zip(cases, teachers, rooms, strict=True):

                async def send(step, wait, teacher=teacher, room=room):
                    teacher._seen = len(teacher.lines)
                    teacher.say(step.line, room)
                    while wait and "Working on it" in await teacher.hear():
                        pass

                has_file = any(step.file for step in case.steps)
                yield None if has_file else await _follow(case, quiet, send)


async def discord(cases, folder, quiet):
    async with stand_in.stand_in() as world:
        rooms = [world.server.add_channel(f"room{n}") for n in range(len(cases))]
        async with stand_in.bot_process(folder, world, probes=False) as bot:
            await at_rest(bot.process.pid)
            for case, room in zip(cases, rooms, strict=True):
                teacher = world.server.join(f"teacher-{room.name}", "Mentor")

                async def send(step, wait, teacher=teacher, room=room):
                    def answers():
                        said = room.said() + teacher.dm.said()
                        return sum("Working on it" not in each["content"] for each in said)

                    before = answers()
                    teacher.say(room, step.line, files=step.file and {"large.csv": step.file})
                    await world.until(lambda: not wait or answers() > before)

                yield await _follow(case, quiet, send)


async def web(cases, folder, quiet):
    """The commands that a page has a control for, in this process, until the bot answers it."""
    async with warm_workers() as pool:
        for n, case in enumerate(cases):
            if case.name not in _CONTROLS:
                yield None
                continue
            async with served(folder / str(n), pool) as site:
                for step in case.steps if case.name == "add" else case.steps[:-1]:
                    files = insides.attached(step.file)
                    await site.say(step.line, "teacher", attachments=files)
                yield await _CONTROLS[case.name](site)


async def _do(page, action, fields):
    if error := (await page.do(action, **fields)).get("error"):
        raise RuntimeError(error)


def _button(action, **fields):
    async def press(site):
        page = await site.whiteboard("teacher")
        return await timed(_do, page, action, fields)

    return press


def _page(path):
    async def load(site):
        return await timed(site.text, await site.link("!log") + path)

    return load


async def _tap(site):
    page = await site.whiteboard("teacher")
    at, label = [page.board[axis]["low"] for axis in "xy"], page.board["classes"][0]["name"]
    return await timed(_do, page, "add", {"at": at, "label": label})


_CONTROLS = {
    "add": _tap,
    "undo": _button("undo"),
    "clear": _button("clear", all=True),
    "board": lambda site: timed(site.whiteboard),
    "log": _page(""),
    "search": _page("search?q=learning+rate"),
}
