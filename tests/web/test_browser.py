"""The pages in Chromium."""

import re

import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.support.chat import CLASS
from tests.support.irc import PATIENCE, bot_process, free_ports, ngircd, until
from tests.support.stalling import stalling
from tests.support.web import chromium, link_in, served

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=PATIENCE * 1000)

MARKUP = "<img src=x onerror=alert(1)><i>x</i>&amp;"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser):
    """Opens a link in a browser profile of its own. No script may fail or break the policy."""
    pages, faults = [], []

    async def visit(link, **options):
        page = await browser.new_page(**options)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said))
        pages.append(page)
        await page.goto(link)
        return page

    yield visit
    for page in pages:
        await page.close()
    assert faults == []


async def spot(page, across, down):
    await expect(page.locator("#tools label").first).to_be_visible()
    box = await page.locator("#plot-area").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def point(page, number):
    return page.locator(f".point[data-id='{number}']")


async def test_two_browsers_and_an_irc_client_share_one_board(tmp_path, visit):
    (port,) = free_ports(1)
    config = f'[web]\nlisten = "127.0.0.1:{port}"\npublic_url = "http://127.0.0.1:{port}"'
    async with ngircd(tmp_path) as server:
        teacher = await server.client("teacher", "#class")
        async with bot_process(tmp_path / "home", server, config=config) as bot:
            await teacher.meet()
            links = []
            for nick in ("ana", "bo"):
                client = await server.client(nick, "#class")
                client.say("!board")
                links.append(link_in((await client.expect(rf" {nick} :.*/board/.*"))[0]))
            ana, bo = await visit(links[0]), await visit(links[1], **PHONE)
            record = await visit(link_in(await teacher.ask("!log")))

            await ana.mouse.click(*await spot(ana, 0.2, 0.8))
            await expect(point(bo, 1)).to_be_visible()
            await bo.get_by_label("red", exact=True).tap()
            await bo.touchscreen.tap(*await spot(bo, 0.8, 0.2))
            await expect(point(ana, 2)).to_be_visible()
            teacher.say("!add 7 9 red")
            plot = await visit(link_in(await teacher.hear("/p/")))
            await expect(plot.locator("img")).to_be_visible()
            await expect(record.locator("#lines img")).to_have_js_property("complete", True)
            assert await record.locator("#lines img").evaluate("img => img.naturalWidth") > 0
            for page in (ana, bo):
                await expect(page.locator("#verdict")).to_contain_text("3 of 3 right")

            boundary = await bo.locator(".boundary").get_attribute("d")
            await point(ana, 1).hover()
            await expect(ana.locator("#scores .winner")).to_contain_text("blue")
            await ana.mouse.down()
            await ana.mouse.move(*await spot(ana, 0.5, 0.5), steps=5)
            await expect(bo.locator(".boundary")).not_to_have_attribute("d", boundary)
            await ana.mouse.up()
            await expect(point(bo, 1)).to_have_accessible_name("#1 (5, 5) blue")
            await point(bo, 2).tap()
            await expect(bo.locator("#scores .winner")).to_contain_text("red")
            await bo.get_by_role("button", name="Remove").tap()
            await expect(ana.locator(".point")).to_have_count(2)
            assert "2 points" in await teacher.ask("!points")

            await teacher.ask("!board lock")
            await expect(ana.locator("#degree")).to_be_disabled()
            await bot.restart()
            await teacher.meet()
            await teacher.ask("!board unlock")
            await expect(ana.locator("#degree")).to_be_enabled()
            await expect(record.locator("#lines")).to_contain_text("The board is unlocked")
            await ana.locator("#degree").fill("2")
            await expect(bo.locator("#degree-value")).to_have_text("2")
            assert "/board/" not in "".join(teacher.lines)
            assert "Traceback" not in bot.output


async def test_the_whiteboard_by_keyboard(tmp_path, visit):
    async with served(tmp_path) as site:
        page = await visit(await site.link("!board"))
        await expect(page.locator("#invitation")).to_be_visible()
        await page.locator("#plot-area").focus()
        for key in ("Enter", "2", "Shift+ArrowRight", "Shift+ArrowUp", "Enter"):
            await page.keyboard.press(key)
        await expect(point(page, 2)).to_have_accessible_name("#2 (6, 6) red")
        for key in ("Tab", "Shift+ArrowLeft", "ArrowDown"):
            await page.keyboard.press(key)
        await expect(point(page, 1)).to_have_accessible_name("#1 (4, 4.8) blue")
        await page.keyboard.press("Delete")
        await expect(page.locator(".point")).to_have_count(1)
        await expect(page.locator("#plot-area")).to_be_focused()


