import gc
import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.artist import Artist
from PIL import Image, ImageSequence

from bot.plots import (
    Animation,
    Axis,
    Bars,
    Curve,
    Guide,
    Marks,
    Panel,
    Points,
    Regions,
    Scene,
    Surface,
    figure,
    grid,
    render,
    span,
    styles,
)
from bot.plots.palette import tint
from bot.plots.styles import rgb
from bot.plots.text_fitting import distinct, font
from bot.plots.ticks import ticks
from tests.plots.gallery import clusters, gallery

# The looptime plugin leaves an event loop open after earlier tests, and it may be collected here.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:unclosed (event loop|<socket):ResourceWarning"
)
GALLERY = gallery()
UNIT = Axis("x", 0, 1)


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.data)).convert("RGB")).astype(int)


def painted(image, code, strength=1.0):
    return (np.abs(image - rgb(tint(code, strength))) <= 1).all(axis=2)


@pytest.mark.parametrize("scene", GALLERY.values(), ids=GALLERY)
def test_every_kind_fits_its_page_and_survives_the_palette(scene):
    image = pixels(render(scene))
    drawn = np.asarray(next(figure.draw([scene])))
    assert np.abs(image - drawn).mean() < 0.6
    assert (image < 250).any(axis=2).mean() > 0.03
    for edge in (image[:3], image[-3:], image[:, :3], image[:, -3:]):
        assert (edge == 255).all()


@pytest.mark.parametrize("weights", [(1, 0), (0, 1), (1, -1), (-0.3, 1), (1, 1e-9)])
def test_regions_are_where_the_scores_put_them(weights):
    def scores(at):
        return (at - (0.4, 0.55)) @ weights

    panel = Panel(UNIT, UNIT, [Regions(scores(grid(UNIT, UNIT)))])
    image = pixels(render(Scene("", [panel], classes=("blue", "red"))))
    blue, red = (painted(image, style.colour, 0.17) for style in styles(("blue", "red")))
    rows = np.flatnonzero((blue | red).sum(axis=1) > 50)
    columns = np.flatnonzero((blue | red).sum(axis=0) > 50)
    for area, sign in ((blue, -1), (red, 1)):
        down, across = np.nonzero(area[rows[0] : rows[-1], columns[0] : columns[-1]])
        at = np.column_stack([across / np.ptp(columns), 1 - down / np.ptp(rows)])
        assert len(at) > 10_000
        assert (sign * scores(at) > -0.005).all()


def test_the_palette_keeps_each_region_s_tint():
    names = [f"c{n}" for n in range(8)]
    scores = -((grid(UNIT, UNIT)[:, :1] - np.linspace(0, 1, 8)) ** 2)
    scene = Scene("", [Panel(UNIT, UNIT, [Regions(scores)])], classes=names)
    blank = replace(scene, panels=[Panel(UNIT, UNIT, [])])
    film = Image.open(io.BytesIO(render(Animation([blank, scene, blank])).data))
    film.seek(1)
    for image in (pixels(render(scene)), np.asarray(film.convert("RGB")).astype(int)):
        assert all(painted(image, style.colour, 0.17).sum() > 10_000 for style in styles(names))


def test_a_tie_everywhere_is_nobodys_region():
    scene = Scene("", [Panel(UNIT, UNIT, [Regions(np.zeros(16))])], classes=("blue", "red"))
    picture = render(scene)
    assert painted(pixels(picture), "#0072b2", 0.17).sum() < 50
    assert "░" not in picture.text


@pytest.mark.parametrize(
    "classes", [("blue", "red"), ("Red", "BLUE"), ("🔴", "🔵"), ("x", "red wine", "blue")]
)
def test_red_is_red_and_blue_is_blue(classes):
    found = {
        name.lower(): rgb(style.colour)
        for name, style in zip(classes, styles(classes), strict=True)
    }
    for name, parts in found.items():
        if name != "x":
            assert np.argmax(parts) == (2 if name in ("blue", "🔵") else 0)
    assert len(set(found.values())) == len(classes)


def test_twenty_classes_all_look_different():
    found = styles([str(n) for n in range(20)])
    assert len({style.colour for style in found}) == 20
    assert len({style.marker for style in found[:10]}) == 10
    assert styles(["not red", "red"])[0].colour != styles(["not red", "red"])[1].colour


def test_labels_in_any_script_stay_apart():
    names = [
        "🐶",
        "🐱",
        "🦊",
        "他",
        "她",
        "垃圾",
        "스팸",
        "कुत्ता",
        "👍🏽",
        "👍🏿",
        "\U000f0001",
        "$a$",
        "a",
    ]
    drawn = {render(Scene("", [Bars([name], [1])])).data for name in distinct(names, font(21), 200)}
    assert len(drawn) == len(names)


