"""`mentorbot logs` and `mentorbot report`, on a home whose bot may be running."""

import asyncio
import csv
import json
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from bot.cli.common import lock_home
from bot.core.messages import Person, RoomId
from bot.privacy import eraser
from bot.transcript.publishing import export, site
from bot.transcript.publishing.store import ALWAYS
from tests.support.chat import CLASS, chatting
from tests.support.shell import mentorbot
from tests.support.traces import announce, bare, published, pushed, sit_through, traces

MARKUP = "<script>x</script> **bold** [a](https://example.net) [/red]\n# title"
OTHER = RoomId("test", "#other")


@pytest.fixture
async def chat(home):
    (home / "config.toml").write_text('timezone = "UTC"')
    async with chatting(home) as chat:
        chat.env.transcript.open(OTHER, OTHER.name)
        await chat.say(MARKUP)
        await chat.say("elsewhere", room=OTHER)
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, ["ana", "=1+[/b]"])
        yield chat


def test_the_listing_and_the_three_kinds_of_file(chat, home, tmp_path):
    assert re.search(r"test/#other +1 +0 +2027-01-15", mentorbot(home, "logs", "list").stdout)
    text = mentorbot(home, "logs", "export").stdout
    assert "--- #other, 2027-01-15 UTC ---" in text and "== Lesson one ==" in text

    rows = mentorbot(home, "logs", "export", "class", "-f", "jsonl").stdout.splitlines()
    rows = list(map(json.loads, rows))
    assert rows[0]["text"] == MARKUP and {row["room"] for row in rows} == {"#class"}

    mentorbot(home, "logs", "export", "#class", "--out", tmp_path / "my class.md")
    page = MarkdownIt().render((tmp_path / "my class.md").read_text("utf-8"))
    assert not re.search("<script|<strong>bold|<a |<h1>title", page) and "**bold**" in page
    assert (tmp_path / unquote(re.search('<img src="(.*?)"', page)[1])).is_file()


def test_the_site_is_self_contained(chat, home, tmp_path):
    assert not mentorbot(home, "logs", "export", "-f", "site", "-o", tmp_path / "site").returncode
    pages = list((tmp_path / "site").rglob("*.html"))
    assert {"class-1.html", "minutes-1.html"} < {page.name for page in pages}
    for page in pages:
        text = page.read_text("utf-8")
        assert "<script" not in text
        for link in re.findall(r' (?:href|src)="([^"#]+)', text):
            assert (page.parent / unquote(link)).is_file(), link


async def test_no_line_falls_between_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_PAGE_LINES", 3)
    monkeypatch.setattr(site, "PAGE_LINES", 4)
    async with chatting(tmp_path, now=lambda: 1e9) as chat:
        for n in range(10):
            await chat.say(f"line{n}")
        site.write(chat.env, CLASS, tmp_path / "site", [ALWAYS])
    text = "".join((tmp_path / "site" / f"page-{n}.html").read_text("utf-8") for n in (1, 2, 3))
    assert re.findall(r"line(\d)", text) == list("0123456789")


def test_the_report(chat, home):
    shown = mentorbot(home, "report").stdout
    assert re.search(r"ana +1 of 1 +one-topic 0/3", shown) and "=1+[/b]" in shown
    assert "Curves only" in shown
    printed = mentorbot(home, "report", "--csv", "progress").stdout
    assert ["'=1+[/b]", "one-topic", "0", "3"] in csv.reader(printed.splitlines())
    mentorbot(home, "report", "class", "--out", "sheets")
    assert len(list(home.glob("sheets/*.csv"))) == 3


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["export", "nowhere"], "test/#class and test/#other"),
        (["export", "--out", "config.toml"], "exists already"),
        (["export", "-f", "site", "-o", "lessons"], "not an empty folder"),
        (["erase", "nobody", "--yes"], "Nothing is stored"),
        (["list", "--home", "lessons"], "no database"),
    ],
)
def test_refusals(chat, home, arguments, reason):
    done = mentorbot(home, "logs", *arguments)
    assert done.returncode == 1 and reason in done.stderr


async def test_namesakes_and_second_thoughts_erase_nobody(chat, home):
    await chat.say("I am another", Person("test/2", "Ana"))
    assert "test/2" in mentorbot(home, "logs", "erase", "ana", "--yes").stderr
    assert mentorbot(home, "logs", "erase", "test/2", typed="n\n").returncode == 1
    data = json.loads(mentorbot(home, "logs", "data", "test/2").stdout)
    assert [line["text"] for line in data["lines"]] == ["I am another"]


@pytest.mark.parametrize("running", [True, False])
async def test_erasing(home, tmp_path, monkeypatch, running):
    monkeypatch.setattr(eraser, "POLL_SECONDS", 0.05)
    remote, zelda = bare(tmp_path / "remote.git"), Person("test/7f3a9c", "Zeldaqx")
    (home / "config.toml").write_text(f"timezone = 'UTC'\n[record]\npublish = '{remote}'")

    async def erase():
        done = await asyncio.to_thread(mentorbot, home, "logs", "erase", "zeldaqx", typed="y\n")
        assert "Erased 1 person" in done.stdout and done.returncode == 0

    async with chatting(home, record={"publish": str(remote)}) as chat:
        announce(chat)
        await chat.say("hello from bo", "bo")
        await chat.say("!train 1 1 antqx; 2 3 beeqx", zelda)
        await chat.say("!lesson start one", "teacher")
        await sit_through(chat, [zelda])
        await pushed(chat)
        assert "antqx" in published(remote)
        if running:
            with lock_home(chat.env.home):
                await erase()
            await pushed(chat)
    if not running:
        await erase()
    assert not traces(home, "antqx", zelda.name, zelda.id)
    assert not re.search("antqx|Zeldaqx", published(remote))
    assert "hello from bo" in published(remote) and traces(home / "logs", "hello from bo")
