"""Who gets a link, what it opens, and for how long."""

import socket

import pytest
from pydantic import ValidationError

from bot import app
from bot.config.web import WebSettings
from bot.core.messages import Attachment, Audience, Call, Message, Picture, Reply, RoomId, Via
from bot.errors import UserError
from bot.web import links
from bot.web.links import HOUR
from tests.support.chat import CLASS, chatting, person
from tests.support.web import served

OTHER = RoomId("test", "#other")


def post(site, room=CLASS, data=b"picture", **fields):
    """Send a reply with a picture and a notebook, and give what the platform got."""
    file = Attachment("my model.ipynb", b"<script>" + data)
    reply = Reply("Here.", picture=Picture(data, "alt", "text"), file=file)
    asked = Message(room, person("ana"), "!plot", **fields)
    site.env.sender.send(room, reply, asked.person, asked)
    return site.sent[-1]


@pytest.mark.parametrize("command", ["!log", "!board", "!log report"])
async def test_without_a_public_address_the_bot_says_why_there_is_no_link(tmp_path, command):
    async with served(tmp_path, public_url="") as site:
        said = await site.say(command, "teacher")
        assert "no link" in said and "public_url" in said and "http" not in said
        assert post(site).picture_url == ""


async def test_people_at_the_bots_machine_get_a_local_link(tmp_path):
    async with served(tmp_path, public_url="https://class.example.net") as site:
        site.local = True
        board = await site.link("!board")
        assert board.startswith(site.url) and (await site.link("!log")).startswith(site.url)
        assert "Whiteboard" in await site.text(board)


async def test_the_rooms_link_is_one_for_all_and_survives_a_restart(tmp_path):
    async with served(tmp_path) as site:
        link, plot = await site.link("!log"), post(site).picture_url
        assert await site.link("!log", "bo") == link == await site.link("!log", private=True)
    async with served(tmp_path, port=int(site.url.rpartition(":")[2])) as site:
        assert await site.status(link) == await site.status(plot) == 200
        assert await site.status(link.rstrip("/")) == 200


async def test_a_link_opens_one_room_only(site):
    site.env.transcript.open(OTHER, "#other")
    await site.say("kept elsewhere", room=OTHER)
    post(site, OTHER)
    plot = next(site.env.transcript.folder(OTHER).glob("plots/*")).name
    link = await site.link("!log")
    for address in (link, link + "?line=1", link + "search?q=kept", site.url):
        text = await site.text(address)
        assert "elsewhere" not in text and "#other" not in text
    for path in (f"plots/{plot}", f"plots/..%2F..%2F%23other%2Fplots%2F{plot}", "class-1.html"):
        assert await site.status(link + path) == 404
    assert await site.status(await site.link("!log", room=OTHER) + f"plots/{plot}") == 200


async def test_each_link_opens_one_kind_of_page(site):
    log, board = await site.link("!log", "teacher"), await site.link("!board", "teacher")
    assert await site.status(log.replace("/log/", "/board/")) == 404
    assert await site.status(board.replace("/board/", "/report/")) == 404


async def test_personal_links_go_in_private_and_no_token_is_logged(site):
    found = [await site.link("!log")]
    for command in ("!board", "!log report"):
        found.append(await site.link(command, "teacher"))
        assert site.sent[-1].reply.audience is Audience.PRIVATE
    await site.say(f"oops, I pasted {found[1]}")
    assert "oops" in site.log()
    tokens = [link.split("/")[-2] for link in found]
    assert not any(token in site.log() for token in tokens)
    stored = str([tuple(row) for row in site.env.db.execute("SELECT * FROM personal_links")])
    assert "teacher" in stored and not any(token in stored for token in tokens)


async def test_a_lesson_gets_no_personal_link_to_show_the_room(site):
    message = Message(CLASS, person("teacher"), "!board", Via.LESSON)
    reply = await site.env.runner.run(message, Call("board"))
    assert "http" not in reply.text and not reply.refused


@pytest.mark.parametrize("action", ["renew", "report"])
async def test_learners_can_neither_renew_nor_see_the_report(site, action):
    link = await site.link("!log")
    assert "Only a mentor" in await site.say(f"!log {action}")
    assert (await site.reply(f"!log {action}", private=True)).refused
    assert await site.status(link) == 200