@pytest.mark.parametrize("name", ["$x^2$", "$\\frac{$", "_a", "a_b", "\\$"])
def test_dollars_and_underscores_stay_text(name):
    def ink(text):
        scene = clusters((text, "b"), 8, title=text, axis=text)
        return (pixels(render(scene))[:85] < 128).all(axis=2).sum()

    # A formula would lose its signs, and a key would drop a label that begins with _.
    assert ink(name) == pytest.approx(ink(" ".join(name)), rel=0.05)
    assert ink(name) > ink(name.strip("$_") if "_b" not in name else "ab")


@settings(max_examples=40)
@given(st.text(max_size=300), st.lists(st.text(max_size=60), min_size=2, max_size=4))
def test_any_text_can_be_drawn(title, names):
    picture = render(clusters(tuple(names), 8, title=title, axis=title))
    assert (pixels(picture)[:, -3:] == 255).all()
    assert len(picture.text.splitlines()) <= 8


@settings(max_examples=60)
@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5), st.booleans())
@example([(0, 1), (0, 1e285)], True)
def test_any_numbers_can_be_drawn(points, log):
    x, y = np.reshape(points, (-1, 2)).T
    odd = np.resize(np.append(x, 1), 16)
    layers = [
        Surface(odd),
        Regions(odd),
        Curve(x, y, dots=True),
        Points(x, y),
        Marks(x, y),
        Guide("x", odd[0]),
    ]
    assert render(Scene("", [Panel(span("x", x), span("y", y, log=log), layers)])).data


@given(st.floats(-1e12, 1e12), st.integers(-12, 12), st.floats(1, 10), st.integers(3, 7))
def test_tick_labels_read_as_their_positions(low, power, size, most):
    axis = span("x", low, low + size * 10.0**power)
    found = ticks(axis, most)
    assert found
    for at, label in found:
        read = float(label.replace("−", "-").replace("k", "e3").replace("M", "e6"))
        assert abs(read - at) <= (axis.high - axis.low) * 0.01


def test_a_gif_shows_each_frame():
    frames = [clusters(("a", "b"), 20, seed, title=f"Step {seed}") for seed in (1, 2, 4, 3)]
    frames[-1] = replace(frames[-1], title="A title that needs a second line " * 3)
    picture = render(Animation(frames, seconds=2))
    gif = Image.open(io.BytesIO(picture.data))
    assert (picture.format, gif.n_frames, gif.info["loop"], gif.info["duration"]) == (
        "gif",
        4,
        0,
        500,
    )
    for shown, drawn in zip(ImageSequence.Iterator(gif), figure.draw(frames), strict=True):
        assert np.abs(np.asarray(shown.convert("RGB")).astype(int) - drawn).mean() < 0.5


def test_a_picture_owes_nothing_to_the_one_before():
    first = render(GALLERY["two"]).data
    render(GALLERY["curve"])
    assert render(GALLERY["two"]).data == first


def test_a_redraw_on_kept_axes_is_the_picture_that_a_first_drawing_makes():
    scene = GALLERY["two"]
    (panel,) = scene.panels
    changes = [
        replace(scene, title="Another title"),
        replace(scene, title="A title that takes two lines " * 3),
        replace(scene, classes=("cat", "dog")),
        replace(scene, panels=[replace(panel, layers=panel.layers[1:])]),
        replace(scene, panels=[replace(panel, x=replace(panel.x, name="another name"))]),
        replace(scene, panels=[replace(panel, y=replace(panel.y, high=99))]),
    ]
    for changed in changes:
        render(GALLERY["bars"])
        first = render(changed).data
        assert render(scene).data != first
        assert render(changed).data == first


def test_a_failed_drawing_leaves_nothing_on_the_next():
    first = render(GALLERY["two"]).data
    (panel,) = GALLERY["two"].panels
    layers = [*panel.layers, Guide("x", 0), Curve([1, 2], [1])]
    with pytest.raises(ValueError, match="dimension"):
        render(replace(GALLERY["two"], panels=[replace(panel, layers=layers)]))
    assert render(GALLERY["two"]).data == first


def test_artists_do_not_pile_up():
    def artists_after(seeds):
        for seed in seeds:
            scene = clusters((f"a{seed}", "b"), 40, title=f"Picture {seed}")
            render(replace(scene, panels=[*scene.panels, *GALLERY["four"].panels[::3]]))
        gc.collect()
        return sum(issubclass(type(each), Artist) for each in gc.get_objects())

    assert artists_after(range(2)) >= artists_after(range(2, 6))


def test_matplotlib_waits_for_the_first_picture_and_pyplot_never_comes():
    script = (
        "import sys, bot.plots.warm; assert 'matplotlib' not in sys.modules;"
        "bot.plots.warm.warm_up(); assert 'matplotlib' in sys.modules;"
        "assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
