"""The whiteboard's connection, without a browser."""

import asyncio
import random
import re
from unittest.mock import AsyncMock

import numpy as np
import pytest
from matplotlib.path import Path

from bot.text import plain
from bot.web import sockets
from bot.web.links import HOUR
from bot.whiteboard.page import summary
from tests.support.chat import CLASS
from tests.support.irc import PATIENCE, until
from tests.support.web import Whiteboard, served


async def test_a_tap_is_an_add_and_an_add_shows_on_the_whiteboard(site):
    ana, bo = await site.whiteboard("ana"), await site.whiteboard("bo")
    assert ana.fit["verdict"] == "The board is empty"
    said = len(site.sent)
    assert await ana.do("add", at=[2.00004, 1.23456], label="blue") == {"id": 1}
    assert len(site.sent) == said and "1.2" not in site.log()
    assert "1.2" in await site.say("!points")
    await site.say("!add 6 7 red", "bo")
    for page in (ana, bo):
        await page.shows("2 of 2 right")
        assert page.points == ["#1 (2, 1.2) blue", "#2 (6, 7) red"]
    assert (ana.you["own"], bo.you["own"]) == ([1], [2])


async def test_only_ones_own_points_move_or_go(site):
    ana, bo = await site.whiteboard("ana"), await site.whiteboard("bo")
    await ana.do("add", at=[2, 1], label="blue")
    assert "error" in await bo.do("move", id=1, at=[5, 5])
    assert "error" in await bo.do("remove", id=1)
    await bo.do("clear", all=True)
    assert bo.points == ["#1 (2, 1) blue"]
    await ana.do("move", id=1, at=[3, 4])
    assert ana.points == ["#1 (3, 4) blue"]
    await ana.do("remove", id=1)
    assert ana.points == []
    await ana.do("undo")
    assert ana.points == ["#1 (3, 4) blue"]


async def test_the_lock_holds_and_a_mentors_link_loses_its_powers(site, clock):
    ana, teacher = await site.whiteboard("ana"), await site.whiteboard("teacher")
    await ana.do("add", at=[2, 1], label="blue")
    assert "Only a mentor" in (await ana.do("lock", locked=True))["error"]
    await site.say("!board lock", "teacher")
    await ana.until(lambda: ana.board["locked"])
    changes = {
        "add": {"at": [1, 1], "label": "red"},
        "move": {"id": 1, "at": [1, 1]},
        "remove": {"id": 1},
        "undo": {},
        "clear": {"all": False},
        "degree": {"degree": 2},
        "penalty": {"step": 2},
    }
    for action, fields in changes.items():
        assert "locked" in (await ana.do(action, **fields))["error"]
    assert "error" not in await teacher.do("move", id=1, at=[4, 4])
    clock.time += 3 * HOUR + 1
    assert "Only a mentor" in (await teacher.do("lock", locked=False))["error"]
    assert not teacher.you["mentor"]


@pytest.mark.parametrize(
    ("name", "degree"), [("flowers", 1), ("circles", 2), ("vehicles", 3), ("spam", 1), ("iris", 1)]
)
async def test_regions_and_scores_are_those_of_train_and_predict(site, name, degree):
    page = await site.whiteboard()
    await site.say(f"!add {name}")
    await page.do("degree", degree=degree)
    await page.do("penalty", step=3)
    trained = await site.reply("!train")
    assert (trained.values["degree"], trained.values["l2"]) == (degree, 0.1)

    def working():
        return [text for line in page.fit["working"] for is_code, text in line if is_code]

    await page.until(lambda: working() and all(each in trained.text for each in working()))
    assert len(page.fit["wrong"]) == trained.values["errors"]
    regions = [path["d"] for path in page.fit["paths"] if path["kind"] == "region"]
    x, y = page.board["x"], page.board["y"]
    for across, down in np.random.default_rng(0).uniform(0.02, 0.98, (6, 2)).tolist():
        at = [x["low"] + across * (x["high"] - x["low"]), y["high"] - down * (y["high"] - y["low"])]
        answer = await page.do("scores", at=at)
        predicted = await site.reply(f"!predict {' '.join(map(str, answer['x']))}")
        assert all(each["score"] in predicted.text for each in answer["scores"])
        winners = [each["name"] == predicted.values["winner"] for each in answer["scores"]]
        assert [each["wins"] for each in answer["scores"]] == winners
        assert [covers(region, across, down) for region in regions] == winners


