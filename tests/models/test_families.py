"""What every family must do. They are found, so a new one is tested without being listed."""

import json

import numpy as np
import pytest

from bot.core.options import options_of
from bot.datasets import Task
from bot.datasets.columns import Choice
from bot.errors import UserError
from bot.models import families
from bot.models.family import TakesSteps, TakesWeights
from bot.models.fitting import fit_model
from bot.models.model import Settings
from bot.plots import Axis
from bot.text import plain
from bot.whiteboard.board_fit import Viewport, draw_model
from tests.support.chat import CLASS, chatting

FAMILIES = families.load()
CASES = [(name, task) for name, family in FAMILIES.items() for task in sorted(family.tasks)]
ROWS = [(1, 1, 5), (2, 3, 1), (3, 2, 4), (2, 2, 2), (4, 4, 1), (5, 3, 3), (6, 5, 2), (3, 5, 6)]
LABELS = {Task.CLASSIFY: "aabababb", Task.REGRESS: "13527648", Task.CLUSTER: [""] * 8}
COMMANDS = {Task.CLASSIFY: "train", Task.REGRESS: "regress", Task.CLUSTER: "step"}


def points(task, features=2):
    rows = zip(ROWS, LABELS[task], strict=True)
    return "; ".join(" ".join([*map(str, row[:features]), label]) for row, label in rows)


def fitting(name, task, features=2):
    return f"!{COMMANDS[task]} {points(task, features)} model={name}"


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize(("name", "task"), CASES)
async def test_every_command_gives_a_result_or_says_why_not(chat, name, task, features):
    family, point = FAMILIES[name], " ".join("2" * features)
    steps, weights = isinstance(family, TakesSteps), isinstance(family, TakesWeights)
    labelled = task is not Task.CLUSTER
    works = {
        fitting(name, task, features): True,
        f"!predict {point}": True,
        "!explain": True,
        "!plot": True,
        "!notebook": True,
        "!compare": True,
        "!eval": labelled,
        "!eval test=0.3": labelled,
        "!step": steps,
        "!animate" + " steps=2" * weights: steps,
        "!surface steps=2": weights,
        f"!try w={point.replace(' ', ',')}": weights,
    }
    for line, expected in works.items():
        reply = await chat.reply(line)
        assert reply.refused != expected, (line, reply.text)
        if expected:
            assert (reply.picture or reply.file) and json.dumps(dict(reply.values)), line
        else:
            assert family.called.lower() in plain(reply.text).lower() or "Clusters" in reply.text


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("command", ["train", "regress", "eval"])
async def test_it_is_fitted_for_its_own_tasks_only(chat, name, command):
    task = Task.REGRESS if command == "regress" else Task.CLASSIFY
    reply = await chat.reply(f"!{command} {points(task)} model={name}")
    assert reply.refused == (task not in FAMILIES[name].tasks)
    assert not reply.refused or "here I need a model that" in reply.text


@pytest.mark.parametrize(("name", "task"), CASES)
async def test_it_survives_a_restart_and_its_notebook_agrees(tmp_path, name, task):
    async with chatting(tmp_path) as chat:
        await chat.reply(fitting(name, task))
        before = (await chat.reply("!explain 2.5 3")).values
    async with chatting(tmp_path) as chat:
        assert (await chat.reply("!explain 2.5 3")).values == before
        cells = json.loads((await chat.reply("!notebook")).file.data)["cells"]
    names = {}
    for cell in cells[1::2]:
        exec(cell["source"], names)
    assert names["results"]
    for _, here, bots in names["results"]:
        np.testing.assert_allclose(here, bots, rtol=1e-6)


@pytest.mark.parametrize("features", [1, 2])
@pytest.mark.parametrize("name", [name for name, task in CASES if task is Task.CLASSIFY])
async def test_a_classifier_follows_the_board_and_can_be_drawn_on_it(chat, name, features):
    await chat.say(f"!add {points(Task.CLASSIFY, features)}")
    reply = await chat.reply(f"!train model={name}")
    assert ("yours alone" in reply.text) == (name not in ("logistic", "softmax"))
    await chat.say(f"!add {'7 ' * features}b", by="bo")
    values, board = (await chat.reply("!plot")).values, chat.env.boards.get(CLASS)
    model = fit_model(board.dataset(Choice()), Settings.of(name))
    drawn = draw_model(model, board, Viewport(Axis("", 0, 8), Axis("", 0, 8), features))
    assert (values["model"], values["points"]) == (model.family.name, 9)
    assert len(drawn.wrong) == values["errors"]
    assert all(path["d"] for path in drawn.paths)


@pytest.mark.parametrize(("name", "task"), CASES)
async def test_each_of_its_options_can_be_compared(chat, name, task):
    for option, declared in options_of(FAMILIES[name].Options).items():
        values = ",".join(declared.suggest(None)) if declared.suggest else "2,3"
        reply = await chat.reply(f"!compare {points(task)} model={name} {option}={values}")
        assert "not random" in reply.text or len(reply.values["fits"]) == values.count(",") + 1


async def test_families_are_compared_side_by_side(chat):
    names = ["logistic", "softmax"]
    fits = (await chat.reply(f"!compare iris model={','.join(names)}")).values["fits"]
    for name, fit in zip(names, fits, strict=True):
        assert fit["log_loss"] == (await chat.reply(f"!train iris model={name}")).values["log_loss"]


async def test_an_unknown_family_is_an_error(chat):
    reply = await chat.reply("!train flowers model=oracle")
    assert reply.refused and "logistic" in reply.text
    with pytest.raises(UserError, match="model=oracle"):
        Settings.of("oracle")
