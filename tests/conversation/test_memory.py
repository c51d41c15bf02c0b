"""A follow-up is as private as what it follows, and lasts no longer."""

from bot.conversation.memory import SECONDS
from tests.conversation.talk import tell
from tests.support.chat import CLASS, EPOCH, chatting

FOLLOW_UP = "and if it's negative?"


async def test_follow_ups_to_a_line_off_the_record_stay_off_it(chat):
    await chat.say("[off] !sigmoid 1.234")
    assert "σ(-1.234)" in await tell(chat, FOLLOW_UP)
    assert "σ(-2.468)" in await tell(chat, "double it")
    await chat.say("!sigmoid 7")
    log = chat.log()
    assert "σ(7)" in log
    assert "1.234" not in log
    assert "2.468" not in log


async def test_a_changed_fit_of_data_off_the_record_stays_off_it(chat):
    await chat.say("[off] !train 1 well; 2 well; 3 ill")
    await chat.say("!sigmoid 7")
    assert "P(" in await tell(chat, "train it again with degree 2")
    assert "σ(7)" in chat.log()
    assert "degree=2" not in chat.log()


async def test_a_deleted_line_cannot_be_followed(chat):
    await chat.say("!sigmoid 1.234", ref="1")
    await tell(chat, "double it", ref="2")
    chat.env.transcript.deleted(CLASS, "1")
    assert "2.468" not in await tell(chat, FOLLOW_UP)


async def test_forgetme_clears_the_turns(chat):
    await chat.say("!sigmoid 1.234")
    await chat.say("!forgetme")
    await chat.say("!forgetme yes")
    assert "σ(3)" not in await tell(chat, "and for 3?")
    assert "1.234" not in repr(vars(chat.env.memory))


async def test_turns_are_one_persons_in_one_room(chat):
    await chat.say("!sigmoid 1.234", private=True)
    assert "1.234" not in await tell(chat, FOLLOW_UP)
    await chat.say("!sigmoid 1.234")
    assert "1.234" not in await tell(chat, FOLLOW_UP, "ben")


async def test_turns_expire(tmp_path):
    clock = [EPOCH]
    async with chatting(tmp_path, now=lambda: clock[0]) as chat:
        await chat.say("!sigmoid 1.234")
        clock[0] += SECONDS
        assert "1.234" not in await tell(chat, FOLLOW_UP)
