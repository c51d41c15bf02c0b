"""A message that the server refuses is not delivered, and those who can mend that are told."""

import asyncio

import pytest

from bot.conversation import store
from bot.core.messages import Reply
from bot.errors import UserError
from bot.platforms.irc import refusals
from tests.platforms.irc.test_login import problems
from tests.support.irc import inspircd, ngircd, until
from tests.support.irc_inside import ROOM, inside
from tests.support.irc_solanum import solanum


@pytest.fixture(params=[inspircd, ngircd], ids=["with echoes", "without"])
async def server(tmp_path, request):
    async with request.param(tmp_path / "server") as server:
        yield server


@pytest.fixture
async def script(server):
    async with solanum(server) as script:
        yield script


@pytest.fixture
async def ana(server):
    return await server.client("ana", "#class")


@pytest.fixture
async def bot(tmp_path, script, ana):
    async with inside(tmp_path, script) as bot:
        assert await bot.sender.send(ROOM, Reply("ready"))
        yield bot


def errors(caplog):
    return [record.message for record in caplog.records if record.levelname == "ERROR"]


@pytest.mark.parametrize(
    ("code", "advice"),
    [("486", "/mode ana -R"), ("477", "/mode ana -R"), ("716", "ACCEPT mentor"), ("531", "allow")],
)
async def test_a_blocked_private_answer(bot, script, ana, caplog, code, advice):
    script.refuse = lambda target, _: code if target == "ana" else None
    asked = await bot.message(ana)
    assert not await bot.whisper(asked, "secretqx " * 200)
    assert not await bot.whisper(asked, "secretqx")
    assert advice in await ana.hear("ana: I could not send you a private message")
    script.refuse = lambda *_: None
    assert await bot.whisper(asked, "at last")
    await ana.hear("at last")
    assert sum("could not send" in line for line in ana.heard()) == 1
    assert "secretqx" not in " ".join(ana.heard()) + caplog.text
    assert "could not send" not in bot.log() and len(errors(caplog)) == 1


@pytest.mark.parametrize(("code", "remedy"), [("404", "voice"), ("415", "account")])
async def test_a_channel_that_refuses(bot, script, ana, caplog, code, remedy):
    script.refuse = lambda target, _: code if target == "#class" else None
    asked = await bot.message(ana)
    assert not await bot.sender.send(ROOM, Reply("lost"), asked.person, asked)
    assert not await bot.sender.send(ROOM, Reply("a step"))
    await ana.expect("PRIVMSG ana :I may not speak in #class")
    (logged,) = errors(caplog)
    assert remedy in logged and bot.log().count("refuses the bot's messages") == 1
    script.refuse = lambda *_: None
    assert await bot.sender.send(ROOM, Reply("back"))
    assert "may speak here again" in bot.log()


async def test_advice_that_is_refused_too_ends_there(bot, script, ana):
    script.refuse = lambda target, _: "404" if target == "#class" else "486"
    asked = await bot.message(ana)
    assert not await bot.whisper(asked, "psst")
    await until(lambda: len(script.refused) == 2)
    script.refuse = lambda *_: None
    assert await bot.whisper(asked, "end")
    assert len(script.refused) == 2


async def test_a_refused_notice_of_logging_is_given_after_a_restart(tmp_path, script, ana):
    script.refuse = lambda *_: "415"
    async with inside(tmp_path, script) as bot:
        await bot.logged("refuses")
    await ana.expect("QUIT")
    script.refuse = lambda *_: None
    async with inside(tmp_path, script):
        await ana.hear("logged")


