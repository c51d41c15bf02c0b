"""The board has one fit: on the whiteboard, and for every command in the chat."""

import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bot.datasets.tuning import Tuning
from bot.storage import database
from bot.text import spans
from bot.whiteboard.board_fit import draw_fit
from bot.whiteboard.page.view import PENALTIES, BoardView
from bot.whiteboard.store import boards
from tests.support.chat import CLASS

APART = "other options than the board's"


def tuning(site):
    return site.env.boards.get(CLASS).tuning


async def on_page(site, at):
    """A place's features and scores, on a page that has caught up."""
    page = await site.whiteboard("onlooker")
    drawn = draw_fit(board := site.env.boards.get(CLASS), BoardView(board, None).viewport)
    working = [list(map(list, spans(line))) for line in drawn.working]
    await page.until(lambda: page.fit["working"] == working)
    answer = await page.do("scores", at=at)
    await page.socket.close()
    return " ".join(map(str, answer["x"])), answer["scores"]


async def check_agreement(site, names, at):
    point, scores = await on_page(site, at)
    for name in names:
        reply = await site.reply(f"!predict {point}", name)
        assert [each["name"] for each in scores if each["wins"]] == [reply.values["winner"]]
        assert all(each["score"] in reply.text for each in scores), reply.text
        assert APART not in reply.text


async def test_taps_alone_make_the_board_your_model(site):
    await site.say("!train iris")
    page = await site.whiteboard()
    await page.do("add", at=[2, 2], label="blue")
    assert "iris" in await site.say("!plot")
    await page.do("add", at=[8, 8], label="red")
    await check_agreement(site, ("ana", "bo"), [6, 7])
    for line in ("!plot", "!explain", "!eval", "!notebook", "!step"):
        assert "the board" in await site.say(line), line


async def test_a_board_of_which_nobody_has_a_model_still_answers(site):
    await site.say("!add flowers")
    site.env.db.execute("DELETE FROM models")
    await check_agreement(site, ("bo",), [4.5, 1])
    assert "no !predict" not in await site.say("!explain", "bo")


@pytest.mark.parametrize("kind", ["tree", "neuron"])
async def test_another_kind_of_model_says_that_it_is_not_the_boards_fit(site, kind):
    await site.say("!add flowers")
    await site.say(f"!train model={kind}", "bo")
    for name in ("bo", "cy"):
        assert f"{kind} and not the board's own fit" in await site.say("!predict 3 1", name)
    assert "own fit" not in await site.say("!predict 3 1")


@pytest.mark.parametrize("seed", range(3))
async def test_page_and_chat_agree_after_any_changes(site, seed):
    chance, names = random.Random(seed), ("ana", "bo", "cy")
    await site.say("!add 1 1 a; 2 5 a; 8 2 b; 6 1 b; 5 8 c; 3 3 c; 7 7 a")
    for _ in range(12):
        name, at = chance.choice(names[:2]), [chance.uniform(1, 8) for _ in "xy"]
        page = await site.whiteboard(name)
        action = chance.choice(["add", "degree", "penalty", "!add", "!train"])
        option = chance.choice(["degree=2", "l2=3", "scale=yes", "multi=softmax", "multi=ova"])
        if action.startswith("!"):
            assert not (await site.reply(f"{action} {option}", name)).refused
        else:
            values = {"degree": chance.randint(1, 4), "step": chance.randrange(len(PENALTIES))}
            assert "error" not in await page.do(action, at=at, label=chance.choice("abc"), **values)
        await page.socket.close()
        await check_agreement(site, names, at)


async def test_typed_options_reach_the_page_and_every_command(site):
    await site.say("!add vehicles", "bo")
    await site.say("!train flowers", "cy")
    page = await site.whiteboard()
    trained = await site.reply("!train multi=softmax degree=2 l2=1")
    assert "settings are now" in trained.text and "settings are now" in trained.short
    await page.until(lambda: "Softmax" in str(page.fit["working"]) and page.board["degree"] == 2)
    assert not any(path["kind"] == "versus" for path in page.fit["paths"])
    assert (await site.reply("!plot", "bo")).values["weights"] == trained.values["weights"]
    assert b"softmax" in (await site.reply("!notebook", "bo")).file.data
    for line in ("!eval board", "!step board"):
        await site.say("!train flowers", "cy")
        await site.say(line, "cy")
        assert (await site.reply("!plot", "cy")).values["weights"] == trained.values["weights"]


