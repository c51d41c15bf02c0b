"""What Discord's own app and its install link do, and what only the API can confirm."""

import sqlite3
from contextlib import closing

import pytest

from bot.core import registry
from tests.support.discord.world import EPHEMERAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_text_typed_after_any_command_reaches_the_bot(world, ana, monkeypatch):
    monkeypatch.setattr(ana, "slash", lambda channel, name, /, **values: values)
    for name, command in registry.load().items():
        if command.text:
            assert ana.type_slash(world.lounge, f"/{name} words") == {command.text.name: "words"}


async def test_a_name_is_used_and_a_dash_leaves_the_board(bot, channel, ana):
    await ana.type_slash(channel, "/add 1 1 a; 2 1 a; 5 4 b; 6 5 b").answer()
    assert "8 of 8" in (await ana.type_slash(channel, "/train flowers").answer())["content"]
    assert "4 of 4" in (await ana.type_slash(channel, "/train -").answer())["content"]
    assert "4 of 4" in (await ana.type_slash(channel, "/train l2=0.1").answer())["content"]
    assert "<ana> /train\n" in bot.log(channel)
    assert (await ana.complete(channel, "train", "data", ""))[0] == "-"
    assert "-" not in await ana.complete(channel, "train", "solver", "")


async def test_a_server_with_only_the_commands_is_answered(bot, world):
    server = world.add_commands_to("club")
    channel, bo, admin = (
        server.add_channel("general"),
        server.join("bo"),
        server.join("cy", "Admin"),
    )
    trained = await bo.type_slash(channel, "/train flowers").answer()
    assert "8 of 8" in trained["content"] and trained["attachments"]
    assert (await bo.slash(channel, "secret").answer())["flags"] == EPHEMERAL
    drawn = await bo.slash(channel, "draw").answer()
    assert "echo again" in (await bo.press(drawn, "Again").answer())["content"]
    assert "mentor=False" in (await bo.slash(channel, "who").answer())["content"]
    assert "mentor=True" in (await admin.slash(channel, "who").answer())["content"]
    assert bot.output.count(f"{server.id} has added the bot's commands but not the bot") == 1


async def test_a_mentor_is_one_only_while_discord_says_so(world, channel, ana):
    async def still(member, where=channel):
        return (await ana.ask(where, f"!still {member.id}"))["content"] == "mentor=True"

    kept, demoted, gone, unknown = (world.server.join(name, "Mentor") for name in "abcd")
    for member in (demoted, gone):
        assert "mentor=True" in (await member.ask(channel, "!who"))["content"]
    demoted.roles.clear()
    del world.server.members[gone.id]
    assert [await still(each) for each in (kept, kept, demoted, gone)] == [True, True, False, False]
    assert sum(path.endswith(f"/members/{kept.id}") for _, path in world.requests) == 1
    assert [await still(each, ana.dm) for each in (kept, demoted)] == [True, False]
    assert not await still(world.elsewhere.server.join("e", "Mentor"))
    world.failures.append(("GET", f"members/{unknown.id}", 503))
    assert [await still(unknown), await still(unknown)] == [False, True]


@pytest.mark.parametrize(
    ("withdrawn", "said"), [("two", ["one", "three"]), ("one", ["one", "two", "three"])]
)
async def test_a_reply_is_withdrawn_only_while_it_waits(channel, ana, withdrawn, said):
    ana.say(channel, f"!regret {withdrawn}")
    await channel.expect("sent True")
    assert [each["content"] for each in channel.said()[1:-1]] == said


@pytest.mark.parametrize(("text", "flags"), [("[off] 1 2 a", 0), ("1 2 a", EPHEMERAL)])
async def test_a_quoted_message_keeps_its_off_mark(channel, ana, text, flags):
    earlier = channel.post(ana.user, text, flags=flags)
    assert (await ana.ask(channel, "!read", reply_to=earlier))["content"] == r"read \[off] 1 2 a"


async def test_nothing_of_an_off_record_slash_command_is_kept(bot, channel, ana):
    for line in ("/ask [off] is the quokka late?", "/offer [OFF]quokka", "/echo [off] quokka"):
        await ana.type_slash(channel, line).answer()
    with closing(sqlite3.connect(bot.home / "mentorbot.db")) as db:
        rows = list(db.iterdump())
    assert [row for row in rows if "quokka" in row] == []
    assert [row for row in rows if row.startswith('INSERT INTO "discord_') and ana.id in row] == []


async def test_the_mentors_data_sets_are_suggested_to_the_class_alone(bot, world, channel, ana):
    (bot.home / "datasets").mkdir()
    (bot.home / "datasets/grades.csv").write_text("a,b\n1,2\n")
    club = world.add_commands_to("strangers")
    stranger = club.join("bo")
    for place in (channel, ana.dm):
        assert await ana.complete(place, "data", "name", "grad") == ["grades"]
    for place in (club.add_channel("general"), stranger.dm):
        assert await stranger.complete(place, "data", "name", "grad") == []
