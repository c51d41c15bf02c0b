"""What a browser is told, and whose requests are refused."""

import asyncio
import logging
from pathlib import Path

import aiohttp
import pytest

from tests.support.debian import require
from tests.support.irc import Server, free_ports
from tests.support.web import served


async def test_every_answer_keeps_out_of_indexes_referrers_and_other_sites(site):
    log = await site.link("!log")
    pages = [log, log + "assets/style.css", await site.link("!board"), site.url + "/nothing"]
    for address in [*pages, site.url, site.url + "/health"]:
        async with site.http.get(address) as response:
            headers = response.headers
        assert "noindex" in headers["X-Robots-Tag"]
        assert headers["Referrer-Policy"] == "no-referrer"
        assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert not {"Access-Control-Allow-Origin", "Set-Cookie"} & set(headers)


async def test_health(site):
    assert await site.text(site.url + "/health") == "ok\n"


async def test_health_fails_while_lines_cannot_be_saved(site):
    site.env.db.execute("PRAGMA query_only = true")
    await site.say("hello")
    assert await site.status(site.url + "/health") == 503
    site.env.db.execute("PRAGMA query_only = false")
    await site.say("hello again")
    assert await site.status(site.url + "/health") == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 421),
        ({"Host": "127.0.0.1.other.example"}, 421),
        ({"Host": "localhost"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
async def test_requests_from_other_sites(site, headers, status):
    assert await site.status(await site.link("!log"), headers=headers) == status


async def test_a_socket_from_another_origin_is_refused_even_with_the_link(site):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await site.http.ws_connect(await site.link("!board") + "live", origin="http://localhost")


async def test_no_token_reaches_the_operators_log(site, caplog):
    caplog.set_level(logging.DEBUG)
    link = await site.link("!board")
    await site.text(link)
    reader, writer = await asyncio.open_connection(*site.url[7:].split(":"))
    writer.write(f"GET {link.removeprefix(site.url)} HTTP/one\r\n\r\n".encode())
    assert b" 400 " in await reader.read()
    writer.close()
    assert link.split("/")[-2] not in caplog.text


@pytest.mark.parametrize("keeps_prefix", [False, True])
async def test_behind_nginx_with_the_docs_example(tmp_path, keeps_prefix):
    (nginx,), (outer, inner) = require("nginx"), free_ports(2)
    docs = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
    location = docs.split("```nginx")[1].split("```")[0]
    location = location.replace("8737/", str(inner) if keeps_prefix else f"{inner}/")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ {folders}"
        f"access_log {tmp_path}/access.log; server {{ listen 127.0.0.1:{outer}; {location} }} }}"
    )
    command = [nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]
    proxy, origin = Server(command, tmp_path / "nginx.out", outer), f"http://127.0.0.1:{outer}"
    try:
        await proxy.start()
        async with served(tmp_path / "home", port=inner, public_url=f"{origin}/class/") as site:
            log, board = await site.link("!log"), await site.link("!board")
            assert log.startswith(f"{origin}/class/log/")
            for address in (
                log.rstrip("/"),
                log + "assets/transcript.js",
                f"{origin}/class/health",
            ):
                assert await site.status(address) == 200
            async with site.http.ws_connect(board + "live", origin=origin) as socket:
                assert "board" in await socket.receive_json()
        async with aiohttp.request("GET", log) as response:
            assert response.status == 502  # an error, which nginx would log with the address
    finally:
        proxy.close()
    assert log.split("/")[-2] not in (tmp_path / "access.log").read_text() + proxy.output
