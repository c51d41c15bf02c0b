import asyncio
import os
import signal
import socket
import subprocess
import zipfile
from contextlib import suppress

import psutil
import pytest

from bot import config
from tests.support.irc import bot_process, free_ports, ngircd, until
from tests.support.shell import COMMAND, ENV, mentorbot


def test_say_exits_1_on_a_refusal_and_still_answers_the_rest(tmp_path):
    done = mentorbot(tmp_path, "say", "!sigmoid x", "!sigmoid -1")
    assert done.returncode == 1
    assert "0.2689" in done.stdout


def test_the_console_reads_a_path_and_keeps_its_board(tmp_path):
    (tmp_path / "my data.csv").write_text("hours,passed\n1,no\n2,yes\n3,no\n4,yes\n5,yes\n")
    done = mentorbot(tmp_path, typed='!train "my data.csv"\n!train gone.csv\nadd 7 8 teal\n')
    assert "P(yes)" in done.stdout
    assert "Cannot read gone.csv" in done.stdout
    unquoted = mentorbot(tmp_path, typed="!train my data.csv l2=1\nmy data.csv\n").stdout
    assert "P(yes)" in unquoted
    assert "my data.csv: 5 rows" in unquoted
    assert "teal" in mentorbot(tmp_path, typed="!points\n").stdout


async def test_ctrl_c_drops_a_half_typed_line_and_leaves_on_an_empty_one(tmp_path):
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.set_blocking(keyboard, False)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    env = os.environ | ENV | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    console = subprocess.Popen([*COMMAND, "--home", tmp_path], cwd=tmp_path, env=env, **streams)

    async def press(keys, then):
        screen = bytearray()

        def shown():
            with suppress(BlockingIOError):
                screen.extend(os.read(keyboard, 65536))
            return then in screen

        os.write(keyboard, keys)
        await until(shown)

    try:
        await press(b"", b"you>")
        await press(b"!logit\x03!sigmoid 0.3\r", b"0.5744")
        await press(b"\x03", b"")
        await until(lambda: console.poll() == 0)
    finally:
        console.kill()
        console.wait()
        os.close(keyboard)
        os.close(terminal)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('prefix = "!"\ntimzone = "UTC"', 'unknown key "timzone". Did you mean "timezone"?'),
        ('[[irc]]\nurl = "irc://h"\nchanels = []', 'Did you mean "channels"?'),
        ('[irc]\nurl = "irc://h"', "double brackets"),
        ('timezone = "Mars/Olympus"', "timezone"),
        ("prefix = !", "not valid TOML"),
        ('prefix = "!"', "no network to serve"),
    ],
)
def test_a_bad_config_is_one_sentence(tmp_path, text, cause):
    (tmp_path / "config.toml").write_text(text)
    done = mentorbot(tmp_path, "run")
    assert done.returncode == 1
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_init_asks_again_and_keeps_secrets_apart(tmp_path):
    password = "it's a $ecret #1 \\n"
    answers = ["slack", "Both", "irc.example.net", "ml, #lab", "9bad", "", "", "", password, ""]
    answers += [
        "token",
        "https://discord.com/channels/1/123456789012345678",
        "",
        "tokyo",
        "Asia/Tokyo",
        "",
    ]
    assert mentorbot(tmp_path, "init", typed="\n".join([*answers, ""])).returncode == 0
    read = config.load(tmp_path / "config.toml")
    assert (read.irc[0].url, read.irc[0].channels) == ("ircs://irc.example.net", ("#ml", "#lab"))
    assert read.discord.channels == (123456789012345678,)
    assert str(read.timezone) == "Asia/Tokyo"
    assert read.web.public_url is None
    assert read.secret(read.irc[0].secret_name("SASL")) == password
    assert "ecret #1" not in (tmp_path / "config.toml").read_text()
    assert (tmp_path / ".env").stat().st_mode & 0o777 == 0o600
    before = (tmp_path / "config.toml").read_text()
    assert mentorbot(tmp_path, "init", typed="n\n").returncode == 1
    assert (tmp_path / "config.toml").read_text() == before


async def test_doctor_names_each_problem_and_passes_once_they_are_mended(tmp_path):
    async def doctor(web_port, irc_url, more=""):
        text = f'[[irc]]\nurl = "{irc_url}/#class"\n[web]\nlisten = "127.0.0.1:{web_port}"\n{more}'
        (tmp_path / "config.toml").write_text(text)
        return await asyncio.to_thread(mentorbot, tmp_path, "doctor")

    web_port, closed = free_ports(2)
    with socket.create_server(("127.0.0.1", web_port)):
        done = await doctor(web_port, f"irc://127.0.0.1:{closed}")
    assert (done.returncode, done.stdout.count("PROBLEM")) == (1, 2), done.stdout
    async with ngircd(tmp_path / "server") as server:
        done = await doctor(web_port, server.url, f'public_url = "http://127.0.0.1:{closed}"')
        assert "does not lead to this bot" in done.stdout
        done = await doctor(web_port, server.url, f'public_url = "http://127.0.0.1:{web_port}"')
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT", "SIGKILL"])
async def test_a_running_bot_is_alone_can_be_backed_up_and_leaves_no_worker(tmp_path, stop):
    home, stop = tmp_path / "home", signal.Signals[stop]
    async with ngircd(tmp_path) as server, bot_process(home, server) as bot:
        ana = await server.client("ana", "#class")
        await ana.meet()
        await ana.ask("!add 1 2 teal; 5 6 pink")
        assert "Another mentorbot" in mentorbot(home, "run").stderr
        if stop == signal.SIGTERM:
            assert "All is well" in (await asyncio.to_thread(mentorbot, home, "doctor")).stdout
        assert mentorbot(home, "backup", tmp_path / "saved.zip").returncode == 0
        children = psutil.Process(bot.process.pid).children(recursive=True)
        bot.process.send_signal(stop)
        assert await bot.exited() == (-stop if stop == signal.SIGKILL else 0)
        assert "Traceback" not in bot.output
        assert children
        await until(lambda: not any(map(_alive, children)))
        zipfile.ZipFile(tmp_path / "saved.zip").extractall(tmp_path / "restored")
        async with bot_process(tmp_path / "restored", server) as restored:
            await ana.expect("QUIT")
            await ana.meet()
            assert "teal" in await ana.ask("!points")
            assert "!add 1 2 teal" in restored.log()


def _alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("text", ["workers = 0", 'timezon = "UTC"'])
def test_the_homes_config_is_read_whatever_it_sets(tmp_path, text):
    (home := tmp_path / "home").mkdir()
    (home / "config.toml").write_text(text)
    done = mentorbot(tmp_path, "say", "--home", str(home), "!sigmoid 0")
    assert done.returncode == 1
    assert text.split()[0] in done.stderr


@pytest.mark.parametrize(
    "line",
    ["--home {} lessons new a", "lessons new a --home {}", "--home x lessons new a --home {}"],
)
def test_the_last_home_that_is_given_counts_and_beats_the_environments(tmp_path, line):
    assert mentorbot(tmp_path, *line.format("chosen").split()).returncode == 0
    assert list(tmp_path.rglob("a.md")) == [tmp_path / "chosen/lessons/a.md"]
