"""The docs' examples, run."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer.main
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

from bot.cli.root import app
from bot.config import Config
from bot.core import registry
from docs import make

ROOT = Path(__file__).parents[1]
PAGES = {page: page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def found(pattern):
    matches = ((page, m) for page, text in PAGES.items() for m in re.findall(pattern, text, re.M))
    return [pytest.param(match, id=page.name) for page, match in matches]


def blocks(language):
    return found(rf"^ *```{language}\n([\s\S]*?)^ *```")


@pytest.mark.parametrize("exchange", blocks("chat"))
async def test_an_exchange_is_real(chat, exchange):
    for speaker, text in re.findall(r"<(\w+)> (.*)", exchange):
        if speaker != "mentor":
            addressed = text.partition("mentor: ")[2] or None
            said = f"{speaker}: {await chat.say(text, by=speaker, addressed=addressed)}"
            continue
        shown = ".*".join(re.escape(piece.strip()) for piece in text.split("…"))
        assert re.fullmatch(shown, said, re.S), said


@pytest.mark.parametrize("text", blocks("toml"))
def test_a_config_loads(text):
    assert Config.model_validate(tomllib.loads(text)).model_fields_set


def test_the_shipped_config_loads_with_its_comments_taken_off():
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", (ROOT / "config.toml").read_text("utf-8"))
    assert Config.model_validate(tomllib.loads(text)).irc[0].channels == ("#class",)


@pytest.mark.parametrize("line", found(r"(?:^|`)mentorbot ((?:[a-z]+\b|--)[^`\n]*)(?:`|$)"))
def test_a_shell_command_and_its_options_exist(line):
    command, known = typer.main.get_command(app), {"--help"}
    for word in shlex.split(line.replace("\\|", "|").split(" #")[0]):
        known |= {name for parameter in command.params for name in parameter.opts}
        if word.strip("[").startswith("--"):
            assert word.strip("[]").split("=")[0] in known
        elif hasattr(command, "commands") and word.islower() and word.isalpha():
            command = command.get_command(None, word)
            assert command, word


NEW_COMMAND, NEW_FAMILY = (block.values[0] for block in blocks("python"))


def test_a_new_family_needs_only_its_module(tmp_path):
    shutil.copytree(ROOT / "bot", tmp_path / "bot")
    (tmp_path / "bot/models/families/knn.py").write_text(NEW_FAMILY, "utf-8")
    say = [sys.executable, "-m", "bot", "say", "--json", "!train iris model=knn k=3", "!explain"]
    printed = subprocess.check_output([*say, "--home", tmp_path], cwd=tmp_path)
    trained, explained = map(json.loads, printed.splitlines())
    x, y = load_iris(return_X_y=True)
    assert trained["values"]["accuracy"] == KNeighborsClassifier(3).fit(x, y).score(x, y)
    assert "nearest points are setosa" in explained["text"]


async def test_a_new_command_needs_only_its_declaration(chat):
    names = {}
    exec(NEW_COMMAND, names)
    (new,) = (value for value in names.values() if isinstance(value, registry.Command))
    chat.env.runner.install([new])
    assert new.examples[0].shows in await chat.say(new.examples[0].line)
    assert new.summary in await chat.say(f"!help {new.name}")


def test_every_chat_command_that_is_named_exists():
    named = {name for text in PAGES.values() for name in re.findall(r"`!([a-z]+)", text)}
    assert named == registry.load().keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', PAGES[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_command_reference_is_current():
    assert PAGES[ROOT / "docs/commands.md"] == make.reference(), "run: python -m docs.make"
