import json
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from sklearn.cluster import KMeans

from bot.core.messages import Attachment
from bot.datasets import Task
from bot.text import plain
from tests.support.chat import chatting
from tests.support.sets import builtin

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

LINE = "1 2.1; 2 3.9; 3 6.2; 4 7.8; 5 10.1"
FAR = "1990 no; 1994 no; 1999 yes; 2001 no; 2005 yes; 2010 yes"


async def values(chat, line, **fields):
    reply = await chat.reply(line, **fields)
    assert not reply.refused, reply.text
    json.dumps(reply.values, allow_nan=False)
    return reply.values


async def test_the_neuron_calls_the_unknown_flower_red_and_a_seed_repeats_it(chat):
    first = await values(chat, "!neuron")
    again = await values(chat, f"!neuron seed={first['seed']}")
    assert first["unknown_class"] == "red"
    assert first["errors"] <= 1  # the last few steps may jolt the line over the closest flower
    assert first["probability"] > 0.999
    assert first == again
    assert "red" in await chat.say("!predict 4.5 1")


async def test_steps_retrace_the_neurons_own_run(chat):
    trained = await values(chat, "!neuron steps=12 seed=3")
    await chat.say("!step")
    await chat.say("!step steps=10")
    last = await values(chat, "!step")
    assert last["step"] == 12
    assert last["weights"] == pytest.approx(trained["weights"])
    assert last["dcost_dh"] == pytest.approx(2 * (last["h"] - last["y"]))
    assert last["dh_dz"] == pytest.approx(last["h"] * (1 - last["h"]))
    assert last["point_cost"] < last["point_cost_before"]


@pytest.mark.parametrize("start", ["!neuron seed=1", "!train spam", f"!regress {LINE}"])
async def test_the_factors_multiply_to_the_slope_of_the_points_cost(chat, start):
    await chat.say(start)
    await chat.say("!step")
    step = await values(chat, "!step")
    before = np.array([step["bias_before"], *step["weights_before"]])
    inputs, y = np.array([1, *step["point"]]), step["y"]

    def cost(weights):
        h = 1 / (1 + np.exp(-weights @ inputs))
        return {
            "neuron": (h - y) ** 2,
            "logistic": -np.log(h if y else 1 - h),
            "linear": (weights @ inputs - y) ** 2 / 2,
        }[step["model"]]

    slopes = [(cost(before + d) - cost(before - d)) / 2e-6 for d in 1e-6 * np.eye(len(before))]
    assert step["dcost_dh"] * step.get("dh_dz", 1) * inputs == pytest.approx(slopes, rel=1e-5)
    assert step["point_slopes"] == pytest.approx(slopes, rel=1e-5)
    after = before - step["lr"] * np.array(step["gradient"])
    assert [step["bias"], *step["weights"]] == pytest.approx(after)


@pytest.mark.parametrize(
    "options", ["spam solver=gd l2=2", "spam solver=sgd l2=2", "iris solver=gd multi=softmax"]
)
async def test_steps_and_the_film_agree_with_train(chat, options):
    trained = await values(chat, f"!train {options} lr=0.01 steps=5")
    for line in ("!step steps=5", "!animate"):
        shown = await values(chat, line)
        assert np.array(shown["weights"]) == pytest.approx(np.array(trained["weights"]))


async def test_each_person_keeps_their_own_place_across_a_restart(tmp_path):
    async with chatting(tmp_path) as chat:
        await chat.say("!step spam")
        second = await values(chat, "!step spam")
        assert (await values(chat, "!step flowers", by="bo"))["step"] == 1
    async with chatting(tmp_path) as chat:
        third = await values(chat, "!step")
        assert (third["step"], third["weights_before"]) == (3, second["weights"])
        assert (await values(chat, "!step reset"))["weights_before"] == [0]


