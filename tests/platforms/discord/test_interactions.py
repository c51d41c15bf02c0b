"""Slash commands, buttons and forms."""

import pytest

from bot.core import registry
from tests.support.discord.people import buttons
from tests.support.discord.world import EPHEMERAL

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def poll(channel, ana):
    return await ana.ask(channel, "!poll")


async def test_every_command_is_declared_with_its_options(world):
    for name, command in registry.load().items():
        options = {option["name"] for option in world.commands[name]["options"]}
        assert options >= command.options.keys()
        assert ("file" in options) == command.takes_file


async def test_a_slash_command_is_answered_and_logged(bot, channel, ana):
    answer = await ana.slash(channel, "echo", words="a ", fruit="pear").answer()
    assert (answer["content"], answer["flags"]) == ("echo apear", 0)
    assert "<ana> /echo a fruit=pear" in bot.log(channel)
    assert bot.log(channel).count("echo apear") == 1


async def test_a_file_option(channel, ana):
    answer = await ana.slash(channel, "read", words="-", file=("a.csv", b"1,2")).answer()
    assert answer["content"] == "read a.csv=1,2"


async def test_a_picture_and_further_replies(channel, ana):
    assert (await ana.slash(channel, "draw").answer())["attachments"][0]["description"]
    asked = ana.slash(channel, "echo", words="a AND b")
    assert [(await asked.answer(n))["content"] for n in (1, 2)] == ["echo a", "echo b"]


async def test_autocomplete(channel, ana):
    assert await ana.complete(channel, "echo", "fruit", "P") == ["pear", "apple"]
    assert len(await ana.complete(channel, "echo", "fruit", "")) == 25
    assert "help" in await ana.complete(channel, "help", "topic", "hel")


async def test_thirty_slow_commands_are_acknowledged_before_any_is_done(world, channel):
    people = [world.server.join(f"learner{n}") for n in range(30)]
    asked = [each.slash(channel, "echo", words=each.id, wait="3.1") for each in people]
    for person, each in zip(people, asked, strict=True):
        assert (await each.answer())["content"] == f"echo {person.id}"
        assert (each.response["type"], len(each.messages)) == (5, 1)


async def test_it_is_acknowledged_while_it_waits_for_a_download(world, channel, ana):
    world.downloads.clear()
    try:
        ana.say(channel, "!read", files={"a.csv": b"1"})
        asked = ana.slash(channel, "echo", words="behind")
        assert (await asked.acknowledged())["type"] == 5
    finally:
        world.downloads.set()
    assert (await asked.answer())["content"] == "echo behind"


async def test_after_its_token_expires_the_answer_goes_to_the_channel(channel, ana):
    asked = ana.slash(channel, "echo", words="late", wait="0.7")
    await asked.acknowledged()
    asked.created -= 900
    assert (await channel.expect("late"))["content"] == f"<@{ana.id}> echo late"


@pytest.mark.parametrize("wait", ["0", "0.3"])
async def test_a_private_command_leaves_no_trace(bot, channel, ana, wait):
    answer = await ana.slash(channel, "secret", wait=wait).answer()
    assert (answer["content"], answer["flags"]) == ("your secret", EPHEMERAL)
    assert (await ana.press(answer, "Again").answer())["flags"] == EPHEMERAL
    await ana.ask(channel, "!echo end")
    assert len(channel.said()) == 2
    assert "secret" not in bot.log(channel) and "again" not in bot.log(channel)


@pytest.mark.parametrize(("wait", "number"), [("0", 1), ("0.4", 2)])
async def test_a_private_reply_stays_so_after_thinking_in_public(bot, channel, ana, wait, number):
    answer = await ana.slash(channel, "whisper", wait=wait).answer(number)
    assert (answer["content"], answer["flags"]) == ("a whisper", EPHEMERAL)
    assert "a whisper" not in bot.log(channel)


async def test_a_slash_command_in_a_dm(ana):
    answer = await ana.slash(ana.dm, "secret").answer()
    assert (answer["content"], answer["flags"]) == ("your secret", 0)


async def test_a_vote_has_a_private_receipt_and_is_logged_without_its_words(bot, channel, ana):
    question = await poll(channel, ana)
    receipts = [
        await ana.press(question, "A").answer(),
        await ana.press(question, "B" * 79 + "…").answer(),
        await (await ana.fill_in(question, "Number", "0.57")).answer(),
        await ana.slash(channel, "vote", words="gamma").answer(),
    ]
    assert [each["content"] for each in receipts] == [
        "got alpha for q1",
        f"got {'beta' * 50} for q1",
        "got 0.57 for q1",
        "got gamma for nothing",
    ]
    assert {each["flags"] for each in receipts} == {EPHEMERAL}
    await ana.ask(channel, "!echo end")
    log = bot.log(channel)
    assert log.count("<ana> (voted)") == 4
    assert not any(word in log for word in ("alpha", "beta", "0.57", "gamma"))


async def test_a_next_step_says_who_pressed_it(world, channel, ana):
    bo = world.server.join("bo")
    answer = await bo.press(await ana.ask(channel, "!draw"), "Again").answer()
    assert (answer["content"], answer["flags"]) == (f"<@{bo.id}> echo again", 0)


async def test_a_command_with_nothing_to_say_leaves_no_placeholder(bot, world, channel, ana):
    asked = ana.slash(channel, "poll")
    await asked.acknowledged()
    (placeholder,) = asked.messages
    await world.until(lambda: placeholder not in channel.messages)
    await ana.ask(channel, "!echo afterwards")
    assert "<ana> /poll" in bot.log(channel)


async def test_an_unknown_button_is_explained(channel, ana):
    plot = await ana.ask(channel, "!draw")
    buttons(plot)["Again"]["custom_id"] = "from-another-home"
    assert "older version" in (await ana.press(plot, "Again").answer())["content"]


async def test_the_live_count_costs_few_edits_and_closing_disables(world, channel, ana):
    question = await poll(channel, ana)
    ana.say(channel, "!tally 30")
    await world.until(lambda: question["content"] == "Which one?\n-# 30 answered")
    assert sum(path.endswith(question["id"]) for _, path in world.requests) <= 5
    assert not any(each["disabled"] for each in buttons(question).values())
    ana.say(channel, "!tally close")
    await world.until(lambda: question["content"] == "Which one?\n-# Closed")
    assert [each["disabled"] for each in buttons(question).values()] == [True] * 25


async def test_a_private_question_is_closed_too(world, channel, ana):
    question = await ana.slash(channel, "riddle").answer()
    ana.say(channel, "!tally close")
    await world.until(lambda: buttons(question)["A"]["disabled"])
    assert question["flags"] == EPHEMERAL


async def test_a_closed_dm_gets_the_remedy_in_private(world, channel, ana):
    world.closed_dms[ana.id] = 50007
    asked = ana.slash(channel, "nudge", words=ana.id)
    await world.until(lambda: any("allow direct" in each["content"] for each in asked.messages))
    assert all(each["flags"] == EPHEMERAL for each in asked.messages if "DM" in each["content"])