def covers(path, across, down):
    rings = (np.array(ring.split(), float).reshape(-1, 2) for ring in path.split("M")[1:])
    return sum(Path(ring).contains_point((across * 1000, down * 1000)) for ring in rings) % 2 == 1


async def test_the_axes_hold_still_under_taps_and_grow_for_a_far_point(site):
    page = await site.whiteboard()
    axes = page.board["x"], page.board["y"]
    for n, at in enumerate([[0, 10], [10, 0], [5, 5], [-0.06, 10.06], [5.1, 5], [4, 4]]):
        await page.do("add", at=at, label=["blue", "red"][n % 2])
    assert (page.board["x"], page.board["y"]) == axes
    await page.do("type", x=[40, 1], label="red")
    assert page.board["x"]["high"] > 40 and page.board["y"] == axes[1]


async def test_a_tap_that_waited_lands_where_it_was_made_though_the_axes_have_changed(site):
    await site.say("!add 1 1 blue; 1 2 blue; 2 1 red; 2 2 red")
    page = await site.whiteboard()
    await page.do("add", at=[9, 8], label="red")
    assert page.points[-1] == "#5 (9, 8) red"


@pytest.mark.parametrize("seed", range(3))
async def test_each_change_is_made_once_however_often_and_wherever_it_comes(site, seed):
    chance, link = random.Random(seed), await site.link("!board")
    connections = [await Whiteboard.open(site.http, link) for _ in range(3)]
    sent, expected = [], []
    for n in range(1, 16):
        if expected and chance.random() < 0.3:
            sent.append({"action": "undo", "ref": f"p-{n}"})
            expected.pop()
        else:
            sent.append({"action": "type", "ref": f"p-{n}", "x": [n, 1], "label": "red"})
            expected.append(n)
        copies = [sent[-1], sent[-1], chance.choice(sent)]
        chance.shuffle(connections)
        answers = await asyncio.gather(
            *(page.do(**copy) for page, copy in zip(connections, copies, strict=True))
        )
        assert answers[0] == answers[1]
        assert [point.x[0] for point in site.env.boards.get(CLASS).points] == expected


async def test_a_refused_change_stays_refused_when_it_comes_again(site):
    page, tap = await site.whiteboard(), {"ref": "p-1", "at": [1, 1], "label": "red"}
    await site.say("!board lock", "teacher")
    refusal = await page.do("add", **tap)
    await site.say("!board unlock", "teacher")
    assert "locked" in refusal["error"] and await page.do("add", **tap) == refusal
    assert page.points == []


async def test_a_change_is_known_after_a_stop_just_behind_its_commit(tmp_path):
    tap = {"ref": "p-1", "at": [1, 1], "label": "red"}
    async with served(tmp_path) as site:
        await site.place((1, 1), "red", ref="p-1")
    async with served(tmp_path) as site:
        page = await site.whiteboard()
        assert "error" not in await page.do("add", **tap)
        assert page.points == ["#1 (1, 1) red"]
        assert await page.do("add", **tap | {"ref": "q-1"}) == {"id": 2}


async def test_a_change_that_waits_its_turn_does_not_look_like_a_stall(site, monkeypatch):
    page, free = await site.whiteboard(), asyncio.Event()
    await site.say("!add flowers")
    await page.shows("8 of 8")
    run = site.env.workers.run

    async def slowly(*job):
        await free.wait()
        return await run(*job)

    monkeypatch.setattr(site.env.workers, "run", slowly)
    site.send("!points", "bo")
    await page.socket.send_json({"do": "undo"})
    await page.socket.send_str(sockets.PING)
    assert await page.socket.receive_str(timeout=PATIENCE) == sockets.PING
    free.set()
    await page.shows("The board is empty")


