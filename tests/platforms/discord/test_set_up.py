"""What the operator is told, at start-up and by the check."""

import asyncio
import re

import aiohttp
import pytest
from pydantic import ValidationError

from bot.config import Config
from bot.config.discord import DiscordSettings
from bot.platforms.discord import check
from bot.platforms.discord.outage import Outage
from tests.support.discord import bot_process, stand_in
from tests.support.discord.launch import addresses
from tests.support.discord.world import TOKEN
from tests.support.irc import free_ports, ngircd, until


def irc_table(url):
    return f'[[irc]]\nurl = "{url}"\nchannels = ["#class"]'


async def test_without_the_content_intent_it_carries_on(tmp_path):
    async with stand_in() as world:
        world.content_intent = False
        channel, ana, name = world.channel, world.server.join("ana"), f"<@{world.bot['id']}>"
        async with bot_process(tmp_path, world) as bot:
            unread = ana.say(channel, "!echo unread")
            assert (await ana.ask(channel, f"{name} maths `!help`"))["content"] == "`/help`"
            reply = await ana.ask(channel, f"{name} read", reply_to=unread)
            assert "cannot read the message that you replied to" in reply["content"]
            assert (await ana.slash(channel, "echo", words="a").answer())["content"] == "echo a"
            assert (await ana.ask(ana.dm, "echo b"))["content"] == "echo b"
            assert bot.output.count("Message Content intent is off") == 1
            assert "transcript" in bot.output and "Traceback" not in bot.output


async def test_slash_only_reads_no_message(tmp_path):
    async with stand_in() as world, bot_process(tmp_path, world, slash_only=True) as bot:
        channel, ana = world.channel, world.server.join("ana")
        ana.say(channel, f"<@{world.bot['id']}> echo typed")
        answer = await ana.slash(channel, "maths", words="try `!help`").answer()
        assert answer["content"] == "try `/help`"
        assert len(channel.said()) == 2
        assert not world.gateway.reads_content
        assert "typed" not in bot.log(channel) and "intent" not in bot.output


async def test_a_bad_token_leaves_irc_up_and_reaches_no_log(tmp_path):
    env = {"MENTORBOT_DISCORD_TOKEN": "a.wrong.token"}
    async with (
        stand_in() as world,
        ngircd(tmp_path / "irc") as irc,
        bot_process(tmp_path, world, config=irc_table(irc.url), env=env, wait=False) as bot,
    ):
        await bot.printed("Discord refused the token: press Reset Token")
        ana = await irc.client("ana", "#class")
        await ana.meet()
        assert "echo up" in await ana.ask("!echo up")
        assert "Traceback" not in bot.output
    files = (file for file in tmp_path.rglob("*") if file.is_file())
    assert not any(b"a.wrong.token" in file.read_bytes() for file in files)


async def test_a_dead_irc_server_leaves_discord_up(tmp_path):
    async with (
        stand_in() as world,
        ngircd(tmp_path / "irc") as irc,
        bot_process(tmp_path, world, config=irc_table(irc.url)),
    ):
        await (await irc.client("ana", "#class")).meet()
        irc.kill()
        assert (await world.server.join("bo").ask(world.channel, "!echo up"))[
            "content"
        ] == "echo up"
    files = (file for file in tmp_path.rglob("*") if file.is_file())
    assert not any(TOKEN.encode() in file.read_bytes() for file in files)


async def test_it_waits_before_discord_would_reset_its_token(tmp_path):
    async with stand_in() as world:
        world.sessions_left = 5
        async with bot_process(tmp_path, world, wait=False) as bot:
            await bot.printed("waits 60 minutes")
            assert world.sessions_left == 5


@pytest.fixture
async def examined(monkeypatch):
    async with stand_in() as world:
        for address in addresses(world.url):
            monkeypatch.setattr(*address)
        monkeypatch.setenv("MENTORBOT_DISCORD_TOKEN", TOKEN)
        yield world


async def problems(*channels, **settings):
    return await check(Config(), DiscordSettings(channels=channels, **settings))


async def test_the_check_passes_a_good_set_up_without_connecting(examined):
    thread = examined.channel.add_thread("one")
    assert await problems(examined.channel.id, thread.id) == []
    assert examined.sessions_left == 1000


async def test_the_check_names_each_problem(examined):
    examined.content_intent = False
    examined.channel.deny("attach_files", "read_message_history")
    hidden = examined.server.add_channel("hidden")
    hidden.deny("view_channel")
    intent, lacks, unseen, gone = await problems(examined.channel.id, hidden.id, "1" * 18)
    assert "Message Content intent is off" in intent
    assert "lacks Attach Files and Read Message History in #class on ml: allow" in lacks
    assert f"{hidden.id} was deleted, or is hidden" in unseen
    assert "1" * 18 in gone
    examined.servers.clear()
    invite, channels = await problems(slash_only=True)
    assert "oauth2/authorize" in invite and "add the class channel" in channels


@pytest.mark.parametrize(("token", "remedy"), [("wrong", "Reset Token"), ("", ".env")])
async def test_the_check_of_the_token(examined, monkeypatch, token, remedy):
    monkeypatch.setenv("MENTORBOT_DISCORD_TOKEN", token)
    (problem,) = await problems()
    assert remedy in problem


async def test_the_check_when_discord_fails(examined):
    examined.failures.append(("GET", "users", 503))
    (problem,) = await problems()
    assert problem.startswith("Cannot reach Discord")


def test_a_channel_is_its_id_or_its_link():
    key = 123456789012345678
    given = [key, str(key), f"https://discord.com/channels/987654321098765432/{key}"]
    assert DiscordSettings(channels=given).channels == (key,) * 3
    with pytest.raises(ValidationError, match="Copy Link"):
        DiscordSettings(channels=["#class"])


async def test_a_gateway_that_is_down_at_first_costs_one_line(tmp_path):
    async with stand_in() as world:
        world.gateway.down = True
        async with bot_process(tmp_path, world, wait=False) as bot:
            await until(lambda: world.gateway.attempts >= 2)
            world.gateway.down = False
            await bot.printed("Connected to Discord")
            assert bot.output.count("Cannot reach Discord (503") == 1
            assert bot.output.count("Invite the bot") == 1
            assert "Traceback" not in bot.output


@pytest.mark.looptime
async def test_the_waits_grow_until_the_outage_ends(caplog):
    outage, clock = Outage(), asyncio.get_running_loop().time

    async def waited():
        start = clock()
        await outage.wait(OSError("down"))
        return round(clock() - start)

    assert [await waited() for _ in range(8)] == [1, 2, 4, 8, 16, 32, 60, 60]
    outage.end()
    assert await waited() == 1
    assert len(caplog.records) == 2


async def test_a_link_loses_its_powers_with_the_mentors_role(tmp_path):
    (port,) = free_ports(1)
    config = f'[web]\nlisten = "127.0.0.1:{port}"\npublic_url = "http://127.0.0.1:{port}"'
    async with (
        stand_in() as world,
        bot_process(tmp_path, world, config=config),
        aiohttp.ClientSession() as http,
    ):
        for demoted in (False, True):
            mentor = world.server.join(f"mentor{demoted}", "Mentor")
            answer = await mentor.type_slash(world.channel, "/log report").answer()
            if demoted:
                mentor.roles.clear()
            async with http.get(re.search("<(http.*?)>", answer["content"])[1]) as response:
                assert response.ok != demoted
