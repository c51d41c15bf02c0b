"""Replies that wait for the throttle: taking them back, and saying how long they will wait."""

import asyncio

import pytest

from bot.core.messages import Reply, RoomId
from tests.platforms.irc.test_outbox import Wire, plot
from tests.support.chat import person
from tests.support.irc_inside import ROOM, inside


async def test_a_cancelled_reply_is_never_sent(tmp_path, ng, teacher, caplog):
    async with inside(tmp_path, ng, burst=1, lines_per_second=20) as bot:
        asked = await bot.message(teacher)
        stranger = await ng.client("zed")
        secret = await bot.message(stranger, "!help help", "mentor")
        await stranger.hear()
        for n in range(12):
            bot.sender.send(ROOM, Reply(f"step {n}"))
        stale = [
            bot.sender.send(ROOM, Reply("stale step")),
            bot.sender.send(
                ROOM, Reply("stale answer", picture=plot("stale")), asked.person, asked
            ),
            bot.whisper(asked, "stale tip"),
            bot.whisper(secret, "stale tip"),
        ]
        for each in stale:
            assert each.cancel()
        kept = [bot.whisper(asked, "tip"), bot.sender.send(ROOM, Reply("last"))]
        assert await asyncio.gather(*kept) == [True, True]
        await teacher.hear("last")
        assert "stale" not in " ".join(teacher.heard() + stranger.heard())
        assert bot.sender.platforms["lab"].backlog(RoomId("lab", asked.person.id, private=True)) < 1
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@pytest.mark.parametrize(
    ("people", "own", "steps"), [(30, 0, 0), (30, 0, 50), (5, 3, 4), (0, 0, 9)]
)
def test_the_lines_ahead_of_a_private_reply_are_those_that_go_before_it(people, own, steps):
    wire, ana = Wire(burst=1), person("ana")
    wire.add("takes the burst")
    for n in range(people):
        wire.add("psst", f"p{n}", target=person(f"p{n}"))
    for n in range(steps):
        wire.add(f"step {n}")
    for _ in range(own):
        wire.add("x" * 420, "ana", target=ana)
    estimate = sum(wire.outbox.lines_ahead(ana).values())
    wire.add("the new one " + "x" * 400, "ana", target=ana)
    wire.run()
    before = next(n for n, line in enumerate(wire.lines[1:]) if "the new one" in line)
    assert abs(estimate - before) <= 1
