"""A second opinion, from a simulated Discord that others wrote."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

import simcord

from bot.config.discord import DiscordSettings
from bot.core.messages import RoomId
from bot.platforms.discord.client import Client
from bot.platforms.discord.outage import Outage
from tests.support.discord import probes


@asynccontextmanager
async def simulated(chat):
    chat.env.runner.install(probes.COMMANDS.values())
    async with simcord.run(Client(chat.env, DiscordSettings(), Outage(), content=True)) as env:
        server = env.create_guild()
        channel = server.create_text_channel("class")
        ana = server.add_member(env.create_user("ana"))
        await env.restart_bot(
            Client(chat.env, DiscordSettings(channels=[channel.id]), Outage(), content=True)
        )
        room = RoomId(f"discord-{server.id}", str(channel.id))
        yield SimpleNamespace(env=env, channel=channel, ana=ana, log=lambda: chat.log(room))


async def test_a_typed_command_its_edit_and_its_deletion(chat):
    async with simulated(chat) as sim:
        asked = await sim.ana.send(sim.channel, "!echo one")
        reply = sim.channel.last_message
        assert reply.content == "echo one"
        await sim.ana.edit(asked, "!echo two")
        assert (sim.channel.last_message.id, sim.channel.last_message.content) == (
            reply.id,
            "echo two",
        )
        assert "!echo two (edited)" in sim.log()
        await sim.ana.delete(asked)
        assert "echo" not in sim.log()


async def test_slash_commands(chat):
    async with simulated(chat) as sim:
        result = await sim.ana.slash(sim.channel, "echo", words="hi")
        assert (result.response.content, result.ephemeral) == ("echo hi", False)
        result = await sim.ana.slash(sim.channel, "secret")
        assert (result.response.content, result.ephemeral) == ("your secret", True)
        assert "/echo hi" in sim.log() and "secret" not in sim.log()


async def test_autocomplete(chat):
    async with simulated(chat) as sim:
        choices = await sim.ana.autocomplete(sim.channel, "echo", "fruit", "pe")
        assert [choice["value"] for choice in choices] == ["pear"]


async def test_a_picture_has_alt_text(chat):
    async with simulated(chat) as sim:
        await sim.ana.send(sim.channel, "!draw")
        (picture,) = sim.channel.last_message.attachments
        assert (picture.filename, picture.description[:7]) == ("plot.png", "A line.")


async def test_buttons_and_forms_outlast_a_views_lifetime(chat):
    async with simulated(chat) as sim:
        await sim.ana.send(sim.channel, "!poll")
        question = sim.channel.last_message
        await sim.env.advance_time(600)
        result = await sim.ana.click(question, label="A")
        assert (result.response.content, result.ephemeral) == ("got alpha for q1", True)
        form = await sim.ana.click(question, label="Number")
        result = await sim.ana.submit_modal(form, {"value": "0.5"})
        assert (result.response.content, result.ephemeral) == ("got 0.5 for q1", True)
