"""Whether someone is still a mentor, which is asked long after they last spoke."""

from dataclasses import replace

import pytest

from bot.core.messages import RoomId
from tests.support.irc_inside import ROOM, inside


def is_mentor(bot, person, room=ROOM):
    return bot.sender.platforms["lab"].is_mentor(room, person)


@pytest.mark.parametrize(
    "loss", ["MODE #class -o teacher", "PART #class", "KICK #class teacher", "QUIT :bye"]
)
async def test_an_operator_is_one_only_while_the_status_lasts(bot, ng, teacher, loss):
    ana, person = await ng.client("ana", "#class"), await bot.person(teacher)
    await teacher.rename("prof")
    await teacher.rename("teacher")
    private = RoomId("lab", person.id, private=True)
    assert await is_mentor(bot, person) and await is_mentor(bot, person, private)
    assert not await is_mentor(bot, person, RoomId("lab", "#other"))
    teacher.send(loss)
    await ana.expect(loss.split()[0])
    await bot.message(ana)
    assert not await is_mentor(bot, person) and not await is_mentor(bot, person, private)


async def test_nothing_is_confirmed_while_the_bot_is_out(bot, teacher):
    person = await bot.person(teacher)
    teacher.send("KICK #class mentor")
    await bot.logged("kicked")
    assert not await is_mentor(bot, person)


@pytest.mark.parametrize("same", [True, False])
async def test_after_a_restart_the_server_is_asked_who_has_the_nick(tmp_path, ng, teacher, same):
    async with inside(tmp_path, ng) as bot:
        person = await bot.person(teacher)
    await teacher.expect("QUIT")
    if not same:
        await teacher.quit()
        await ng.client("teacher", "#class", user="other")
    async with inside(tmp_path, ng) as bot:
        await bot.message(await ng.client("ana", "#class"))
        assert await is_mentor(bot, person) == same


async def test_a_listed_account_is_one_until_it_leaves_the_list(tmp_path, services):
    await services.client("owner", "#class")
    prof = await services.client("prof", "#class")
    await prof.register("sesame123")
    async with inside(tmp_path, services, mentors=["Prof"]) as bot:
        person = await bot.person(prof)
        await prof.quit()
        assert await is_mentor(bot, person)
        assert not await is_mentor(bot, replace(person, mentor=False))  # a guest with their nick
    async with inside(tmp_path, services, mentors=["prof"]) as bot:
        assert await is_mentor(bot, person)
    async with inside(tmp_path, services) as bot:
        assert not await is_mentor(bot, person)
