"""What servers and other clients do to a connection."""

import asyncio

import pytest

from bot.core.messages import Audience, Reply, RoomId
from bot.platforms.irc.session import Session
from tests.support.irc import ngircd, until
from tests.support.irc_inside import ROOM, inside, table


async def test_a_latin_1_byte_is_read(bot, teacher):
    teacher.send(b"PRIVMSG #class :caf\xe9")
    assert (await bot.next()).text == "café"


async def test_a_failing_handler_costs_one_line_only(bot, teacher, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(Session, "_message", lambda *_: 1 / 0)
        teacher.say("a secret")
        await until(lambda: "ZeroDivisionError" in caplog.text)
    assert "!help" in await teacher.ask("!help")
    assert "a secret" not in caplog.text
    assert "gap" not in bot.log()


async def test_control_characters_in_a_reply_are_no_commands(bot, teacher):
    bot.sender.send(ROOM, Reply("one\rQUIT :two\0three\x01\nfour"))
    assert await teacher.hear("one") == "one · QUIT :twothree · four"
    assert "!help" in await teacher.ask("!help")


async def test_quoting_and_colours_put_nothing_into_a_message(bot, teacher):
    assert "\n" not in (await bot.message(teacher, "a\x10nb")).text
    assert (await bot.message(teacher, "\x0304,120.3\x03 \x022\x02")).text == "0.3 2"


async def test_a_long_reply_is_split_between_characters(bot, teacher):
    text = "σ🙂" * 300
    assert await bot.sender.send(ROOM, Reply(text))
    await until(lambda: "".join(teacher.heard()[1:]) == text)
    assert 505 < max(len(line.encode()) for line in teacher.lines) <= 510


async def test_a_line_at_the_limit_is_marked(bot, teacher):
    room = 510 - len(":teacher!~teacher@127.0.0.1 PRIVMSG #class :")
    assert not (await bot.message(teacher, "x" * (room - 4))).truncated
    assert (await bot.message(teacher, "x" * (room + 5))).truncated


async def test_a_taken_nick_is_replaced_and_later_regained(tmp_path, ng, teacher):
    squatter = await ng.client("mentor", "#class")
    async with inside(tmp_path, ng):
        assert "!help" in await teacher.ask("mentor_: help")
        await squatter.quit()
        await teacher.expect(r"^:mentor_!\S+ NICK :?mentor$")
        assert "!help" in await teacher.ask("mentor: help")


async def test_after_a_kick_it_stays_out_until_invited(bot, teacher, caplog):
    teacher.send("KICK #class mentor :hush")
    await bot.logged("gap: mentor was kicked by teacher (hush)")
    assert "/invite me" in caplog.text
    assert not await bot.sender.send(ROOM, Reply("lost"))
    assert "!help" in await teacher.ask("help", to="mentor")
    assert not bot.env.platforms.reaches(ROOM)
    teacher.send("INVITE mentor #class")
    await bot.joined()


async def test_what_is_queued_survives_a_server_restart(tmp_path, ng):
    async with inside(tmp_path, ng) as bot:
        ng.kill()
        await bot.logged("gap: mentor is away")
        sent = bot.sender.send(ROOM, Reply("still here"))
        await asyncio.sleep(0)
        assert not sent.done()
        await ng.start()
        assert await sent
        assert bot.env.platforms.reaches(ROOM)
        assert "gap: mentor is back" in bot.log()
        assert bot.log().count("logged") == 1


async def test_a_frozen_server_is_left_and_swallowed_lines_are_sent_again(
    tmp_path, ng, monkeypatch, caplog
):
    async with inside(tmp_path, ng, timeout=0.5) as bot:
        ng.freeze()
        bot.sender.send(ROOM, Reply("into the void"))
        await bot.logged("the server stopped answering")
        await until(lambda: "no answer from the server in 0.5 s" in caplog.text)
        held, begin = [], Session.begin
        monkeypatch.setattr(Session, "begin", lambda session: held.append(session))
        await ng.restart()
        ana = await ng.client("ana", "#class")
        monkeypatch.undo()
        for session in held:
            begin(session)
        assert await ana.hear("void") == "into the void"


@pytest.mark.parametrize(("kind", "same"), [("ng", False), ("insp", True)])
async def test_names_are_folded_by_the_servers_rule(tmp_path, ng, insp, kind, same):
    server = insp if kind == "insp" else ng
    async with inside(tmp_path, server, nick="m[x]", channels=["#CLASS"]) as bot:
        ana = await server.client("ana", "#Class")
        assert (await bot.message(ana, "M[X]: hi")).addressed == "hi"
        assert (await bot.message(ana, "m{x}: hi")).addressed == ("hi" if same else None)


async def test_notices_echoes_bots_and_an_empty_quit_on_inspircd(tmp_path, insp):
    async with inside(tmp_path, insp) as bot:
        ana, other = await asyncio.gather(*(insp.client(n, "#class") for n in ("ana", "other")))
        other.send("MODE other +B", "PRIVMSG #class :!help", "PRIVMSG mentor :help", "QUIT :")
        await bot.logged("other quit")
        ana.send("NOTICE #class :!help", "NOTICE mentor :help", "PRIVMSG mentor :\x01VERSION\x01")
        bot.sender.send(ROOM, Reply("!help"))
        await ana.hear("!help$")
        assert (await bot.message(ana, "last")).text == "last"
        assert "<other> !help" in bot.log()
        assert "<ana> [notice] !help" in bot.log()
        ana.send("WHOIS mentor")
        await ana.expect(r" 335 ")  # it is marked as a bot


async def test_the_default_pace_never_floods_the_strict_server(tmp_path, insp):
    ana = await insp.client("ana", "#class")
    async with inside(tmp_path, insp, burst=4, lines_per_second=0.5) as bot:
        sent = [bot.sender.send(ROOM, Reply(f"line {n}")) for n in range(30)]
        await ana.hear("line 1")
        assert not sent[-1].done()
        assert bot.sender.platforms["lab"].backlog(ROOM) > 40
        assert "gap" not in bot.log()


async def test_the_strict_server_does_drop_a_flood(tmp_path, insp):
    async with inside(tmp_path, insp) as bot:
        for n in range(30):
            bot.sender.send(ROOM, Reply(f"line {n}"))
        await bot.logged("gap: mentor is away")


async def test_a_mentor_of_a_channel_with_an_accent(tmp_path, ng):
    teacher = await ng.client("teacher", "#École")
    async with inside(tmp_path, ng, channels=["#École"], join=False) as bot:
        await teacher.hear("logged")
        assert (await bot.message(teacher, to="#École")).person.mentor


async def test_several_networks_and_channels_stay_apart(tmp_path, ng, teacher):
    async with ngircd(tmp_path / "other") as other:
        also = [table(other, name="other")]
        async with inside(tmp_path, ng, channels=["#class", "#lab"], also=also) as bot:
            await bot.joined(RoomId("other", "#class"))
            twin = await other.client("teacher", "#class")
            await teacher.join("#lab")
            here, lab = await bot.message(teacher), await bot.message(teacher, "aside", "#lab")
            there = await bot.message(twin)
            assert len({here.room, lab.room, there.room}) == 3
            assert here.person == lab.person != there.person
            assert here.person.mentor and not lab.person.mentor
            assert "aside" in bot.log(lab.room) and "aside" not in bot.log()


async def test_receipts_cost_no_line_and_private_answers_no_public_one(bot, teacher):
    message = await bot.message(teacher)
    bot.sender.send(ROOM, Reply("noted", audience=Audience.RECEIPT), message.person, message)
    assert await bot.whisper(message, "psst")
    await teacher.hear("psst")
    assert teacher.heard(to="teacher") == teacher.heard()[1:] == ["psst"]


async def test_a_moderated_channel_is_reported(bot, teacher, caplog):
    teacher.send("MODE #class +m", "PRIVMSG #class :!help")
    await until(lambda: "give me voice" in caplog.text)


@pytest.mark.parametrize(
    ("text", "addressed"),
    [
        ("mentor: hi", "hi"),
        ("Mentor, hi", "hi"),
        ("@mentor hi", "hi"),
        ("mentor !help", "!help"),
        ("[off] mentor: hi", "hi"),
        ("mentor is late", None),
        ("mentors: hi", None),
    ],
)
async def test_being_addressed(bot, teacher, text, addressed):
    assert (await bot.message(teacher, text)).addressed == addressed


async def test_the_transcript_has_all_that_is_public_and_nothing_else(bot, ng, teacher):
    ana, bo = await ng.client("ana", "#class"), await ng.client("bo", "#class")
    ana.send("PRIVMSG #class :\x01ACTION waves\x01", "PRIVMSG #class :\x01ACTION [off] hides\x01")
    await ana.ask("[off] !help hides")
    await ana.ask("help hides", to="mentor")
    await ana.rename("anna")
    ana.send("PART #class :later")
    await bot.logged("left")
    teacher.send("KICK #class bo :out")
    await bot.logged("kicked")
    await bo.join("#class")
    await bo.quit("[off] hides")
    await bot.logged("bo quit")
    assert [line[9:] for line in bot.log().splitlines()[1:]] == [
        "-- ana joined",
        "-- bo joined",
        "* ana waves",
        "-- ana is now known as anna",
        "-- anna left (later)",
        "-- bo was kicked by teacher (out)",
        "-- bo joined",
        "-- bo quit",
    ]
