import numpy as np
import pytest
from sklearn.metrics import log_loss, r2_score

from bot.datasets import Task
from tests.support.sets import builtin


@pytest.mark.parametrize(
    "typed",
    ["w=2,-1 b=-5", "w=2, -1, b=-5", "b=-5 w=[2 -1]", "w1=2 w2=-1 b=-5", "w0=-5, w1=2, w2=-1"],
)
async def test_weights_are_scored_as_scikit_learn_scores_them(chat, typed):
    data = builtin("flowers", Task.CLASSIFY)
    p = 1 / (1 + np.exp(5 - data.x @ [2, -1]))
    values = (await chat.reply(f"!try flowers {typed}")).values
    assert values["log_loss"] == pytest.approx(log_loss(data.y, p))
    assert values["correct"] == ((p >= 0.5) == data.y).sum()
    assert values["best"]["correct"] == 8


async def test_it_uses_the_speakers_data_and_leaves_their_model_alone(chat):
    await chat.say("!regress 1 2; 2 4.5; 3 5.5; 4 8.5")
    before = await chat.say("!predict 5")
    values = (await chat.reply("!try w=2")).values
    assert values["r2"] == pytest.approx(r2_score([2, 4.5, 5.5, 8.5], [2, 4, 6, 8]))
    assert values["best"]["r2"] > values["r2"]
    assert await chat.say("!predict 5") == before


async def test_several_classes_take_their_weights_in_turn(chat):
    values = (await chat.reply("!try -2 a; 0 b; 2 c w=-1,0,1 b=0,1,0")).values
    assert (values["correct"], values["weights"]) == (3, [[-1], [0], [1]])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("flowers w=1", "2 weights (length and width)"),
        ("flowers w=1,2 b=1,2", "takes 1 number"),
        ("w=1 2 b=3", "commas"),
        ("flowers", "commas"),
        ("flowers w1=1 w3=2", "each weight once"),
        ("flowers w1=one w2=2", "is a number"),
    ],
)
async def test_unclear_weights_are_refused(chat, typed, cause):
    reply = await chat.reply(f"!try {typed}")
    assert reply.refused
    assert cause in reply.text


@pytest.mark.parametrize("command", ["step", "animate"])
async def test_descent_goes_on_from_the_tried_weights(chat, command):
    await chat.say("!train spam")
    tried = await chat.reply("!try w=0.5 b=-1")
    assert "!step w=0.5 b=-1" in tried.text
    onward = await chat.reply(f"!{command} w=0.5 b=-1")
    assert onward.values["cost_before"] == pytest.approx(tried.values["log_loss"])
    assert onward.values["cost"] < onward.values["cost_before"]
