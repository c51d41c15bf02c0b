"""Restarts and lost sessions."""

from datetime import datetime

from bot.core.messages import RoomId
from bot.storage import database
from bot.transcript.store import lines
from tests.support.discord import bot_process, stand_in
from tests.support.discord.people import buttons


async def test_buttons_counts_and_edits_survive_a_kill(tmp_path):
    async with stand_in() as world, bot_process(tmp_path, world) as bot:
        channel, ana = world.channel, world.server.join("ana")
        asked = ana.say(channel, "!echo old")
        reply = await channel.expect("echo old")
        question = await ana.ask(channel, "!poll")
        await ana.ask(channel, "!echo all saved")
        await bot.restart()
        assert (await ana.press(question, "A").answer())["content"] == "got alpha for q1"
        filled = await ana.fill_in(question, "Number", "3")
        assert (await filled.answer())["content"] == "got 3 for q1"
        channel.edit(asked, content="!echo new")
        ana.say(channel, "!tally close")
        await world.until(lambda: buttons(question)["A"]["disabled"])
        await world.until(lambda: reply["content"] == "echo new")
        assert sum("public threads" in each["content"] for each in channel.said()) == 1
        assert "-- gap: the bot was away until" in bot.log(channel)
        assert await bot.stop() == 0  # SIGTERM
        assert world.faults == []
        assert "Traceback" not in bot.output and "Unclosed" not in bot.output


async def test_a_new_session_fills_in_what_it_missed(tmp_path):
    async with stand_in() as world:
        channel, ana = world.channel, world.server.join("ana")
        ana.say(channel, "from before the notice")
        async with bot_process(tmp_path, world) as bot:
            regretted, reworded = ana.say(channel, "regret"), ana.say(channel, "first wording")
            await ana.ask(channel, "!poll")
            await ana.ask(channel, "!echo before")
            world.gateway.drop(resumable=False)
            channel.delete(regretted)
            channel.edit(reworded, content="second wording")
            missed = ana.say(channel, "!echo missed")
            for text in ("!vote alpha", "yes", "[off] aside", *(f"line {n}." for n in range(120))):
                ana.say(channel, text)
            thread = channel.add_thread("new")
            ana.say(thread, "in a new thread")
            await world.until(lambda: world.gateway.sessions == 2)
            assert (await ana.ask(channel, "!echo after"))["content"] == "echo after"
            await bot.logged(thread, "<ana> in a new thread")
            log = bot.log(channel)
    wanted = ["second wording (edited)", "!echo before", "-- gap: ", "!echo missed"]
    wanted += [*(f"line {n}." for n in range(120)), "!echo after"]
    assert [log.count(text) for text in wanted] == [1] * len(wanted)
    assert sorted(wanted, key=log.index) == wanted
    assert "123 messages filled in" in log
    assert log.count("<ana> (voted)") == 2
    for text in ("alpha", "yes", "aside", "regret", "first wording", "before the notice"):
        assert text not in log
    assert not any("missed" in each["content"] for each in channel.said())
    db = database.connect(tmp_path / "mentorbot.db")
    (line,) = lines.with_ref(db, RoomId(f"discord-{world.server.id}", channel.id), missed["id"])
    db.close()
    assert abs(line.at - datetime.fromisoformat(missed["timestamp"]).timestamp()) < 0.5
    assert world.faults == []


async def test_a_gap_that_cannot_be_read_is_marked_and_erases_nothing(tmp_path):
    async with stand_in() as world, bot_process(tmp_path, world) as bot:
        channel, ana = world.channel, world.server.join("ana")
        await ana.ask(channel, "!echo before")
        bot.kill()
        channel.deny("read_message_history")
        ana.say(channel, "unseen")
        await bot.start()
        log = await bot.logged(channel, "it may not read what was said meanwhile")
        assert "<ana> !echo before" in log and "unseen" not in log
        await bot.printed("lacks Read Message History in #class")


async def test_the_notice_comes_once_the_bot_may_speak(tmp_path):
    async with stand_in() as world:
        world.channel.deny("send_messages")
        async with bot_process(tmp_path, world) as bot:
            await bot.printed("lacks Send Messages in #class")
            assert "is logged" not in bot.log(world.channel)
            world.channel.deny()
            await world.channel.expect("public threads")
            assert world.faults == []
