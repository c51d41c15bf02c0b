"""Sopel and Limnoria, each with `!sigmoid`, a 200-byte `!train` and channel logging, and no more.

Their `!train` only sends its answer: it fits and draws nothing. Each logs with its project's own
plugin.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.irc import Process

NOBODY = 65534

ANSWERS = """
import math

def sigmoid_answer(z):
    return f"σ({z}) = 1/(1 + e^-{z}) = {1 / (1 + math.exp(-float(z))):.4g}"

def train_answer(points):
    return f"accuracy 100% on {points}".ljust(200, ".")[:200]
"""

SOPEL_PLUGIN = """
from sopel import plugin

@plugin.command("sigmoid")
def sigmoid(bot, trigger):
    bot.reply(sigmoid_answer(trigger.group(2)))

@plugin.command("train")
def train(bot, trigger):
    bot.reply(train_answer(trigger.group(2)))
"""

LIMNORIA_PLUGIN = """
from supybot import callbacks
from supybot.commands import wrap

class Maths(callbacks.Plugin):
    @wrap(["text"])
    def sigmoid(self, irc, msg, args, z):
        "<z>"
        irc.reply(sigmoid_answer(z))

    @wrap(["text"])
    def train(self, irc, msg, args, points):
        "<points>"
        irc.reply(train_answer(points))

Class = Maths
"""


def sopel(folder: Path, port: int) -> Process:
    settings = {
        "nick": "sopel",
        "owner": "nobody",
        "host": "127.0.0.1",
        "port": port,
        "use_ssl": False,
        "prefix": "!",
        "channels": '"#sopel"',
        "enable": "maths,chanlogs",
        "homedir": folder,
    }
    rows = [f"{key} = {value}" for key, value in settings.items()]
    _write(folder / "sopel.cfg", "\n".join(["[core]", *rows]))
    _write(folder / "plugins/maths.py", ANSWERS + SOPEL_PLUGIN)
    return _peer(folder, "sopel.cli.run", "start", "-c", folder / "sopel.cfg")


def limnoria(folder: Path, port: int) -> Process:
    settings = {
        "nick": "limnoria",
        "networks": "lab",
        "networks.lab.servers": f"127.0.0.1:{port}",
        "networks.lab.ssl": False,
        "networks.lab.channels": "#limnoria",
        "reply.whenAddressedBy.chars": "!",
        "abuse.flood.command": False,  # it would ignore a class behind one host
        "directories.plugins": folder / "plugins",
        "log.level": "WARNING",
        "log.stdout.level": "WARNING",
        "plugins": "Owner Maths ChannelLogger Misc",
        "plugins.alwaysLoadImportant": False,
        "plugins.Owner": True,
        "plugins.Maths": True,
        "plugins.ChannelLogger": True,
        "plugins.Misc": False,  # it goes to the network
    }
    _write(folder / "bot.conf", "".join(f"supybot.{k}: {v}\n" for k, v in settings.items()))
    _write(folder / "plugins/Maths/__init__.py", ANSWERS + LIMNORIA_PLUGIN)
    return _peer(folder, "supybot.scripts.limnoria", folder / "bot.conf")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def _peer(folder: Path, module: str, *arguments: object) -> Process:
    """Neither runs as root. Root runs them as `nobody`, on a Python that `nobody` may use."""
    python, options = sys.executable, {}
    if os.geteuid() == 0:
        options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        shutil.chown(folder, NOBODY, NOBODY)
        if subprocess.run(["test", "-x", python], check=False, **options).returncode:
            python = "/usr/bin/python3"
    env = {"HOME": str(folder), "PYTHONPATH": sysconfig.get_path("purelib"), "PYTHONUTF8": "1"}
    command = [python, "-c", f"from {module} import main; main()", *arguments]
    return Process(command, folder / "out", cwd=folder, env=env, **options)
