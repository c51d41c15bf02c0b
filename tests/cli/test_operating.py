"""A full disk, the operator's log, signals to the whole group, and the operator's page."""

import asyncio
import logging
import os
import re
import signal
import socket
import sys
from contextlib import contextmanager
from pathlib import Path
from subprocess import run

import psutil
import pytest

from bot import app
from bot.cli.diagnostics import RedactingFormatter
from bot.config import Config, Home
from bot.transcript import transcript
from tests.support.chat import EPOCH, chatting
from tests.support.debian import require
from tests.support.irc import Process, until

ROOT = Path(__file__).parents[2]


@contextmanager
def full_disk():
    """No file can be written meanwhile, and that includes pytest's record of the output."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.looptime
async def test_a_full_disk_is_announced_once_and_the_transcript_catches_up(chat, caplog):
    await chat.say("before")
    with full_disk():
        first, second = await chat.say("!sigmoid 0.3"), await chat.say("!add 1 2 teal")
        await asyncio.sleep(60)
    assert first.startswith("I can't save anything") and "0.5744" in first
    assert second.startswith("I could not save that (my disk is full)")
    assert chat.log().endswith("before\n")
    await asyncio.sleep(2)
    assert chat.sent[-1].reply.text.startswith("I can save again")
    assert re.findall(r"<(\w+)>", chat.log()) == ["ana", "ana", "mentor", "ana", "mentor"]
    assert "empty" in await chat.say("!points")
    assert "Traceback" not in caplog.text


async def test_a_command_finds_the_lines_that_waited_for_the_disk(chat):
    with full_disk():
        await chat.say("the quokka is red")
    assert "quokka is red" in await chat.say("!search quokka")


@pytest.mark.looptime
async def test_past_its_limit_the_waiting_transcript_ends_in_a_gap(chat, monkeypatch):
    monkeypatch.setattr(transcript, "MOST_WAITING", 2)
    with full_disk():
        for word in ("one", "two", "three", "four"):
            await chat.say(word)
    await chat.say("five")
    said = [line.split()[2] for line in chat.log().splitlines()]
    assert said == ["one", "two", "gap:", "five"]


@pytest.mark.looptime
async def test_a_start_on_a_full_disk_waits_and_empties_no_file(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("kept")
        with full_disk():
            async with chatting(tmp_path) as second:
                pass
        assert second.sent == [] and "kept" in chat.log()
    with full_disk():
        starting = asyncio.create_task(app.wait_for_space(Home(tmp_path, tmp_path)))
        done, _ = await asyncio.wait([starting], timeout=60)
    assert not done
    await starting


async def test_a_file_that_a_kill_left_behind_is_mended_though_the_clock_went_back(tmp_path):
    now = EPOCH
    async with chatting(tmp_path, now=lambda: now) as chat:
        await chat.say("today")
        now -= 86_400
        await chat.say("yesterday")
    min(tmp_path.glob("logs/*/*/*.log")).write_text("")
    async with chatting(tmp_path) as chat:
        assert re.findall(r"> (\w+)", chat.log()) == ["yesterday", "today"]


async def test_the_days_file_stays_in_order_when_the_clock_goes_back(tmp_path):
    now = EPOCH
    async with chatting(tmp_path, now=lambda: now) as chat:
        await chat.say("late " * 2000)
        now -= 3600
        for _ in range(50):
            await chat.say("early")
        assert re.findall(r"> (\w+)", chat.log()) == ["early"] * 50 + ["late"]


def test_the_log_shows_where_it_failed_but_no_secret_and_nobody_s_words():
    typed = "my " + "diagnosis"
    try:
        float(typed)
    except ValueError:
        record = logging.makeLogRecord({"msg": "sesame1 failed", "exc_info": sys.exc_info()})
    text = RedactingFormatter({"sesame1"}).format(record)
    assert "[secret] failed" in text and "float(typed)" in text and "ValueError" in text
    assert typed not in text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_signal_to_the_whole_group_as_the_workers_start_is_quiet(tmp_path, stop):
    settings = '[ask]\nembeddings = false\n[web]\nlisten = "127.0.0.1:0"'
    (tmp_path / "config.toml").write_text(settings)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"irc://127.0.0.1:{silent.getsockname()[1]}/#class"
        command = [sys.executable, "-m", "bot", "run", "--home", tmp_path, "--irc", url]
        bot = Process(command, tmp_path / "out", cwd=ROOT, start_new_session=True)
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # if it was ignored
        await bot.start()
        signal.signal(signal.SIGINT, handler)
        try:
            await until(lambda: len(psutil.Process(bot.process.pid).children()) > 2)
            os.killpg(bot.process.pid, stop)
            assert await bot.exited() in (0, 128 + stop, -stop)
        finally:
            bot.kill()
    assert "Traceback" not in bot.output


def test_the_operators_page_names_every_top_level_key():
    page = (ROOT / "docs/operators.md").read_text("utf-8")
    assert [key for key in Config.model_fields if not re.search(rf"`\[*{key}\]*`", page)] == []


def test_systemd_accepts_the_unit(tmp_path):
    (analyze,) = require("systemd-analyze")
    text = (ROOT / "docs/mentorbot.service").read_text("utf-8")
    unit = tmp_path / "mentorbot.service"
    unit.write_text(text.replace("/opt/mentorbot/bin/mentorbot", sys.executable))
    done = run([analyze, "verify", unit], capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "mentorbot" not in done.stderr, done.stderr
