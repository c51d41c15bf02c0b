"""`!mydata` and `!forgetme` on a real IRC server, and through discord.py."""

from tests.support import discord, irc
from tests.support.discord.world import EPHEMERAL
from tests.support.traces import traces


async def test_taking_a_nick_gives_no_power_over_its_past(tmp_path):
    home = tmp_path / "home"
    async with irc.ngircd(tmp_path / "ng") as server, irc.bot_process(home, server) as bot:
        ana = await server.client("ana", "#class", user="web")
        await ana.meet()
        ana.say("firstqx")
        ana.say("!mydata lines")
        await ana.expect("PRIVMSG ana :.*firstqx")
        await ana.quit()
        await irc.until(lambda: "ana quit" in bot.log())

        thief = await server.client("ana", "#class", user="web")
        thief.say("secondqx")
        thief.say("!mydata lines")
        assert "firstqx" not in await thief.hear("secondqx")
        thief.say("!forgetme")
        await thief.expect("PRIVMSG ana :.*cannot be undone")
        thief.say("!forgetme yes")
        await thief.expect("PRIVMSG ana :I did not erase.*Only what is newer is erased")
        assert "firstqx" in bot.log() and not traces(home, "secondqx")


async def test_discord_gets_a_file_and_keeps_no_id(tmp_path):
    async with discord.stand_in() as world, discord.bot_process(tmp_path, world) as bot:
        zelda = world.server.join("Zeldaqx")
        await zelda.ask(world.channel, "!sigmoid 0.31415")
        await bot.logged(world.channel, "0.31415")
        assert traces(tmp_path, str(zelda.id))
        answer = await zelda.slash(world.channel, "mydata").answer()
        assert answer["flags"] == EPHEMERAL
        assert answer["attachments"][0]["filename"] == "mydata.json"
        warning = await zelda.ask(zelda.dm, "!forgetme")
        assert "Done" in (await zelda.press(warning, "Erase it all").answer())["content"]
        await world.server.join("bo").ask(world.channel, "!sigmoid 0")
        assert not traces(tmp_path, str(zelda.id), "Zeldaqx", "0.31415")


async def test_an_account_reaches_its_past_from_any_connection(tmp_path):
    home = tmp_path / "home"
    async with (
        irc.inspircd(tmp_path / "insp", services=True) as server,
        irc.bot_process(home, server) as bot,
    ):
        zelda = await server.client("zeldaqx")
        await zelda.register("sesame123")
        await zelda.join("#class")
        await zelda.meet()
        await zelda.ask("!sigmoid 0.31415")
        await zelda.quit()
        await irc.until(lambda: "zeldaqx quit" in bot.log())

        again = await server.client("phone", user="other")
        await again.identify("zeldaqx", "sesame123")
        await again.join("#class")
        again.say("!mydata lines")
        await again.expect("PRIVMSG phone :.*0.31415")
        again.say("!forgetme")
        await again.expect("PRIVMSG phone :.*cannot be undone")
        again.say("!forgetme yes")
        assert (await again.hear("erased")).startswith("Done")
        assert not traces(home, "zeldaqx", "0.31415")
