"""Sentences that change the last command."""

import asyncio

import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

from tests.conversation.talk import tell

GD = "!train spam solver=gd lr=0.1 steps=200"
CHANGES = [
    ("!train circles", "again with degree 2", "!train circles degree=2"),
    (GD, "double the steps", "!train spam solver=gd lr=0.1 steps=400"),
    (GD, "100 more steps", "!train spam solver=gd lr=0.1 steps=300"),
    (GD, "half the learning rate", "ten times smaller", "!train spam solver=gd steps=200 lr=0.005"),
    (GD, "divide the learning rate by 10", "!train spam solver=gd steps=200 lr=0.01"),
    (GD, "use 0.01 for the learning rate", "!train spam solver=gd steps=200 lr=0.01"),
    (GD, "same on moons", "!train moons solver=gd lr=0.1 steps=200"),
    (GD, "try a tree instead", "!train spam model=tree"),
    (GD, "what happens with a bigger learning rate?", "!compare steps=200 lr=0.1,0.3,0.9"),
    ("!train spam", "that is too stiff, make the boundary curvier", "!train spam degree=2"),
    ("!train spam degree=4", "knock the degree down to 2", "!train spam degree=2"),
    ("!train flowers", "!predict 4 1", "double the width", "!predict 4 2"),
    ("!train spam l2=1", "turn regularisation off", "!train spam l2=0"),
    ("!train spam l2=1", "without the penalty", "!train spam l2=0"),
    ("!train spam degree=2", "one degree higher", "!train spam degree=3"),
    ("!kmeans blobs k=3", "another seed", "with 4 clusters", "!kmeans seed=1 k=4"),
    ("!train spam", "!eval test=0.3", "lower the threshold", "!eval test=0.3 threshold=0.4"),
    ("!train flowers", "!predict 4 1", "and for 5 and 2?", "!predict 5 2"),
    ("!train flowers", "!predict 4 1", "what if the width is 2?", "!predict 4 2"),
    ("!train spam l2=1", "no more regularisation", "!train spam l2=0"),
    ("!train spam degree=2", "higher, say 4", "!train spam degree=4"),
    ("!eval spam test=0.3", "use half for testing", "!eval spam test=50%"),
    ("!regress houses", "drop rooms", "!regress houses features=size"),
    ("!regress 1 1; 2 2; 3 3", "add 4 9 and refit", "!regress 1 1; 2 2; 3 3; 4 9"),
    ("!train spam degree=2", "make it three", "undo that", "!train spam degree=2"),
    ("!try spam w=1 b=-3", "double the weight", "!try spam w=2 b=-3"),
    (GD, "!step", "10 more", "!step steps=10"),
    ("!sigmoid 2", "and if it's negative?", "!sigmoid -2"),
    ("!loss 0.9 1", "and if the true class is 0?", "!loss 0.9 0"),
]


@pytest.mark.parametrize("dialogue", CHANGES, ids=lambda each: each[-2])
async def test_what_is_not_changed_is_kept(chat, dialogue):
    *lines, command = dialogue
    for line in lines:
        reply = await asyncio.wait_for(tell(chat, line), 60)
    assert reply.startswith(f"{command}: ")


async def test_a_changed_fit_is_the_one_that_was_asked_for(chat):
    await chat.say("!train iris l2=0.5")
    await tell(chat, "now with softmax")
    reply = await tell(chat, "double the penalty")
    x, y = load_iris(return_X_y=True)
    right = (LogisticRegression(C=1, max_iter=5000).fit(x, y).predict(x) == y).sum()
    assert f"l2=1: {right} of 150 right" in reply


async def test_a_relative_change_starts_from_the_rate_that_the_bot_chose(chat):
    rate = (await chat.reply("!train spam solver=gd steps=50")).values["lr"]
    assert f"lr={rate * 2:g}: " in await tell(chat, "double the learning rate")


async def test_typed_points_are_kept_though_the_board_has_others(chat):
    await chat.say("!add 1 1 a; 5 5 b", "ben")
    await chat.say("!train 1 x; 2 x; 3 y")
    assert "3 of 3 right" in await tell(chat, "again with degree 2")


async def test_a_deed_is_not_repeated_unasked(chat):
    await chat.say("!add 1 1 a; 2 2 b")
    assert (await tell(chat, "again")).startswith("Shall I run !add")


async def test_questions_about_a_run_change_nothing(chat):
    for line in (
        "is the threshold 0.5?",
        "logistic regression",
        "why use a bigger learning rate",
        "go over softmax again",
        "give me the intuition for gradient descent",
    ):
        await chat.say(GD)
        assert not (await tell(chat, line)).startswith(("!train", "!eval", "!compare")), line