async def test_a_rate_that_is_too_large_is_a_lesson(chat):
    assert "overshot" in await chat.say(f"!step {LINE} model=linear lr=1")
    assert (await values(chat, "!step steps=1000"))["diverged"]
    film = await values(chat, "!animate lr=1")
    assert film["outcome"] == "diverged"
    assert (await values(chat, f"!animate lr={film['safe_lr']}"))["outcome"] == "converged"


async def test_kmeans_and_its_steps_reach_the_centres_of_scikit_learn(chat):
    oracle = KMeans(3, n_init=10, random_state=0).fit(builtin("blobs", Task.CLUSTER).x)
    found = await values(chat, "!kmeans blobs")
    assert found["elbow"] == 3
    assert found["centres"] == pytest.approx(np.array(sorted(oracle.cluster_centers_.tolist())))
    film = await values(chat, "!animate")
    assert film["steps"] > 1
    steps = [await values(chat, "!step") for _ in range(film["steps"])]
    assert [step["done"] for step in steps] == [False] * (len(steps) - 1) + [True]
    assert steps[-1]["centres"] == film["centres"] == pytest.approx(np.array(found["centres"]))


async def test_kmeans_reads_a_file_and_remarks_on_its_scales(chat):
    file = Attachment("a.csv", b"age,pay\n20,1000\n22,1100\n50,9000\n52,9100\n")
    said = await chat.say("!kmeans k=2", attachments=(file,))
    assert "(21, 1050)" in said
    assert "pay varies" in said


async def test_on_spam_only_squared_error_stalls(chat):
    found = await values(chat, "!surface spam")
    assert found["start"] == {"bias": -5, "weights": [-2]}
    assert found["stalled"]
    assert (found["squared_error"]["errors"], found["log_loss"]["errors"]) == (8, 2)
    assert found["log_loss"]["bias"] == pytest.approx(-3.953, abs=0.01)
    assert not (await values(chat, "!surface w=1 b=-3"))["stalled"]


@pytest.mark.parametrize("data", ["flowers", "houses", "iris", FAR])
async def test_a_telling_start_is_found_for_other_data(chat, data):
    found = await values(chat, f"!surface {data}")
    assert found["stalled"]
    assert found["log_loss"]["errors"] < found["squared_error"]["errors"]
    assert found["slice"] == (data != FAR)


async def test_the_bowls_bottom_is_the_least_squares_fit(chat):
    fitted = await values(chat, "!regress houses")
    end = (await values(chat, "!surface"))["squared_error"]
    assert end["weights"] == pytest.approx(fitted["weights"], rel=1e-4)
    assert end["bias"] == pytest.approx(fitted["bias"], abs=0.01)


@pytest.mark.parametrize("data", [FAR, "moons", "moons l2=1"])
async def test_a_film_on_scaled_features_arrives_at_the_fit(chat, data):
    fitted = await values(chat, f"!train {data}")
    reply = await chat.reply("!animate")
    assert reply.values["weights"] == pytest.approx(fitted["weights"], rel=1e-3)
    assert ("centred" if "l2" in data else "scaled") in reply.text
    assert Image.open(BytesIO(reply.picture.data)).n_frames == reply.values["frames"] > 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("!neuron iris", "two classes"),
        ("!kmeans 1 1; 1 1; 2 2 k=3", "different points"),
        ("!neuron lr=1e300", "too large"),
        ("!kmeans 1e-200 0; 2e-200 0; 9e-200 0", "too small"),
        ("!kmeans 3", "k=3"),
        ("!step 10", "steps=10"),
        ("!step flowers w=1", "needs 2 numbers"),
        ("!step blobs k=3 lr=0.1", "no rate"),
        ("!surface blobs model=kmeans", "k-means has no weights"),
        ("!animate flowers model=neuron degree=2", "degree="),
    ],
)
async def test_refusals_name_their_cause(chat, line, cause):
    reply = await chat.reply(line)
    assert reply.refused
    assert cause in plain(reply.text)
