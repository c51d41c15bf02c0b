"""Servers and bouncers that replay old lines, and the bot behind a real ZNC."""

import re

import pytest

from bot.core.messages import Reply
from tests.platforms.irc.test_login import problems
from tests.support.irc import ZNC_PASSWORD, inspircd, until, znc
from tests.support.irc_inside import ROOM, inside
from tests.support.irc_solanum import solanum


@pytest.mark.parametrize(
    ("without", "year"),
    [
        ((), None),
        (("ircv3_batch",), "2001"),
        (("ircv3_batch",), "2099"),
        (("ircv3_batch", "ircv3_servertime"), None),
    ],
)
async def test_a_restart_runs_and_logs_no_old_line_again(tmp_path, without, year):
    async with inspircd(tmp_path / "insp", without=without) as insp, solanum(insp) as server:
        if year:  # the server's clock is far from ours
            server.rewrite = lambda line: re.sub(r"time=\d{4}", f"time={year}", line)
        ana = await insp.client("ana", "#class")
        ana.send("MODE #class +H 20:1h")
        async with inside(tmp_path, server) as bot:
            await ana.hear("logged")
            await ana.ask("!add 1.25,2,red")
        await ana.expect("QUIT")
        witness = await insp.client("bo", "#class")
        await witness.sync()
        assert any("!add 1.25" in line for line in witness.lines)
        async with inside(tmp_path, server) as bot:
            assert await bot.sender.send(ROOM, Reply("back"))
            assert (await bot.message(ana, "new")).text == "new"
            assert bot.log().count("<ana> !add 1.25") == 1


@pytest.fixture(autouse=True)
def password(monkeypatch):
    monkeypatch.setenv("MENTORBOT_LAB_SERVER_PASSWORD", ZNC_PASSWORD)


async def test_behind_znc_it_speaks_and_ignores_the_playback(tmp_path, insp):
    ana = await insp.client("ana", "#class")
    async with znc(tmp_path, insp) as bouncer:
        await ana.meet()
        assert await problems(tmp_path, bouncer) == ""
        async with inside(tmp_path, bouncer) as bot:
            assert "0.5744" in await ana.ask("!sigmoid 0.3")
            assert (await bot.next()).person.mentor
            assert "0.8808" in await ana.ask("sigmoid 2", to="mentor")
        ana.say("while it was away")
        await ana.sync()
        async with inside(tmp_path, bouncer) as bot:
            assert (await bot.message(ana, "new")).text == "new"
            assert bot.log().count("!sigmoid 0.3") == 1 and "Playback" not in bot.log()


async def test_behind_znc_it_notices_refusals_and_the_loss_of_the_server(tmp_path, insp):
    ana = await insp.client("ana", "#class")
    ana.send("MODE ana +g")
    async with znc(tmp_path, insp) as bouncer:
        await ana.meet()
        async with inside(tmp_path, bouncer) as bot:
            assert not await bot.whisper(await bot.message(ana), "psst")
            await ana.hear("ACCEPT mentor")
            insp.kill()
            await until(lambda: not bot.env.platforms.reaches(ROOM))
            assert "gap: mentor is away: the bouncer" in bot.log() and bot.messages.empty()
