"""What a guest is told about their data after the bot, not they, went away."""

from tests.support.irc_inside import inside


async def test_forgetme_opens_with_what_was_not_erased_and_why(tmp_path, ng):
    ana = await ng.client("ana", "#class")
    async with inside(tmp_path, ng) as bot:
        await ana.ask("!sigmoid 0.31415")
        await ana.ask("!forgetme", to="mentor")
    await ana.expect("QUIT")
    async with inside(tmp_path, ng) as bot:

        async def ask(text):
            before = len(ana.heard())
            await ana.ask(text, to="mentor")
            await bot.whisper(await bot.next(), "end")
            await ana.hear("end$")
            return " ".join(ana.heard()[before:-1])

        assert (await ask("!forgetme yes")).startswith("Nothing is erased yet. I cannot erase")
        told = await ask("!forgetme yes")
        assert told.startswith("I did not erase") and "when I restart" in told
        assert told.endswith("nothing was erased.")
        assert "nothing stored" not in await ask("!mydata")

        await bot.message(ana, "newerqx")
        await ask("!forgetme")
        told = await ask("!forgetme yes")
        assert told.startswith("I did not erase") and "Only what is newer is erased" in told
        assert "0.31415" in bot.log() and "newerqx" not in bot.log()
