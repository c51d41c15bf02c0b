import math
import re

import numpy as np
import pytest

from bot.text import plain

YEARS = "; ".join(f"{2000 + n} {n * n % 7 + n / 3}" for n in range(12))


def calculate(written):
    return eval(written.replace("×", "*"), {"__builtins__": {}})


@pytest.mark.parametrize(
    ("training", "point"),
    [
        ("!train flowers", "4.5 1"),
        ("!train spam", "3.16"),
        ("!train circles degree=2", "-0.3 0.7"),
        ("!train iris", "6 3 4.8 1.7"),
        ("!train iris multi=softmax", "6 3 4.8 1.7"),
        ("!neuron steps=2000", "2 1"),
        (f"!regress {YEARS} degree=3", "2005.5"),
    ],
)
async def test_a_calculator_agrees_with_the_working_and_with_predict(chat, training, point):
    await chat.say(training)
    predicted = (await chat.reply(f"!predict {point}")).values
    reply = await chat.reply("!explain")
    assert reply.values["point"] == predicted["point"]
    z = predicted.get("z", predicted.get("prediction"))
    totals = np.sum(reply.values["contributions"], axis=-1) + reply.values["bias"]
    assert totals == pytest.approx(z, rel=1e-5, abs=1e-9)
    sums = re.search(r" = ([^=]*×[^=]*) = ([^=]*) = (-?[\d.]*\d(e-?\d+)?)", plain(reply.text))
    for written in sums.groups()[:3]:
        assert calculate(written) == pytest.approx(np.max(z), rel=3e-3)


async def test_many_terms_are_summed_up(chat):
    await chat.say("!train moons degree=5")
    reply = await chat.reply("!explain 0.5 0.25")
    assert "14 more terms" in reply.text
    assert len(reply.values["contributions"]) == 20


async def test_k_means_is_explained_by_distance(chat):
    await chat.say("!kmeans 0 0; 0 2; 10 0; 10 2 k=2")
    reply = await chat.reply("!explain 3 5")
    assert "√((3 - 0)² + (5 - 1)²) = 5" in reply.text
    assert reply.values["distances"] == pytest.approx([5, math.hypot(7, 4)])


async def test_without_a_prediction_it_says_which_point_it_took(chat):
    assert (await chat.reply("!explain")).refused
    await chat.say("!train 1 blue; 2 blue; 5 red")
    assert "first point. x = 1 is blue" in await chat.say("!explain")
    assert "one point at a time" in await chat.say("!explain (1) (2)")