@pytest.mark.parametrize(
    ("before", "line"),
    [
        ("!board lock", "!train degree=3"),
        ("!points", "[off] !train degree=3"),
        ("!points", "!eval degree=3"),
    ],
)
async def test_a_fit_of_ones_own_says_so_and_ends_when_a_slider_moves(site, before, line):
    await site.say("!add moons", "teacher")
    await site.say(before, "teacher")
    assert not (await site.reply(line)).refused
    await site.say("!add 0 0 " + site.env.boards.get(CLASS).points[0].label, "teacher")
    plot = await site.reply("!plot")
    assert (tuning(site), plot.values["degree"], APART in plot.text) == (Tuning(), 3, True)
    page = await site.whiteboard("teacher")
    await page.do("degree", degree=2)
    plot = await site.reply("!plot")
    assert (plot.values["degree"], APART in plot.text) == (2, False)


@pytest.mark.parametrize("line", ["!train degree=5", "!step w=7.77,1 b=1", "!train model=tree"])
async def test_an_off_record_model_of_the_board_is_its_owners_alone(site, line):
    await site.say("!add flowers", "bo")
    usual = [await site.say(f"{each} 3 1", "cy") for each in ("!predict", "!explain")]
    before = site.log()
    await site.say(f"[off] {line}")
    for each in ("!plot", "!step"):
        await site.say(each)
    assert "<mentor>" not in site.log().removeprefix(before)
    assert [await site.say(f"{each} 3 1", "di") for each in ("!predict", "!explain")] == [
        said.replace(" as it is now", "") for said in usual
    ]
    assert "Step 1 " in await site.say("!step", "di")
    await site.say("!train degree=2")
    assert tuning(site).degree == 2 and "settings are now" in site.log()


@pytest.mark.parametrize("by_tap", [False, True])
async def test_adding_a_point_leaves_an_off_record_fit_behind(site, by_tap):
    await site.say("!add flowers", "bo")
    await site.say("[off] !train degree=5")
    await (site.place((2, 2), "blue") if by_tap else site.say("!add 2 2 blue"))
    for name in ("ana", "cy"):
        assert (await site.reply("!plot", name)).values["degree"] == 1
        assert f"{name}: The model of the board" in site.log()


async def test_what_the_page_cannot_show_leaves_the_boards_settings_alone(site):
    await site.say("!add iris")
    assert (await site.reply("!train degree=10")).refused
    assert (await site.reply("[off] !add degree=2")).refused
    assert "yours alone" in await site.say("!train degree=2 solver=gd steps=5")
    assert APART in await site.say("!plot")
    assert tuning(site) == Tuning()
    await site.say("!train")
    assert APART not in await site.say("!plot")


async def test_the_penalty_slider_smooths_a_ring_at_degree_10(site):
    angles = np.linspace(0, 6, 12)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    x, y = np.vstack([5 + circle, 5 + 3.5 * circle]).round(1), [0] * 12 + [1] * 12
    await site.say("!add " + "; ".join(f"{a} {b} c{n}" for (a, b), n in zip(x, y, strict=True)))
    page, losses = await site.whiteboard(), []
    await page.do("degree", degree=10)
    for step, l2 in list(enumerate(PENALTIES))[1:]:
        await page.do("penalty", step=step)
        oracle = LogisticRegression(C=1 / float(l2), solver="newton-cholesky", tol=1e-10)
        terms = PolynomialFeatures(10, include_bias=False)
        expected = make_pipeline(terms, StandardScaler(), oracle).fit(x, y).predict_proba([[6, 7]])
        predicted = await site.reply("!predict 6 7", "bo")
        assert predicted.values["probability"] == pytest.approx(expected[0, 1], abs=1e-5)
        losses.append((await site.reply("!plot")).values["log_loss"])
    assert losses == sorted(losses) and losses[-1] > 0.5
    await site.say("!add l2=1000")
    assert tuning(site) == Tuning(10, 1000, scale=False)
    await page.until(lambda: "almost nothing" in str(page.fit["working"]))


@pytest.mark.parametrize("line", ["!train circles degree=3", "!regress houses degree=3"])
async def test_scale_is_an_option_for_other_data_too(site, line):
    raw, scaled = [(await site.reply(f"{line} l2=5 scale={word}")).values for word in ("no", "yes")]
    assert scaled["scale"] and raw["weights"] != scaled["weights"]


def test_a_board_of_format_1_keeps_its_settings(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old, old:
        for script in sorted(database.MIGRATIONS[0].glob("*.sql")):
            old.executescript(script.read_text("utf-8"))
        old.execute("PRAGMA user_version = 1")
        old.execute("INSERT INTO boards VALUES (?, 1, 10, 1000)", (CLASS.key,))
    with closing(database.connect(tmp_path / "old.db")) as db:
        board = boards.load(db, CLASS)
    assert (board.locked, board.tuning) == (True, Tuning(10, 1000, scale=False, softmax=False))