async def test_a_finger_drags_its_own_point_and_not_anothers(tmp_path, visit):
    async with served(tmp_path) as site:
        await site.say("!add 2 2 blue")
        await site.say("!add 8 8 red", "bo")
        page = await visit(await site.link("!board"), **PHONE)
        screen = await page.context.new_cdp_session(page)

        async def drag(*places):
            for n, place in enumerate(places):
                touch = dict(zip("xy", await spot(page, *place), strict=True))
                event = {"type": "touchMove" if n else "touchStart", "touchPoints": [touch]}
                await screen.send("Input.dispatchTouchEvent", event)
            await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        await drag((0.8, 0.2), (0.7, 0.2), (0.6, 0.2))
        await drag((0.2, 0.8), (0.3, 0.6), (0.4, 0.4))
        await expect(point(page, 1)).to_have_accessible_name("#1 (4, 6) blue")
        assert "#1 (4, 6) blue; #2 (8, 8) red" in await site.say("!points")
        await page.get_by_role("button", name="Undo").tap()
        await expect(point(page, 1)).to_have_accessible_name("#1 (2, 2) blue")
        await expect(page.locator(".point")).to_have_count(2)


async def test_with_three_features_a_tap_asks_for_the_third(tmp_path, visit):
    async with served(tmp_path) as site:
        await site.say("!add 1 2 3 a; 4 5 6 b")
        page = await visit(await site.link("!board"))
        await page.mouse.click(*await spot(page, 0.8, 0.3))
        await expect(page.get_by_label("x3")).to_be_focused()
        await page.get_by_label("x3").fill("9")
        await page.keyboard.press("Enter")
        await expect(point(page, 3)).to_have_accessible_name(re.compile(r", 9\) a"))


async def test_the_transcript_is_live(tmp_path, visit):
    async with served(tmp_path) as site:
        for n in range(40):
            await site.say(f"line {n}", ref=str(n))
        page = await visit(await site.link("!log"), **PHONE)
        await expect(page.locator("#status")).to_have_text("Live")
        await site.say("just now")
        await expect(page.get_by_text("just now")).to_be_in_viewport()
        site.env.transcript.deleted(CLASS, "39")
        await expect(page.locator("#lines")).not_to_contain_text("line 39")
        await site.say("and again")
        await expect(page.get_by_text("and again")).to_have_count(1)

        await page.locator("#L3 .time").click()
        await site.say("while reading")
        await expect(page.locator("#latest")).to_be_visible()
        await expect((await visit(page.url)).locator(":target")).to_contain_text("line 2")

        await site.say("!log renew", "teacher")
        await expect(page.locator("#status")).to_contain_text("This link has ended")


async def test_the_transcript_keeps_its_lines_and_follows_after_a_restart(tmp_path, visit):
    (port,) = free_ports(1)
    async with served(tmp_path, port=port) as site:
        for n in range(40):
            await site.say(f"early {n}")
        page = await visit(await site.link("!log"), **PHONE)
        await page.locator("#L20 .time").click()
        for n in range(230):
            await site.say(f"later {n}.")
        await expect(page.get_by_text("later 229.")).to_have_count(1)
    async with served(tmp_path, port=port) as site:
        await site.say("after the restart")
        await expect(page.get_by_text("after the restart")).to_have_count(1)
        await expect(page.get_by_text("later 229.")).to_have_count(1)
        await expect(page.locator("#L20")).to_be_in_viewport()
        await site.say("and on")
        await page.locator("#latest").click()
        await site.say("and on again")
        await expect(page.get_by_text("and on again")).to_be_in_viewport()


def stored(site):
    return [str(point) for point in site.env.boards.get(CLASS).points]


async def test_taps_in_a_stall_show_as_waiting_and_arrive_once(tmp_path, visit):
    (port,) = free_ports(1)
    async with stalling(port) as proxy, served(tmp_path, port=port, public_url=proxy.url) as site:
        pages = [await visit(await site.link(each), **PHONE) for each in ("!log", "!board")]
        log, page = pages
        for each in pages:
            await expect(each.locator("#status")).to_have_text("Live")
        proxy.stall(to_bot=True, to_page=True)
        for across in (0.2, 0.2, 0.2, 0.5, 0.8):
            await page.touchscreen.tap(*await spot(page, across, 0.5))
        await expect(page.locator(".pending")).to_have_count(3)
        await expect(page.locator("#waiting")).to_have_text("3 changes are waiting")
        await site.say("in the stall")
        for each in pages:
            await expect(each.locator("#status")).to_have_text("Reconnecting…")
        assert stored(site) == []

        proxy.let_new_ones_through()
        await expect(page.locator(".point")).to_have_count(3)
        await expect(page.locator(".pending")).to_have_count(0)
        await expect(log.get_by_text("in the stall")).to_have_count(1)
        await proxy.deliver_late()
        await page.touchscreen.tap(*await spot(page, 0.5, 0.2))
        await expect(point(page, 4)).to_be_visible()
        assert stored(site) == ["(2, 5) blue", "(5, 5) blue", "(8, 5) blue", "(5, 8) blue"]