async def test_links_lose_a_mentors_powers_with_their_owner_and_get_them_back(site, monkeypatch):
    await site.say("!add 1 1 blue")
    page, report = await site.whiteboard("teacher"), await site.link("!log report", "teacher")
    is_mentor = AsyncMock(return_value=False)
    monkeypatch.setattr(site, "is_mentor", is_mentor)
    for action, fields in [
        ("lock", {"locked": True}),
        ("move", {"id": 1, "at": [2, 2]}),
        ("remove", {"id": 1}),
        ("clear", {"all": True}),
    ]:
        assert "Only a mentor" in (await page.do(action, **fields))["error"]
    assert not page.you["mentor"] and page.points == ["#1 (1, 1) blue"]
    assert [await site.status(report + end) for end in ("", "progress.csv")] == [404, 404]
    assert await page.do("add", at=[3, 3], label="red") == {"id": 2}
    is_mentor.return_value = True
    assert "error" not in await page.do("lock", locked=True)
    assert await site.status(report) == 200


async def test_a_drag_keeps_the_features_that_are_not_shown(site):
    await site.say("!add 1 2 3 a; 4 5 6 b")
    page = await site.whiteboard()
    await page.do("move", id=1, at=[2, 3])
    assert page.points[0] == "#1 (2, 3, 3) a" and "2 of 3 features" in page.board["note"]


@pytest.mark.parametrize(
    "label",
    [
        "not spam",
        "0",
        "-1",
        "🔴",
        "a; 5 5 b",
        'say "hi"',
        ">=50k",
        "<b>x</b>",
        "mine",
        "a degree=3",
        "“q”'",
    ],
)
async def test_any_label_stays_one_label(site, label):
    page = await site.whiteboard()
    await page.do("add", at=[2, 1], label=label)
    await page.do("move", id=1, at=[3, 1])
    assert page.points == [f"#1 (3, 1) {label}"]


async def test_bad_requests_get_an_error_and_change_nothing(site):
    page = await site.whiteboard()
    await page.do("add", at=[2, 1], label="blue")
    before = page.board
    for action, fields in [
        ("lesson stop", {}),
        *((action, {}) for action in ("add", "type", "move", "remove", "clear", "lock", "penalty")),
        ("add", {"at": [float("nan"), 1], "label": "red"}),
        ("add", {"at": [1, 1], "label": " "}),
        ("type", {"x": [1, 2, 3], "label": "red"}),
        ("move", {"id": 99, "at": [1, 1]}),
        ("degree", {"degree": 11}),
        ("penalty", {"step": -1}),
    ]:
        assert (await page.do(action, **fields))["error"]
    assert page.board == before


async def test_a_private_board_is_apart_from_the_channels(site):
    shared, own = await site.whiteboard(), await site.whiteboard(private=True)
    await own.do("add", at=[2, 1], label="blue")
    await shared.do("add", at=[3, 3], label="red")
    assert (own.points, shared.points) == (["#1 (2, 1) blue"], ["#1 (3, 3) red"])


async def test_the_channel_gets_one_summary_for_many_taps(site, monkeypatch):
    pages = [await site.whiteboard(name) for name in ("ana", "bo")]
    gathered, sleep = asyncio.Event(), asyncio.sleep

    async def wait(seconds):
        await (gathered.wait() if seconds == summary.GATHER_SECONDS else sleep(seconds))

    monkeypatch.setattr(asyncio, "sleep", wait)
    said = len(site.sent)
    for n in range(6):
        await pages[n % 2].do("add", at=[n, n], label=["blue", "red"][n % 2])
        await pages[0].do("move", id=1, at=[n, 1])
    gathered.set()
    (sent,) = await until(lambda: site.sent[said:])
    assert re.search("2 people added 6 points and moved 1 point", plain(sent.reply.text))


async def test_a_room_has_a_limit_on_open_pages(site, monkeypatch):
    monkeypatch.setattr(sockets, "MOST_PER_ROOM", 1)
    first = await site.whiteboard()
    assert await site.status(await site.link("!board") + "live") == 503
    assert await first.do("add", at=[1, 1], label="red") == {"id": 1}
