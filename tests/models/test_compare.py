import json

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from bot.datasets import Task
from tests.support.sets import builtin


@pytest.mark.parametrize(
    "lines",
    [["!compare"], ["!compare spam"], ["!train spam", "!compare"], ["!add spam", "!compare"]],
)
async def test_the_outlier_breaks_the_line(chat, lines):
    for line in lines:
        reply = await chat.reply(line)
    found = reply.values
    assert [found["linear_cut_without_outliers"], found["linear_cut"]] == pytest.approx(
        [3.14, 4.03], abs=0.005
    )
    assert (found["linear_errors_without_outliers"], found["linear_errors"]) == (2, 5)
    assert [found["logistic_bias"], *found["logistic_weights"]] == pytest.approx(
        [-3.953, 1.251], abs=0.001
    )
    assert found["broken"]
    assert "line without outliers" in reply.picture.text


async def test_one_added_point_can_break_it(chat):
    await chat.say("!add 1 no; 2 no; 3 no; 4 yes; 5 yes; 6 yes")
    fine = await chat.reply("!compare")
    assert (fine.values["broken"], fine.values["outliers"], fine.values["linear_cut"]) == (
        False,
        0,
        3.5,
    )
    assert "outlier" not in fine.text
    await chat.say("!add 90 yes")
    assert (await chat.reply("!compare")).values["broken"]


@pytest.mark.parametrize("name", ["flowers", "moons", "vehicles", "iris", "penguins"])
async def test_the_line_is_least_squares_on_any_classes(chat, name):
    data = builtin(name, Task.CLASSIFY)
    wanted = np.eye(len(data.classes))[data.labels]
    heights = LinearRegression().fit(data.x, wanted).predict(data.x).round(9)
    winners = heights[:, 1] >= 0.5 if len(data.classes) == 2 else heights.argmax(axis=1)
    found = (await chat.reply(f"!compare {name}")).values
    assert found["linear_errors"] == (winners != data.labels).sum()
    assert found["logistic_errors"] == (await chat.reply(f"!train {name}")).values["errors"]


@pytest.mark.parametrize(
    ("command", "data", "option", "values", "measure"),
    [
        ("train", "circles", "degree", "1,2,6", "log_loss"),
        ("train", "moons degree=3", "l2", "0,1,100", "log_loss"),
        ("train", "spam solver=gd steps=300", "lr", "0.01,0.1", "log_loss"),
        ("train", "iris", "multi", "ova,softmax", "log_loss"),
        ("regress", "1 1.2; 2 3.9; 3 9.4; 4 15.7; 5 25.1; 6 35.2", "degree", "1,2", "r2"),
        ("kmeans", "blobs", "k", "2,3,4", "inertia"),
    ],
)
async def test_each_fit_is_the_one_its_own_command_makes(
    chat, command, data, option, values, measure
):
    reply = await chat.reply(f"!compare {data} {option}={values}")
    for value, found in zip(values.split(","), reply.values["fits"], strict=True):
        alone = await chat.reply(f"!{command} {data} {option}={value}")
        assert found[measure] == pytest.approx(alone.values[measure])
        assert f"{option}={value}" in reply.short


async def test_a_rate_that_diverges_is_shown(chat):
    await chat.say("!regress 1 2; 2 4.5; 3 5.5; 4 8.5")
    reply = await chat.reply("!compare lr=0.0001,0.1,5")
    assert [fit["outcome"] for fit in reply.values["fits"]] == [
        "unfinished",
        "converged",
        "diverged",
    ]
    assert "lr=5: diverged" in reply.short
    json.dumps(reply.values, allow_nan=False)
    assert (await chat.reply("!compare")).values["option"] == "degree"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("degree=1,2 l2=0,1", "one option at a time"),
        ("degree=2", "two or more"),
        ("degree=1,2,3,4,5,6,7", "up to 6"),
        ("degree=1,11", "from 1 to 10"),
        ("blobs k=2,3 degree=2", "k-means has no"),
        ("seed=1,2", "not random"),
        ("iris degree=1,10", "500 terms"),
    ],
)
async def test_what_cannot_be_compared_is_refused(chat, typed, cause):
    reply = await chat.reply(f"!compare {typed}")
    assert reply.refused
    assert cause in reply.text


async def test_the_moral_does_not_contradict_the_losses(chat):
    reply = await chat.reply("!compare houses degree=8 l2=0,1")
    free, penalised = (fit["log_loss"] for fit in reply.values["fits"])
    assert free > penalised
    assert "looser" not in reply.text
    assert "holds so tightly" in reply.text
    assert "looser" in await chat.say("!compare flowers l2=0,1")


async def test_the_text_form_has_only_the_two_fits(chat):
    text = (await chat.reply("!compare spam")).picture.text
    assert text.splitlines()[0].count("│") == 3
    assert "left: Line" in text and "right: Logistic" in text
