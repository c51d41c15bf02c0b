import numpy as np
import pytest
from contourpy import contour_generator

from bot.core.messages import Attachment
from bot.models import views
from bot.plots import Boundary, Guide, Points, Regions, along


@pytest.fixture
def scenes(monkeypatch):
    """Each scene that a model command draws."""
    drawn, original = [], views.scene
    monkeypatch.setattr(
        views, "scene", lambda *a, **k: drawn.append(original(*a, **k)) or drawn[-1]
    )
    return drawn


def layers(scene, kind):
    return [layer for layer in scene.panels[0].layers if isinstance(layer, kind)]


async def on_zero_line(chat, scene, scores):
    """What `!predict` says of some points along the drawn line."""
    panel, n = scene.panels[0], int(len(scores) ** 0.5)
    lines = contour_generator(along(panel.x, n), along(panel.y, n), scores.reshape(n, n)).lines(0)
    points = "; ".join(f"{x!r} {y!r}" for x, y in np.vstack(lines)[:: min(7, n // 9)].tolist())
    return (await chat.reply(f"!predict {points}")).values["predictions"]


@pytest.mark.parametrize(
    ("data", "within"),
    [
        ("flowers", 1e-9),
        ("1 1 a; 1 2 a; 3 1 b; 3 2 b", 1e-9),
        ("1 1 a; 2 1 a; 1 3 b; 2 3 b", 1e-9),
        ("circles degree=2", 0.01),
        ("moons degree=3 l2=0.1", 0.01),
    ],
)
async def test_the_drawn_boundary_is_where_predict_says_one_half(chat, scenes, data, within):
    await chat.say(f"!train {data}")
    found = await on_zero_line(chat, scenes[0], layers(scenes[0], Regions)[0].scores)
    assert len(found) > 5
    assert all(abs(each["probability"] - 0.5) < within for each in found)


async def test_each_one_vs_all_line_is_its_own_models(chat, scenes):
    classes = (await chat.reply("!train vehicles")).values["classes"]
    for name, line in zip(classes, layers(scenes[0], Boundary), strict=True):
        found = await on_zero_line(chat, scenes[0], line.scores)
        assert [each["scores"][name] for each in found] == pytest.approx([0.5] * len(found))


async def test_the_s_curve_is_cut_at_a_tie_and_rings_the_mistakes(chat, scenes):
    errors = (await chat.reply("!train spam")).values["errors"]
    assert layers(scenes[0], Points)[0].wrong.sum() == errors == 2
    (cut,) = (guide.at for guide in layers(scenes[0], Guide) if guide.axis == "x")
    assert "is a tie" in await chat.say(f"!predict {cut!r}")


@pytest.mark.parametrize("point", ["4.5 1", "(4.5, 1)", "width=1 length=4.5", "4.5,1"])
async def test_the_unknown_flower_is_red(chat, point):
    await chat.say("!train flowers")
    reply = await chat.reply(f"!predict {point}")
    assert (reply.values["winner"], reply.values["point"]) == ("red", [4.5, 1])
    assert sum(reply.values["scores"].values()) == pytest.approx(1)
    assert not reply.values["far"]


async def test_far_points_are_flagged_and_never_flatly_certain(chat):
    await chat.say("!train flowers")
    said = await chat.say("!predict 1000 1")
    assert "far outside" in said
    assert "P(red) = 1 - " in said
    assert "P(blue) = 0," not in said
    assert (await chat.reply("!predict 1e308 1e308")).refused


async def test_text_columns_take_their_words(chat):
    rows = "student,debt,late\nYes,1,no\nNo,2,no\nYes,3,yes\nNo,4,no\nNo,3,yes\nYes,5,no\n"
    await chat.say("!train label=late", attachments=(Attachment("a.csv", rows.encode()),))
    reply = await chat.reply("!predict debt=2 student=Yes")
    assert reply.values["point"] == [1, 2]
    assert "(Yes, 2)" in reply.text


async def test_regression_predicts_a_number(chat):
    await chat.say("!regress 1 3; 2 5; 3 7")
    values = (await chat.reply("!predict 2.5; 4")).values
    assert [each["prediction"] for each in values["predictions"]] == pytest.approx([6, 9])


async def test_a_bare_predict_shows_a_line_that_works(chat):
    await chat.say("!train flowers")
    example = (await chat.say("!predict")).partition("as in ")[2].rstrip(".")
    assert not (await chat.reply(example)).refused


async def test_many_features_get_a_view_that_says_what_it_shows(chat):
    assert "2 of the 4 features" in (await chat.reply("!train iris")).picture.alt


@pytest.mark.parametrize(
    ("rows", "says"),
    [
        ("note,width,length\na,1,4.5\nb,1,2\n", "(4.5, 1) is red"),
        ("4,5;1\n2;1\n", "(4.5, 1) is red"),
        ("4.5,1\n" * 30, "18 more"),
        ("width,size\n1,4.5\n1,2\n", "takes length and width"),
        ("length,width\n4.5,1\nNA,1\n2,1\n", "line 3 has no length"),
    ],
)
async def test_a_file_of_new_points(chat, rows, says):
    await chat.say("!train flowers")
    assert says in await chat.say("!predict", attachments=(Attachment("new.csv", rows.encode()),))


async def test_clusters_and_a_neuron_predict_too(chat):
    await chat.say("!kmeans 0 0; 0 2; 8 0; 8 2 k=2")
    values = (await chat.reply("!predict 5 1")).values
    assert (values["cluster"], values["distances"]) == (2, [5, 3])
    assert "is a tie" in await chat.say("!predict 4 7")
    await chat.say("!neuron seed=1")
    assert (await chat.reply("!predict 4.5 1")).values["scores"]["red"] > 0.999
