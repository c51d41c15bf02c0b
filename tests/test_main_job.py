"""Train, plot and log, from the shell and in a real channel. CI also runs this when installed."""

import os
from pathlib import Path

import pytest
from typer.core import TyperGroup
from typer.main import get_command

from bot.cli.root import app
from tests.support import shell
from tests.support.irc import Process, free_ports, ngircd


def test_from_the_shell(tmp_path):
    lines = ("!sigmoid 0.3", "hello all", "!train flowers", "!predict 4.5 1", "!train iris")
    sigmoid, trained, predicted, iris = shell.say(tmp_path, *lines)
    assert [sigmoid["to"], trained["to"], sigmoid["image"]] == [0, 2, None]
    assert sigmoid["values"]["sigmoid"] == pytest.approx(0.574442516811659, rel=1e-14)
    assert "8 of 8" in trained["text"]
    assert Path(trained["image"]).read_bytes().startswith(b"\x89PNG")
    assert predicted["values"]["winner"] == "red"
    assert not iris["refused"]
    assert list(tmp_path.iterdir()) == []


def subcommands(command, words=()):
    yield words
    for name in command.list_commands(None) if isinstance(command, TyperGroup) else ():
        yield from subcommands(command.get_command(None, name), (*words, name))


@pytest.mark.parametrize("words", list(subcommands(get_command(app))), ids=" ".join)
def test_every_subcommand_has_help(tmp_path, words):
    done = shell.mentorbot(tmp_path, *words, "--help")
    assert done.returncode == 0
    assert done.stdout.startswith(" ".join(["Usage: mentorbot", *words]))
    assert "--home" in done.stdout or "Commands:" in done.stdout


def test_the_course_is_there(tmp_path):
    assert "logistic" in shell.mentorbot(tmp_path, "lessons", "list").stdout
    assert "log-odds" in shell.say(tmp_path, "!ask why sigmoid?")[0]["text"]


async def test_in_a_channel(tmp_path):
    (tmp_path / "config.toml").write_text(f'[web]\nlisten = "127.0.0.1:{free_ports(1)[0]}"')
    async with ngircd(tmp_path / "server") as server:
        ana = await server.client("ana", "#class")
        command = [*shell.COMMAND, "run", "--irc", f"{server.url}/#class"]
        bot = Process(command, tmp_path / "bot.out", cwd=tmp_path, env=os.environ | shell.ENV)
        await bot.start()
        try:
            await ana.meet()
            assert "4 of 4" in await ana.ask("!train 1 1 a; 2 1 a; 5 4 b; 6 5 b")
            assert await bot.stop() == 0
        finally:
            bot.kill()
    (log,) = tmp_path.glob("logs/*/#class/*.log")
    assert "<ana> !train 1 1 a" in log.read_text("utf-8")
    assert len(list(log.parent.glob("plots/*.png"))) == 1