@pytest.mark.parametrize("code", ["707", "439"])
async def test_past_the_limit_on_people_every_answer_arrives_in_the_end(
    bot, server, script, monkeypatch, caplog, code
):
    monkeypatch.setattr(refusals, "NEW_TARGET_SECONDS", 0.05)
    learners = [await server.client(f"p{n}", "#class") for n in range(5)]
    asked = [await bot.message(each) for each in learners]
    allowed = {"#class", "p0"}
    script.refuse = lambda target, _: None if target in allowed else code
    sent = [bot.whisper(each, f"yours {n}") for n, each in enumerate(asked)]
    assert await sent[0]
    await learners[4].hear("p4.*makes me wait")
    await until(lambda: len(script.refused) > 8)
    assert not any(each.done() for each in sent[1:])
    sent[1].cancel()
    await bot.sender.send(ROOM, Reply("the tries that were under way are over"))
    allowed |= {each.nick for each in learners}
    assert await asyncio.gather(*sent[2:]) == [True] * 3
    await asyncio.gather(*(each.sync() for each in learners))
    got = [each.heard(to=each.nick) for each in learners]
    assert got == [["yours 0"], [], ["yours 2"], ["yours 3"], ["yours 4"]]
    (logged,) = errors(caplog)
    assert "/mode #class +v mentor" in logged


@pytest.mark.parametrize("cure", ["MODE #class +v mentor", "PRIVMSG mentor :help help"])
async def test_voice_or_a_private_message_ends_the_wait(bot, script, ana, cure):
    script.refuse = lambda target, _: "707" if target == "ana" else None
    asked = await bot.message(ana)
    sent = bot.whisper(asked, "psst")
    await ana.hear("makes me wait")
    platform = bot.sender.platforms["lab"]
    assert platform.backlog(platform.private_room(ROOM, asked.person)) > 30 > platform.backlog(ROOM)
    script.refuse = lambda *_: None
    ana.send(cure)
    await ana.hear("psst")
    assert await sent


async def test_a_throttled_channel_gets_every_line_in_order(bot, script, ana, monkeypatch, caplog):
    monkeypatch.setattr(refusals, "THROTTLE_SECONDS", 0.05)
    script.refuse = lambda *_: "throttle" if len(script.refused) < 12 else None
    assert all(await asyncio.gather(*(bot.sender.send(ROOM, Reply(f"step {n}")) for n in range(6))))
    await ana.hear("step 5")
    assert ana.heard()[2:] == [f"step {n}" for n in range(6)]
    (logged,) = errors(caplog)
    assert "throttled" in logged and "voice" in logged


async def test_a_mentors_answer_that_is_refused_stays_owed(bot, script, ana):
    asked, service = await bot.message(ana), bot.env.doubts
    service.file(asked, "why is the sky blue?")
    script.refuse = lambda target, _: "404" if target == "#class" else None
    service.answer(store.waiting(bot.env.db, ROOM)[0], "scattering")
    await ana.hear("may not speak")
    assert store.undelivered(bot.env.db, asked.person)
    script.refuse = lambda *_: None
    ana.say("hello again")
    await ana.hear("scattering")
    await until(lambda: not store.undelivered(bot.env.db, asked.person))


@pytest.mark.parametrize(("mode", "advice"), [("+g", "ACCEPT mentor"), ("+R", "/mode ana -R")])
async def test_the_modes_of_a_real_server(tmp_path, insp, mode, advice):
    ana = await insp.client("ana", "#class")
    ana.send(f"MODE ana {mode}")
    async with inside(tmp_path, insp) as bot:
        asked = await bot.message(ana)
        assert not await bot.whisper(asked, "psst")
        assert advice in await ana.hear("could not send")
        ana.send("ACCEPT mentor", "MODE ana -R")
        await ana.sync()
        assert await bot.whisper(asked, "psst")


async def test_a_server_that_demands_sasl(tmp_path, ng):
    async with solanum(ng) as script:
        script.needs_sasl = True
        async with inside(tmp_path, script, join=False) as bot:
            with pytest.raises(UserError, match="MENTORBOT_LAB_SASL_PASSWORD"):
                await bot.serving


async def test_the_check_asks_for_voice_until_the_bot_has_it(tmp_path, bot, script, ana):
    async def found():
        return await problems(tmp_path, script, running=True)

    assert "/mode #class +v mentor" in await found()
    ana.send("MODE #class +v mentor")
    await ana.sync()
    assert await found() == ""
