"""Who is who, what is logged, and what a missing permission does."""

import time

import pytest

from tests.support.irc import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


def everything_logged(bot):
    return "".join(file.read_text("utf-8") for file in bot.home.glob("logs/**/*.log"))


@pytest.mark.parametrize(("roles", "mentor"), [([], False), (["Mentor"], True), (["Admin"], True)])
async def test_mentors(world, channel, roles, mentor):
    member = world.server.join("someone", *roles)
    assert f"mentor={mentor}" in (await member.ask(channel, "!who"))["content"]
    assert f"mentor={mentor}" in (await member.slash(channel, "who").answer())["content"]


async def test_a_dm_finds_the_class_of_someone_who_never_spoke(world):
    member = world.elsewhere.server.join("quiet", "Mentor")
    reply = await member.ask(member.dm, "who")
    assert reply["content"] == f"`mentor=True room=discord/{member.id} rooms={world.elsewhere.id}`"


async def test_servers_are_kept_apart(world, channel):
    here = world.server.join("both", "Mentor")
    there = world.elsewhere.server.join(here.user)
    assert f"rooms={channel.id}`" in (await here.ask(channel, "!who"))["content"]
    reply = await there.ask(world.elsewhere, "!who")
    assert (
        reply["content"] == f"`mentor=False room={world.elsewhere.id} rooms={world.elsewhere.id}`"
    )
    direct = (await here.ask(here.dm, "who"))["content"]
    assert "mentor=False" in direct
    assert f"rooms={world.elsewhere.id},{channel.id}," in direct


async def test_a_thread_is_a_room_under_its_channels_rules(bot, channel, ana):
    thread = channel.add_thread("homework")
    assert f"room={thread.id} rooms={thread.id}" in (await ana.ask(thread, "!who"))["content"]
    assert "<ana> !who" in bot.log(thread)
    assert "!who" not in bot.log(channel)
    private = channel.add_thread("mentors", private=True)
    for place, group in ((channel, channel), (thread, channel), (private, private)):
        assert (await ana.ask(place, "!group"))["content"] == group.id


async def test_elsewhere_commands_work_unlogged(bot, world, channel, ana):
    private = channel.add_thread("mentors", private=True)
    for place in (world.lounge, world.lounge.add_thread("talk"), private, ana.dm):
        assert (await ana.ask(place, "!echo unlogged"))["content"] == "echo unlogged"
        await ana.slash(place, "echo", words="unlogged").answer()
    await ana.ask(channel, "[off] !echo unlogged")
    await ana.slash(channel, "echo", words="[off] unlogged").answer()
    assert "unlogged" not in everything_logged(bot)


async def test_deletions_erase_the_text(bot, channel, ana):
    said = [ana.say(channel, f"regret {n}") for n in range(3)]
    reply = await ana.ask(channel, "!echo kept")
    response = await ana.slash(channel, "echo", words="regret").answer()
    await ana.ask(channel, "!echo end")
    channel.delete(said[0])
    channel.delete(*said[1:])
    channel.delete(reply, response, channel.said()[0])
    await channel.expect("after", since=ana.say(channel, "!echo after")["id"])
    log = bot.log(channel)
    assert "regret" not in log and "ana: echo kept" not in log and "public threads" not in log
    assert "<ana> !echo kept" in log


async def test_a_deletion_cannot_overtake_its_message(bot, world, channel, ana):
    world.downloads.clear()
    try:
        channel.delete(ana.say(channel, "!read regret", files={"a.csv": b"1"}))
        await ana.ask(world.lounge, "!echo meanwhile")
    finally:
        world.downloads.set()
    await channel.expect("read regret")
    await ana.ask(channel, "!echo end")
    assert "regret" not in bot.log(channel)


async def test_without_attach_files_the_plot_is_text(bot, channel, ana):
    channel.deny("attach_files")
    reply = await ana.ask(channel, "!draw")
    assert "`o | x`" in reply["content"] and "I need Attach Files" in reply["content"]
    await bot.printed(f"lacks Attach Files in #{channel.name} on ml: allow")


async def test_without_history_a_reply_names_its_asker(channel, ana):
    channel.deny("read_message_history")
    assert (await ana.ask(channel, "!echo hi"))["content"] == f"<@{ana.id}> echo hi"


async def test_threads_have_their_own_permission_to_speak(bot, channel, ana):
    thread = channel.add_thread("muted")
    channel.deny("send_messages_in_threads")
    ana.say(thread, "!echo hi")
    await bot.printed("lacks Send Messages in Threads in #muted")
    channel.deny("send_messages")
    assert (await ana.ask(thread, "!echo again"))["content"] == "echo again"


async def test_a_deleted_channel_is_reported_once(bot, world, channel, ana):
    ana.say(channel, "!echo too late wait=0.2")
    channel.remove()
    await until(
        lambda: world.requests.count(("POST", f"/api/v10/channels/{channel.id}/messages")) > 1
    )
    await ana.ask(world.lounge, "!echo still here")
    assert bot.output.count(f"channel {channel.id} was deleted") == 1


async def test_start_up_prints_the_invite_link(bot, world):
    wanted = f"client_id={world.bot['id']}&scope=bot+applications.commands&permissions=309237763072"
    assert wanted in bot.output


async def test_a_resumed_session_replays_what_it_missed(bot, world, channel, ana):
    sessions = world.gateway.sessions
    world.gateway.drop(resumable=True)
    assert (await ana.ask(channel, "!echo replayed"))["content"] == "echo replayed"
    assert world.gateway.sessions == sessions
    assert bot.log(channel).count("!echo replayed") == 1
    assert "gap" not in bot.log(channel)


async def test_emoji_and_times_are_read_as_people_see_them(bot, world, channel, ana):
    ana.say(channel, "see you <t:1800000000:F> <:cat:123456789012345678>")
    await bot.logged(channel, "<ana> see you 2027-01-15 08:00 UTC :cat:")
    teacher, soon = world.server.join("teacher", "Mentor"), int(time.time()) + 86_400
    reply = await teacher.slash(channel, "schedule", plan=f"logistic <t:{soon}:R>").answer()
    assert time.strftime("%Y, %H:%M UTC", time.gmtime(soon)) in reply["content"]
    assert "Logistic" in (await ana.ask(channel.add_thread("side"), "!schedule"))["content"]


async def test_a_command_that_is_answered_by_dm_gets_a_sign_in_the_channel(world, channel, ana):
    asked = ana.say(channel, "!mydata")
    await ana.dm.expect("about you")
    assert await world.until(lambda: asked["reactions"]) == ["📨"]
