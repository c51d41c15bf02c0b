import math

import pytest
from scipy import special


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("!sigmoid 0.3", "σ(0.3) = 1/(1 + e^-0.3) = 0.5744, above 0.5, so class 1."),
        ("!sigmoid -2", "1/(1 + e^2) = 0.1192, below 0.5"),
        ("!sigmoid(0.3)", "0.5744"),
        ("!sigmoid z = 0.3", "0.5744"),
        (
            "!sigmoid 0,3",
            "σ(0.3) = 1/(1 + e^-0.3) = 0.5744, above 0.5, so class 1. I read the comma",
        ),
        ("!sigmoid 0, 3", "σ(0) = 0.5, σ(3) = 0.9526."),
        ("!sigmoid 2*0.5-1", "σ(2*0.5-1) = σ(0) = 1/(1 + e^0) = 0.5, exactly on the boundary"),
        ("!sigmoid 0.1+0.2-0.3", "exactly on the boundary"),
        ("!sigmoid 1e-9", "a hair above"),
        ("!sigmoid 10", "= 0.999955,"),
        ("!sigmoid 1000", "= 1 - 5.1e-435,"),
        ("!sigmoid -1000", "= 5.076e-435,"),
        ("!sigmoid -1e308", "10^-4.343e307"),
        ("!logit 80%", "= 1.386"),
        ("!logit 1", "= ∞"),
        ("!logit 80", "write 80%"),
        ("!loss 0.9, 0", "-ln(1 - 0.9) = 2.303"),
        ("!loss y=1 p=0.2", "-ln(0.2) = 1.609"),
        ("!loss 1e-20 0", "= 1e-20"),
        ("!loss 0 1", "= ∞"),
        ("!loss 1 0.9", "0 or 1, not 0.9"),
        ("!loss 0.9", "a probability and then the class"),
    ],
)
async def test_says(chat, typed, shown):
    assert shown in await chat.say(typed)


@pytest.mark.parametrize("z", [-700, -30.5, -1e-3, 0.3, 12])
async def test_values_agree_with_scipy(chat, z):
    p = (await chat.reply(f"!sigmoid {z}")).values["sigmoid"]
    assert p == pytest.approx(special.expit(z), rel=1e-12, abs=0)
    assert (await chat.reply(f"!logit {p!r}")).values["logit"] == pytest.approx(z)
    assert (await chat.reply(f"!loss {p!r} 1")).values["loss"] == pytest.approx(-math.log(p))


@pytest.mark.parametrize(
    ("typed", "owner"),
    [
        ("!train flowers test=0.3", "!eval"),
        ("!train flowers test_size=0.3", "!eval"),
        ("!train flowers k=3", "!kmeans"),
        ("!neuron degree=2", "!train"),
        ("!regress houses multi=softmax", "!train"),
        ("!kmeans blobs lr=1", "!train"),
    ],
)
async def test_an_option_of_another_command_is_named_as_such(chat, typed, owner):
    said = await chat.say(typed)
    assert said.startswith(f"{typed.split()[0]} has no ")
    assert owner in said


async def test_a_feature_may_share_its_name_with_an_option(chat):
    await chat.say("!train k,b,passed\n1,2,no\n2,1,no\n5,6,yes\n6,5,yes")
    assert "P(yes)" in await chat.say("!predict k=6 b=6")
