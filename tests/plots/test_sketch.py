import numpy as np
import pytest

from bot.plots import Axis, Bars, Curve, Matrix, Panel, Points, Regions, Scene, grid
from bot.plots.sketch import sketch
from bot.plots.text_panel import SHADES
from tests.plots.gallery import gallery

GALLERY = gallery()
UNIT = Axis("x", 0, 1)


def cells(scene):
    return np.array([list(row[1:-1]) for row in sketch(scene).splitlines()[:6]])


@pytest.mark.parametrize("scene", GALLERY.values(), ids=GALLERY)
def test_it_fits_irc(scene):
    lines = sketch(scene).splitlines()
    assert 1 <= len(lines) <= 8
    assert all(
        len(line.encode()) < 400 and "  " not in line and line == line.strip() for line in lines
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_shaded_cell_is_that_class_all_over(seed):
    rng = np.random.default_rng(seed)
    k = 2 + seed % 3
    weights = rng.normal(size=(2, k))
    panel = Panel(UNIT, UNIT, [Regions((grid(UNIT, UNIT) - 0.5) @ weights)])
    shown = cells(Scene("", [panel], classes="abcd"[:k]))
    at = rng.random((2000, 2))
    signs = shown[((1 - at[:, 1]) * 6).astype(int), (at[:, 0] * 32).astype(int)]
    shaded = np.isin(signs, list(SHADES))
    winners = np.array(list(SHADES))[((at - 0.5) @ weights).argmax(axis=1)]
    assert shaded.mean() > 0.5
    assert (signs == winners)[shaded].all()


def test_points_lie_in_their_cells_and_mistakes_are_small_letters():
    points = Points(
        [0, 0.99, 0.5, 0.26, 0.26], [0, 1, 0.6, 0.1, 0.1], [0, 1, 1, 0, 1], [0, 0, 1, 0, 0]
    )
    scene = Scene("", [Panel(UNIT, Axis("width", 0, 1), [points])], classes=("blue", "red"))
    shown = cells(scene)
    assert [shown[5, 0], shown[0, 31], shown[2, 16], shown[5, 8]] == ["B", "R", "r", "#"]
    ranges, key = sketch(scene).splitlines()[6:]
    assert ranges == "→ x 0 to 1, ↑ width 0 to 1"
    assert key.startswith("B blue, R red")
    assert "small letter = wrong" in key


@pytest.mark.parametrize("times", [1, 500])
def test_a_cell_of_two_classes_shows_their_mix(times):
    x = np.repeat([0, 0, 0, 0.5, 0.5, 0.99, 0.99, 0.99], times)
    classes = np.repeat([0, 0, 1, 0, 1, 0, 1, 1], times)
    layers = [Curve([0, 1], [0.1, 0.1]), Points(x, 0 * x, classes)]
    scene = Scene("", [Panel(UNIT, UNIT, layers)], classes=("died", "survived"))
    assert cells(scene)[5, [0, 16, 31]].tolist() == ["◔", "#", "◕"]
    assert "◔ mixed but mostly D, # mixed classes, ◕ mixed but mostly S" in sketch(scene)


def test_curves_are_told_apart_by_digits():
    curves = [Curve([0, 1], [0.95, 0.95], "high"), Curve([0, 1], [0.05, 0.05], "low")]
    scene = Scene("", [Panel(UNIT, UNIT, curves)])
    assert "1" in cells(scene)[0]
    assert "2" in cells(scene)[5]
    assert sketch(scene).endswith("1 high, 2 low")


def test_a_matrix_reads_actual_then_predicted():
    scene = Scene("", [Matrix(np.array([[6, 1], [2, 7]]))], classes=("ham", "spam"))
    assert sketch(scene).splitlines()[1] == "actual spam: 2 called ham, 7 called spam"


def test_of_many_bars_the_longest_are_kept():
    lines = sketch(
        Scene("", [Bars(list("abcdefghij"), [1, -20, 3, 4, 5, 6, 7, 8, 9, 10])])
    ).splitlines()
    assert lines[0] == "│" + "▒" * 12 + " b: -20"
    assert lines[-1] == "and 3 smaller"
