import numpy as np
import pytest
import statsmodels.api as sm

from bot.plots.axes import along, share, squeezed
from bot.plots.ticks import ticks

X = np.arange(15) / 2
Y = np.array([0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 1])
NEAR = "; ".join(f"{x} {y}" for x, y in zip(X, Y, strict=True))


@pytest.mark.parametrize(("far", "degree"), [(1e15, 1), (1e6, 3), (1e12, 3)])
async def test_a_far_point_on_its_own_side_leaves_the_fit_as_it_is(chat, far, degree):
    wanted = sm.Logit(Y, np.vander(X, degree + 1, increasing=True)).fit(disp=0).params
    found = (await chat.reply(f"!train {NEAR}; {far} 1 degree={degree}")).values
    assert [found["bias"], *found["weights"]] == pytest.approx(wanted, rel=1e-6)
    assert not found["separated"]


@pytest.mark.parametrize(
    "line",
    [f"!train {NEAR}; 1e6 0 degree=3", f"!regress {NEAR}; 1e6 0 degree=5"],
)
async def test_a_point_that_drowns_the_others_is_named(chat, line):
    reply = await chat.reply(line)
    assert reply.refused
    assert "x = 1000000 is so far" in reply.text


async def test_the_drawn_cut_is_the_models_beside_a_far_point(chat):
    reply = await chat.reply(f"!train {NEAR}; 1e15 1")
    cut = -reply.values["bias"] / reply.values["weights"][0]
    assert f"cut at {cut:.4g}" in reply.picture.text


@pytest.mark.parametrize("far", [[40], [-1e6], [-90, 12, 500]])
def test_a_squeezed_axis_holds_all_and_gives_the_near_points_room(far):
    axis = squeezed("x", X, np.array(far, float))
    places = share(axis, np.sort([*X, *far]))
    assert 0 < places[0] < places[-1] < 1
    assert (np.diff(places) > 0).all()
    assert np.ptp(share(axis, X)) > 0.55
    assert share(axis, along(axis, 21)) == pytest.approx(np.linspace(0, 1, 21))
    assert pytest.approx(max(far, key=abs)) in [at for at, _ in ticks(axis, 5)]


def test_an_axis_is_not_squeezed_for_a_point_that_fits():
    assert squeezed("x", X, np.array([15.0])).bulk is None