async def test_renewing_ends_every_link_to_the_room_and_no_other(site):
    site.env.transcript.open(OTHER, "#other")
    old = [await site.link(line, "teacher") for line in ("!log", "!board", "!log report")]
    old += [post(site).picture_url, post(site, logged=False).picture_url]
    kept = [await site.link("!log", room=OTHER), post(site, OTHER).picture_url]
    whiteboard = await site.whiteboard()
    new = await site.link("!log renew", "teacher")
    assert [await site.status(link) for link in old] == [404] * 5
    assert [await site.status(link) for link in (new, *kept)] == [200] * 3
    await site.say("!add 2 1 blue")
    assert [message async for message in whiteboard.socket] == []


async def test_links_expire(site, clock):
    board, report = await site.link("!board", "teacher"), await site.link("!log report", "teacher")
    assert (await site.status(board), await site.status(report)) == (200, 200)
    clock.time += HOUR + 1
    assert (await site.status(board), await site.status(report)) == (200, 404)
    clock.time += 7 * 24 * HOUR
    assert await site.status(board) == 404


async def test_a_plots_link_is_short_and_opens_only_that_plot(site):
    log, sent = await site.link("!log"), post(site)
    assert len(sent.picture_url) - len(site.url) <= 21
    assert log.split("/")[-2] not in sent.picture_url
    async with site.http.get(sent.picture_url) as response:
        assert (response.content_type, await response.read()) == ("image/png", b"picture")
    async with site.http.get(sent.file_url) as response:
        assert response.content_type == "application/octet-stream"
        assert response.content_disposition.type == "attachment"
        assert response.content_disposition.filename.endswith("model.ipynb")


async def test_a_plots_link_goes_with_its_line(site):
    sent = post(site, ref="7")
    site.env.transcript.deleted(CLASS, "7")
    assert await site.status(sent.picture_url) == await site.status(sent.file_url) == 404


async def test_an_off_record_plot_is_on_no_disk_and_lasts_an_hour(site, clock, tmp_path):
    private = post(site, site.private_room(CLASS, person("ana")))
    off = post(site, logged=False)
    addresses = [private.picture_url, private.file_url, off.picture_url]
    assert [await site.status(each) for each in addresses] == [200] * 3
    assert not list(tmp_path.rglob("*.png"))
    clock.time += HOUR + 1
    assert [await site.status(each) for each in addresses] == [404] * 3


async def test_off_record_plots_are_capped_and_can_be_forgotten(site, monkeypatch):
    monkeypatch.setattr(links, "MEMORY_BYTES", 250)
    first, last = (post(site, data=bytes(100), logged=False).picture_url for _ in range(2))
    assert (await site.status(first), await site.status(last)) == (404, 200)
    site.env.links.forget(person("ana").id)
    assert await site.status(last) == 404


async def test_a_busy_port_stops_only_a_bot_whose_public_address_leads_there(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        table = {"listen": f"127.0.0.1:{taken.getsockname()[1]}"}
        async with chatting(tmp_path, web=table) as chat, app.pages(chat.env):
            assert not chat.env.links.local_url.endswith(table["listen"])
        async with chatting(tmp_path, web=table | {"public_url": "https://example.net"}) as chat:
            with pytest.raises(UserError, match=f"Cannot serve pages on {table['listen']}"):
                async with app.pages(chat.env):
                    pass


def test_settings():
    assert (WebSettings().host, WebSettings().public_url) == ("127.0.0.1", None)
    settings = WebSettings(listen="[::1]:80", public_url="HTTPS://Example.net:443/Class/")
    assert (settings.host, settings.port) == ("::1", 80)
    assert settings.public_url == "https://example.net/Class"


@pytest.mark.parametrize(
    "table",
    [
        {"listen": "8737"},
        {"listen": ":8737"},
        {"listen": "localhost:70000"},
        {"public_url": "class.example.net"},
        {"public_url": "https://example.net/?x"},
        {"public_url": "https://me:secret@example.net"},
    ],
)
def test_bad_settings_are_refused_with_an_example(table):
    with pytest.raises(ValidationError, match="write an address"):
        WebSettings(**table)
