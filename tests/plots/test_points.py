"""No class hides another. These tests look at the pixels of the finished PNG."""

import io

import numpy as np
import pytest
from PIL import Image

from bot.plots import Axis, Panel, Points, Scene, render, styles
from bot.plots.styles import rgb

UNIT = Axis("", 0, 1)
BELOW_KEY = 100


def inks(x, y, classes, names="ab"):
    """For each class, the (row, column) of every pixel in its colour."""
    scene = Scene("", [Panel(UNIT, UNIT, [Points(x, y, classes)])], classes=tuple(names))
    image = np.asarray(Image.open(io.BytesIO(render(scene).data)).convert("RGB"))[BELOW_KEY:]
    near = (np.abs(image - np.array(rgb(it.colour))).max(axis=2) < 30 for it in styles(names))
    return [np.argwhere(each) for each in near]


@pytest.mark.parametrize("spread", [0, 0.002])
@pytest.mark.parametrize("counts", [(1, 1), (3, 1), (10, 30), (400, 100), (3000, 9000), (5, 3, 2)])
def test_points_that_coincide_show_their_shares(counts, spread):
    rng = np.random.default_rng(0)
    classes = rng.permutation(np.repeat(range(len(counts)), counts))
    x, y = 0.5 + rng.uniform(-spread, spread, (2, len(classes)))
    areas = np.array([len(each) for each in inks(x, y, classes, "abc"[: len(counts)])])
    assert areas / areas.sum() == pytest.approx(np.divide(counts, sum(counts)), abs=0.07)


@pytest.mark.parametrize("rare", [0, 1])
def test_one_point_shows_among_a_thousand(rare):
    classes = np.where(np.arange(1001) == 500, rare, 1 - rare)
    assert len(inks(np.full(1001, 0.5), np.full(1001, 0.5), classes)[rare]) >= 10


@pytest.mark.parametrize("seed", range(6))
def test_near_neighbours_both_show_wherever_they_lie(seed):
    rng = np.random.default_rng(seed)
    x, y = (rng.uniform(0.1, 0.9, 2) + rng.uniform(-0.012, 0.012, (2, 2))).T
    assert min(map(len, inks(x, y, [0, 1]))) > 60


@pytest.mark.parametrize("size", [400, 1500, 10_000])
def test_a_crowd_favours_no_class(size):
    rng = np.random.default_rng(size)
    x, y = rng.uniform(0.4, 0.6, (2, size))
    first, second = map(len, inks(x, y, np.arange(size) >= size / 2))
    assert 0.6 < first / second < 1.6  # circles have a little more ink than triangles
