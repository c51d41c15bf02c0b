"""What the bot says of a descent must be true of it."""

import pytest

from bot.text import number


async def test_the_lowest_cost_is_in_the_runs_own_measure(chat):
    settled = await chat.reply("!train spam l2=2 lr=0.1 steps=20000")
    assert settled.values["outcome"] == "converged"
    said = await chat.say("!train spam l2=2 steps=10")
    assert "log loss plus the penalty" in said
    assert f"lowest possible is {number(settled.values['cost'])}" in said


async def test_separation_is_blamed_only_once_the_points_are_right(chat):
    assert "separate" not in await chat.say("!train flowers steps=3")
    assert "separate" in await chat.say("!train flowers steps=20000")


async def test_a_neuron_that_cannot_move_stalls(chat):
    await chat.say("!neuron seed=1")
    fits = (await chat.reply("!compare lr=0.2,50")).values["fits"]
    assert [fit["outcome"] for fit in fits] == ["unfinished", "stalled"]


async def test_a_neuron_on_xor_is_not_told_to_try_again(chat):
    assert "one straight boundary" in await chat.say("!neuron xor seed=1")


async def test_slopes_that_cancel_are_zero(chat):
    reply = await chat.reply("!step iris model=softmax")
    assert "b 0 → 0," in reply.text
    assert reply.values["bias"] == [0, 0, 0]


async def test_a_slices_weights_are_not_passed_off_as_the_models(chat):
    short = (await chat.reply("!surface flowers")).short
    assert short.count("b = ") == short.count("slice's") == 1


@pytest.mark.parametrize("line", ["!step", "!kmeans k=2", "!eval degree=2"])
async def test_borrowed_points_never_become_yours(chat, line):
    await chat.say("!train 1 1 a; 2 1 a; 3 2 b; 4 2 b")
    await chat.say(line, by="bo")
    assert "their points" in await chat.say("!plot", by="bo")


async def test_neurons_in_one_comparison_share_the_limit(chat):
    await chat.say("!neuron steps=10")
    reply = await chat.reply("!compare seed=1,2,3,4,5,6 steps=1000000")
    assert reply.refused
    assert "6 times over" in reply.text


async def test_one_vs_all_lines_are_in_the_text_form(chat):
    assert "against the rest" in (await chat.reply("!train vehicles")).picture.text
    softmax = await chat.reply("!train vehicles multi=softmax")
    assert "against the rest" not in softmax.picture.text


async def test_a_rise_that_does_not_show_is_not_remarked_on(chat):
    trained = await chat.reply("!neuron seed=3")
    assert "squared error 0 to" in trained.picture.text
    assert "hurt others" not in await chat.say("!step w=0,0 b=9")
