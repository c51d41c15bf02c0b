"""Typed commands, mentions and DMs."""

import pytest

from tests.support.discord.people import buttons

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_command_gets_a_reply_and_chatter_gets_none(channel, ana):
    ana.say(channel, "echo is a word")
    asked = ana.say(channel, "!echo hello")
    reply = await channel.expect("", since=asked["id"])
    assert reply["content"] == "echo hello"
    assert str(reply["message_reference"]["message_id"]) == asked["id"]
    assert len(channel.said()) == 2  # with the logging notice


async def test_mentions_of_the_bot_or_its_role(world, channel, ana):
    name, role = f"<@{world.bot['id']}>", f"<@&{world.server.roles['mentorbot'][0]}>"
    for text in (f"{name} echo hi", f"{name}: !echo hi", f"{role} echo hi", f"echo hi {name}"):
        assert (await ana.ask(channel, text))["content"] == "echo hi"


async def test_a_dm_needs_no_prefix(ana):
    assert (await ana.ask(ana.dm, "echo hi"))["content"] == "echo hi"


async def test_other_bots_are_logged_but_not_answered(bot, world, channel, ana):
    other = world.server.join(world.user("robot") | {"bot": True})
    other.say(channel, "!echo beep")
    assert (await ana.ask(channel, "!echo human"))["content"] == "echo human"
    assert "<robot> !echo beep" in bot.log(channel)


async def test_users_text_is_no_markup_and_maths_is_code(channel, ana):
    reply = await ana.ask(channel, "!echo @everyone *a* b_c_d")
    assert reply["content"].replace("\u200b", "") == r"echo @everyone \*a\* b\_c\_d"
    assert (await ana.ask(channel, r"!maths so `2\*w_1*x_1`"))["content"] == "so `2*w_1*x_1`"


@pytest.mark.parametrize("kind", ["png", "gif"])
async def test_a_picture_is_inline_with_alt_text(world, channel, ana, kind):
    reply = await ana.ask(channel, f"!draw {kind}")
    (picture,) = reply["attachments"]
    assert (picture["filename"], world.files[picture["id"]]) == (f"plot.{kind}", b"picture")
    assert picture["description"].startswith("A line.")
    assert list(buttons(reply)) == ["Again"]


async def test_a_long_result_is_a_summary_and_a_file(world, channel, ana):
    reply = await ana.ask(channel, "!large")
    assert reply["content"].startswith("In short\n")
    assert "huge.bin" in reply["content"]
    assert [world.files[file["id"]] for file in reply["attachments"]] == [b"a_long_row\n" * 500]


async def test_people_can_send_twice_what_the_bot_can(world, channel, ana):
    (file,) = (await ana.ask(channel, "!echo " + "*" * 3994))["attachments"]
    assert world.files[file["id"]] == b"echo " + b"*" * 3994


async def test_files_and_the_message_replied_to(channel, ana):
    assert (await ana.ask(channel, "!read", files={"a.csv": b"1"}))["content"] == "read a.csv=1"
    earlier = ana.say(channel, "2 1 blue", files={"b.csv": b"2", "photo.png": b"x"})
    reply = await ana.ask(channel, "!read", reply_to=earlier)
    assert reply["content"] == "read 2 1 blue b.csv=2"
    assert (await ana.ask(channel, "!read", reply_to=reply))["content"] == "read"


async def test_a_reply_that_comes_without_the_message_replied_to(channel, ana):
    where = {"message_id": ana.say(channel, "3 1 red")["id"], "channel_id": channel.id}
    channel.post(ana.user, "!read", message_reference=where)
    await channel.expect("read 3 1 red")


