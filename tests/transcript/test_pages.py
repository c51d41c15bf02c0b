"""The transcript's pages, without a browser."""

import html
import re

from bot.text import code
from bot.transcript.pages import live
from bot.transcript.pages.room_site import RoomSite
from bot.transcript.store import lines, paging
from bot.transcript.store.lines import Line, LineKind
from bot.web import pages
from tests.support.chat import CLASS
from tests.support.web import begin_class, end_class, teach_until

VOTES = {"ana": "b", "bo": "b", "cy": "b", "di": "b", "eve": "a"}


def numbered(page):
    return [int(n) for n in re.findall(r">line (\d+)<", page)]


def address(page, pattern):
    found = re.search(rf'{pattern}="([^"]*)"', page)
    return found and html.unescape(found[1])


async def test_paging_reaches_every_line_in_order_of_time(site, monkeypatch):
    monkeypatch.setattr(live, "ROOM_LINES", 10)
    for n in [*range(20, 45), *range(20)]:  # as after an outage, and two to each instant
        lines.insert(site.env.db, Line(CLASS, n // 2, LineKind.MESSAGE, f"line {n}", "ana"))
    link = await site.link("!log")
    seen, page = [], await site.text(link)
    while older := address(page, 'rel="prev" href'):
        seen, page = numbered(page) + seen, await site.text(link + older)
    assert numbered(page) + seen == list(range(45))
    seen = set()
    while newer := address(page, 'rel="next" href'):
        assert address(page, "data-live") == ""
        seen, page = seen | set(numbered(page)), await site.text(link + newer)
    assert seen | set(numbered(page)) == set(range(45))
    assert numbered(await site.text(link + "?line=3")) == list(range(17, 27))
    for odd in ("?line=999", "?line=-1", "?before=x", f"?from={'9' * 30}", "search?before=x"):
        assert await site.status(link + odd) == 200


async def test_search_pages_through_its_matches(site):
    for n in range(60):
        await site.say(f"the loss is {n}")
    link = await site.link("!log")
    first = await site.text(link + "search?q=losses")
    second = await site.text(link + address(first, 'rel="next" href'))
    values = re.findall(r"<mark>loss</mark> is (\d+)", first + second)
    assert values == [str(n) for n in range(59, -1, -1)]
    assert "loss is 59" in await site.text(link + address(first, 'class="hit" href'))


async def test_a_page_misses_nothing_between_loading_and_connecting(site, clock):
    link = await site.link("!log")
    live = link + address(await site.text(link), "data-live")
    await site.say("[off] secret")
    await site.say("line 1", ref="1")
    async with site.http.ws_connect(live) as socket:
        first = (await socket.receive_json())["lines"]
        assert numbered(first) == [1] and "secret" not in first
        site.env.transcript.add(Line(CLASS, clock.time - 60, LineKind.MESSAGE, "late", "bo"))
        assert await socket.receive_json() == {"reload": True}
    live = link + address(await site.text(link), "data-live")
    site.env.transcript.deleted(CLASS, "1")
    async with site.http.ws_connect(live) as socket:
        assert await socket.receive_json() == {"reload": True}


async def test_a_class_has_a_live_page_and_minutes(site):
    await site.say("before the class")
    link = await site.link("!log")
    await begin_class(site, VOTES)
    assert "class-1.html" in await site.text(link)
    page = await site.text(link + "class-1.html")
    assert "Quiz results" not in page and "reaches neither" not in page
    assert "reaches neither" not in await site.text(link + "minutes-1.html")
    async with site.http.ws_connect(link + address(page, "data-live")) as socket:
        await teach_until(site, "All clear?")
        while "The end" not in (outline := (await socket.receive_json())["outline"]):
            pass
    assert "4 of 5 right" in outline and "eve" not in outline
    await end_class(site)
    site.env.now.time += 5
    await site.say("after the class")

    page = await site.text(link + "class-1.html")
    assert "That was the sigmoid" in page and "the class<" not in page
    assert address(page, "data-live") == ""
    for section in re.findall(r'<li><a href="\?line=\d+#(L\d+)', page):
        assert f'id="{section}" class="line section"' in page
    minutes = await site.text(link + "minutes-1.html")
    for words in ("eve", "stays between 0 and 1", "reaches neither", '"https://example.org/book"'):
        assert words in minutes
    assert await site.status(link + address(minutes, "<img src")) == 200


async def test_static_pages_need_only_the_files_beside_them(site):
    await begin_class(site, VOTES)
    await end_class(site)
    static = RoomSite(site.env.minutes, CLASS, served=False)
    (lesson,) = static.lessons().values()
    shown = paging.page(
        site.env.db, static.line_range(None), paging.FIRST, before=0, onward=999
    ).lines
    text = static.transcript(shown) + static.transcript(shown, lesson) + static.minutes(lesson)
    assert "<script" not in text and "<form" not in text
    wanted = {each for each in re.findall(r'(?:href|src)="([^"#]+)', text) if "://" not in each}
    kept = lines.files_in_use(site.env.db, CLASS) - {""}
    own = {"index.html", "class-1.html", "minutes-1.html", "assets/style.css", "assets/icon.svg"}
    assert kept and wanted == kept | own


def test_only_code_spans_and_an_authors_addresses_become_markup():
    text = f'<b> {code("a<b")} https://example.org/a?b=1&c="2", http://example.org/log/…/'
    assert "<a" not in pages.rich(text)
    assert pages.rich(text, links=True).count("<a ") == 1
    assert pages.rich(text, links=True).startswith("&lt;b&gt; <code>a&lt;b</code> <a href=")


async def test_a_question_that_few_answered_is_not_called_hard(site):
    await begin_class(site, {"ana": "b", "bo": "b"})
    await end_class(site)
    page = await site.text(await site.link("!log") + "class-1.html")
    assert "Too few answers" in page and "look at again" not in page and "2 of 2 right" not in page
