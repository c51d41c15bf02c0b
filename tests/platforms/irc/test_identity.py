"""Who is who, who is a mentor, and who gets a private answer."""

import asyncio

import pytest

from bot.core.messages import Reply, RoomId
from tests.support.irc import inspircd
from tests.support.irc_inside import ROOM, inside


async def test_one_person_across_renames_and_reconnects(bot, ng):
    ana = await ng.client("ana", "#class", user="a")
    first = await bot.person(ana)
    await ana.rename("anna")
    renamed = await bot.person(ana)
    assert (renamed, renamed.name, renamed.proven_since) == (first, "anna", first.proven_since)
    again = await ng.client("anna_", "#class", user="a")  # her ghost is still there
    second = await bot.person(again)
    assert second == first and second.proven_since > first.proven_since > 0
    await ana.quit()
    assert (await bot.person(again)).proven_since == second.proven_since
    await again.quit()
    assert await bot.person(await ng.client("ana__", "#class", user="a")) == first


async def test_two_connections_as_one_person_prove_nothing_about_each_other(bot, ng):
    ana, twin = [await ng.client(nick, "#class", user="a") for nick in ("ana", "ana_")]
    times = [(await bot.person(client)).proven_since for client in (twin, ana, twin)]
    assert times[0] < times[1] < times[2]


async def test_two_people_behind_one_user_and_host_stay_two(bot, ng):
    one, two = [await ng.client(nick, "#class", user="web") for nick in ("guest1", "guest2")]
    first, second = await bot.person(one), await bot.person(two)
    await one.quit()
    await two.rename("guest1")
    assert first != second == await bot.person(two)


async def test_one_person_across_a_restart_of_the_bot(tmp_path, ng, teacher):
    async with inside(tmp_path, ng) as bot:
        before = await bot.person(teacher)
    await teacher.expect("QUIT")
    async with inside(tmp_path, ng) as bot:
        assert await bot.sender.send(
            RoomId("lab", before.id, private=True), Reply("as I was saying")
        )
        await teacher.expect("PRIVMSG teacher :as I was saying")
        assert bot.sender.platforms["lab"].rooms_of(before) == [ROOM]
        after = await bot.person(teacher)
        assert after == before and after.mentor and after.proven_since > before.proven_since
        assert bot.log().count("logged") == 1


async def test_operators_are_mentors_and_their_nicks_are_not(bot, ng, teacher):
    ana = await ng.client("ana", "#class")
    real = await bot.person(teacher)
    assert real.mentor and (await bot.person(teacher, "mentor")).mentor
    for modes, mentor in (("+lvo 50 ana ana", True), ("-lo ana", False), ("+h ana", False)):
        teacher.send(f"MODE #class {modes}")
        await teacher.sync()
        assert (await bot.person(ana)).mentor is mentor
    await teacher.quit()
    taken = await bot.person(await ng.client("teacher", "#class", user="other"))
    assert taken != real and not taken.mentor


async def test_a_private_answer_follows_the_person_not_the_nick(bot, ng):
    ana, thief = await ng.client("ana", "#class"), await ng.client("thief", "#class")
    asked = await bot.message(ana)
    await ana.rename("anna")
    await thief.rename("ana")
    await bot.logged("thief is now known as ana")
    assert await bot.whisper(asked, "secret")
    await ana.hear("secret")
    await ana.quit()
    await thief.rename("anna")
    await bot.logged("quit")
    assert not await bot.whisper(asked, "secret")
    await thief.ask("!help")
    assert "secret" not in thief.heard()


async def test_someone_in_no_channel_is_looked_up_before_a_late_answer(bot, ng, monkeypatch):
    monkeypatch.setattr("bot.platforms.irc.outbox_writer._TRUST_SECONDS", 0)
    ana = await ng.client("ana")
    asked = await bot.message(ana, "help", "mentor")
    assert await bot.whisper(asked, "hers")
    await ana.hear("hers")
    assert (await bot.person(ana, "mentor")).proven_since > asked.person.proven_since
    await ana.quit()
    assert not await bot.whisper(asked, "secret")
    thief = await ng.client("ana", user="thief")
    assert not await bot.whisper(asked, "secret")
    await thief.sync()
    assert not thief.heard()


@pytest.mark.parametrize("without", [(), ("ircv3_accounttag",)])
async def test_accounts(tmp_path, without):
    async with inspircd(tmp_path / "insp", services=True, without=without) as server:
        op, prof, ana = await asyncio.gather(*map(server.client, ("op", "prof", "ana")))
        await op.join("#class")
        await prof.register("sesame123")
        await prof.join("#class")
        async with inside(tmp_path, server, mentors=["Prof", "ana"]) as bot:
            await ana.join("#class")
            guest = await bot.person(ana)
            assert not guest.mentor and guest.proven_since > 0
            assert (await bot.person(prof)).mentor

            await ana.register("sesame456")
            member = await bot.person(ana)
            assert member == guest and member.mentor and member.proven_since == 0

            away = await server.client("travelling", "#class")
            assert await bot.person(away) != member
            await away.identify("ana", "sesame456")
            assert await bot.person(away) == member
            rows = bot.env.db.execute("SELECT person FROM lines WHERE name = 'travelling'")
            assert {row["person"] for row in rows} == {member.id}

            away.say("LOGOUT", "NickServ")
            await away.expect("logged out")
            out = await bot.person(away)
            assert not out.mentor and out.proven_since > 0


async def test_registering_a_taken_nick_proves_nothing_about_its_past(tmp_path, services):
    async with inside(tmp_path, services) as bot:
        ana = await services.client("ana", "#class")
        await bot.person(ana)
        await ana.quit()
        left = bot.env.now()
        thief = await services.client("ana", "#class")
        await thief.register("sesame123")
        assert (await bot.person(thief)).proven_since > left


async def test_people_behind_a_bridge(bot, ng, teacher):
    relay = await ng.client("relay", "#class")
    teacher.send("MODE #class +o relay")
    await teacher.sync()
    one = await bot.message(relay, "<teacher> hi")
    two = await bot.message(relay, "[discord] <\x0304B\u200bo B\x0f> mentor: help")
    assert (one.text, two.person.name, two.addressed) == ("hi", "Bo B", "help")
    assert not one.person.mentor
    assert len({one.person, two.person, await bot.person(teacher)}) == 3
    assert (await bot.message(relay, "<teacher> again")).person == one.person

    assert not await bot.whisper(one, "secret")
    await relay.hear("teacher: that answer is for you alone")
    assert not await bot.sender.send(RoomId("lab", two.person.id, private=True), Reply("secret"))
    await relay.hear("Bo B: that answer is for you alone")
    assert not any("secret" in line for line in relay.lines + teacher.lines)

    assert (await bot.message(teacher, "<Bo B> hi")).person.name == "teacher"
    await relay.quit()
    fake = await ng.client("relay", "#class", user="fake")
    assert (await bot.message(fake, "<teacher> hi")).person != one.person