async def test_a_slow_download_keeps_its_place_and_holds_up_no_other_room(bot, world, channel, ana):
    world.downloads.clear()
    try:
        ana.say(channel, "holiday", files={"never-read.csv": b"0"})
        assert (await ana.ask(channel, "!echo first"))["content"] == "echo first"
        ana.say(channel, "!read", files={"a.csv": b"1"})
        ana.say(channel, "!echo last")
        await ana.ask(world.lounge, "!echo meanwhile")
        assert len(channel.said()) == 2
    finally:
        world.downloads.set()
    await channel.expect("last")
    assert [each["content"] for each in channel.said()[2:]] == ["read a.csv=1", "echo last"]
    assert bot.log(channel).index("!read [a.csv]") < bot.log(channel).index("!echo last")


async def test_a_burst_is_answered_in_order_through_a_rate_limit(world, channel, ana):
    world.failures.append(("POST", f"{channel.id}/messages", 429))
    for n in range(20):
        ana.say(channel, f"!echo {n}")
    await channel.expect("echo 19")
    assert [each["content"] for each in channel.said()[1:]] == [f"echo {n}" for n in range(20)]


async def test_a_reply_outlasts_a_failing_api(world, channel, ana):
    world.failures.append(("POST", f"{channel.id}/messages", 503))
    assert (await ana.ask(channel, "!echo still"))["content"] == "echo still"


async def test_files_that_cannot_be_had(world, channel, ana):
    reply = await ana.ask(channel, "!read", files={"big.csv": bytes(10 * 2**20 + 1)})
    assert reply["content"] == '"big.csv" is over my limit of 10 MB for a file.'
    asked = ana.say(channel, "!read", files={"expired.csv": b"1"})
    del world.files[asked["attachments"][0]["id"]]
    await channel.expect("attach it again", since=asked["id"])


async def test_typing_shows_during_work(world, channel, ana):
    reply = await ana.ask(channel, "!echo slow wait=2.5")
    assert (reply["content"], channel.typing) == ("echo slow", 1)


async def test_an_edit_updates_the_replies(bot, world, channel, ana):
    asked = ana.say(channel, "!echo one AND two")
    await channel.expect("two")
    first = channel.said()[1]
    channel.edit(asked, content="!echo three")
    await world.until(lambda: [each["content"] for each in channel.said()[1:]] == ["echo three"])
    assert channel.said()[1] is first
    log = await bot.logged(channel, "!echo three (edited)")
    assert "one" not in log and "two" not in log and "ana: echo three" in log
    channel.edit(asked, content="never mind")
    await world.until(lambda: len(channel.said()) == 1)


async def test_a_link_preview_is_no_edit(bot, channel, ana):
    asked = ana.say(channel, "!echo once")
    channel.announce("MESSAGE_UPDATE", asked)
    await channel.expect("after", since=ana.say(channel, "!echo after")["id"])
    assert "(edited)" not in bot.log(channel)


async def test_a_private_answer_is_a_dm(bot, channel, ana):
    ana.say(channel, "!secret")
    await ana.dm.expect("your secret")
    assert len(channel.said()) == 1
    assert "your secret" not in bot.log(channel)


@pytest.mark.parametrize("code", [50007, 50278])
async def test_a_closed_dm_gets_the_remedy(world, channel, ana, code):
    world.closed_dms[ana.id] = code
    reply = await ana.ask(channel, "!secret")
    assert "allow direct messages" in reply["content"]
    assert "your secret" not in reply["content"]


async def test_a_receipt_is_at_most_a_reaction(world, channel, ana):
    asked = ana.say(channel, "!vote b")
    await world.until(lambda: asked["reactions"])
    channel.deny("add_reactions")
    ana.say(channel, "!vote c")
    assert (await ana.ask(channel, "!echo next"))["content"] == "echo next"
    assert (len(channel.said()), ana.dm.said()) == (2, [])


async def test_only_those_who_turned_to_the_bot_get_dms(world, channel, ana):
    bo = world.server.join("bo")
    bo.say(channel, "just listening")
    assert (await ana.ask(channel, f"!nudge {bo.id}"))["content"] == "sent False"
    await bo.ask(channel, "!echo hello")
    assert (await ana.ask(channel, f"!nudge {bo.id}"))["content"] == "sent True"
    assert [each["content"] for each in bo.dm.said()] == ["psst"]
