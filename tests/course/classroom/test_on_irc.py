"""The whole logistic class on a real IRC server, with the pauses taken out."""

import asyncio
import re

from bot.course.engine import pace
from bot.course.engine.lesson import QUESTIONS
from tests.support.irc import PATIENCE, ngircd, until
from tests.support.irc_inside import ROOM, inside
from tests.support.learner import reply_to, state_of


async def test_a_whole_class(tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "reading", lambda *args, **kwargs: 0.001)
    for name in ("SECOND_THOUGHTS", "ARRIVALS", "PLAY", "AFTER_COMMAND", "LULL"):
        monkeypatch.setattr(pace, name, 0.001)
    async with ngircd(tmp_path) as server:
        teacher = await server.client("teacher", "#class")
        async with inside(tmp_path, server) as bot:
            silent = await server.client("flo", "#class")
            room = {name: await server.client(name, "#class") for name in ("ana", "bo", "cy")}
            teacher.say("!lesson start logistic")
            await silent.hear("Who is here")
            teacher.say("!lesson pause")  # so that the roll call waits for all
            await silent.hear("Paused")
            for client in room.values():
                await bot.message(client)
                await client.sync()
            await until(lambda: len(state_of(bot, ROOM).attendees) == 3)
            teacher.say("!lesson resume")
            await take_part(bot, server, room)
            await silent.hear("Thank you all")
            minutes = bot.env.minutes.of(1)

    heard = silent.heard()
    assert minutes.attendance == ("ana", "bo", "cy_", "ed") and len(minutes.sections) == 10
    assert {(each.right, each.answered) for each in minutes.results} == {(2, 2), (3, 3)}  # not bo's
    assert sum("Let me put it another way" in line for line in heard) == 1
    assert sum("people solved it" in line for line in heard) == 4
    assert not any(re.match(r"bo[:,] .*(Got it|slip|Why not)", line) for line in heard)
    assert not any("←" in line for line in heard)  # which marks a learner's own text plot
    assert any("so far" in line for line in room["ed"].heard(to="ed"))


async def take_part(bot, server, room):
    """bo is always wrong, in private, and once lost; ed comes late; cy comes back as cy_."""
    done = 0
    while True:
        async with asyncio.timeout(PATIENCE):
            while (state := state_of(bot, ROOM)) and not (state.open_card and state.opened > done):
                await asyncio.sleep(0.005)
        if state is None:
            return
        card, done = state.open_card, state.opened
        if card.id == "logistic/why-it-tilts":
            room["ed"] = await server.client("ed", "#class")
            await room["ed"].ask("!recap", "mentor")
            await room["cy"].quit()
            room["cy"] = await server.client("cy_", "#class", user="cy")
            room["bo"].say("!lost", "mentor")
            await room["ana"].hear("another way")
        for name, client in room.items():
            wrong = name == "bo" and card.kind in QUESTIONS
            client.say(reply_to(card, right=not wrong), "mentor" if wrong else "#class")