async def test_a_tap_whose_answer_was_lost_outlasts_a_restart_and_a_reload(tmp_path, visit):
    (port,) = free_ports(1)
    async with stalling(port) as proxy:
        async with served(tmp_path, port=port, public_url=proxy.url) as site:
            page = await visit(await site.link("!board"), **PHONE)
            await expect(page.locator("#status")).to_have_text("Live")
            proxy.stall(to_bot=False, to_page=True)
            for across in (0.2, 0.8):
                await page.touchscreen.tap(*await spot(page, across, 0.5))
            await until(lambda: stored(site))
        async with served(tmp_path, port=port, public_url=proxy.url) as site:
            proxy.let_new_ones_through()
            proxy.drop_stalled()
            await page.reload()
            await expect(point(page, 2)).to_be_visible()
            await expect(page.locator(".pending")).to_have_count(0)
            assert stored(site) == ["(2, 5) blue", "(8, 5) blue"]


async def test_points_on_one_spot_show_each_class_and_its_count(tmp_path, visit):
    async with served(tmp_path) as site:
        await site.say("!add 1 1 blue; 1 1 red; 1 1 red; 1 1 red; 4 4 blue")
        page = await visit(await site.link("!board"))
        await point(page, 1).click()
        await expect(page.locator("#scores")).to_contain_text("#1 (1, 1) blue")
        await point(page, 4).click()
        await expect(page.locator("#scores")).to_contain_text("#4 (1, 1) red")
        await expect(point(page, 4)).to_have_attribute("data-count", "3")


async def test_markup_stays_text(tmp_path, visit):
    async with served(tmp_path) as site:
        site.env.transcript.open(CLASS, MARKUP)
        await site.say(f"before {MARKUP}", MARKUP)
        log = await visit(await site.link("!log"), **PHONE)
        board = await visit(await site.link("!board", MARKUP), **PHONE)
        await site.say(f"after {MARKUP} {'wide' * 99}", MARKUP)
        await site.say('!add 1 1 "<i>a</i>"; 5 5 "<img src>"', MARKUP)
        await expect(log.locator("#lines")).to_contain_text(f"after {MARKUP}")
        await expect(board.locator("#working")).to_contain_text("P(<img src>)")
        await point(board, 1).tap()
        await expect(board.locator("#scores .winner")).to_contain_text("<i>a</i>")
        search = await visit(log.url, **PHONE)
        await search.get_by_role("searchbox").fill(MARKUP)
        await search.keyboard.press("Enter")
        await expect(search.locator(".hit").last).to_contain_text(f"before {MARKUP}")
        for page in (log, board, search):
            await expect(page.locator(".brand")).to_have_text(MARKUP)
            await expect(page.locator("i, img:not([src^='plots/'])")).to_have_count(0)
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360


TRY_EVERYTHING = """async ({log, board, plot}) => {
  const loads = (node) => new Promise((done) => {
    node.onload = node.onopen = () => done(true);
    node.onerror = () => done(false);
  });
  const add = (tag, src) =>
    document.body.appendChild(Object.assign(document.createElement(tag), {src}));
  await loads(add("iframe", log));
  return {
    page: await fetch(log).then(() => true, () => false),
    plot: await loads(add("img", plot)),
    board: await loads(new WebSocket(board.replace("http", "ws") + "live")),
    lines: await loads(new WebSocket(log.replace("http", "ws") + "live")),
  };
}"""


async def test_another_site_in_the_same_browser_gets_nothing(tmp_path, browser):
    referrers = []

    async def blank(request):
        referrers.append(request.headers.get("Referer"))
        return web.Response(text="<body>", content_type="text/html")

    other = web.Application()
    other.add_routes([web.get("/", blank)])
    async with served(tmp_path) as site, TestServer(other) as elsewhere:
        await site.say("!train flowers")
        links = {"plot": site.sent[-1].picture_url}
        links |= {"log": await site.link("!log"), "board": await site.link("!board")}
        page = await browser.new_page()
        await page.goto(links["log"])
        address = str(elsewhere.make_url("/"))
        await page.evaluate("address => { location = address }", address)
        await page.wait_for_url(address)
        assert referrers == [None]
        got = await page.evaluate(TRY_EVERYTHING, links)
        assert got == {"page": False, "plot": False, "board": False, "lines": False}
        assert "flowers" not in await page.frames[1].content()
        await page.close()
