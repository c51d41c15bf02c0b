"""A class with the real `mentorbot run`, from the first command to kill -9."""

import asyncio

from tests.support.irc import Bot, bot_process, free_ports, until


async def test_a_class_on_ngircd_survives_kill_9(tmp_path, ng, teacher):
    ana = await ng.client("ana", "#class")
    async with bot_process(tmp_path / "home", ng) as bot:
        assert "[off]" in await ana.hear("logged")
        assert "0.5744" in await ana.ask("!sigmoid 0.3")
        assert "0.5744" in await ana.ask("mentor: sigmoid 0.3")
        assert "0.8808" in await ana.ask("sigmoid 2", to="mentor")
        assert "0.9526" in await ana.ask("[off] !sigmoid 3")
        assert "length limit" in await ana.ask("!train " + "1,2,a; 2,1,b; " * 34)

        await ana.ask("!add 1,1,blue; 2,1,blue; 4,2,red; 5,1,red")
        assert "8 of 8" in await ana.ask("!train flowers")
        await ana.hear("→ length")
        before = await ana.ask("!predict 4.5 1")
        assert "red" in before

        await bot.restart()
        await ana.expect(r"^:mentor!\S+ JOIN")
        await ana.rename("anna")
        assert await ana.ask("!predict 4.5 1") == before.replace("ana", "anna", 1)
        assert "4 of 4" in await teacher.ask("!train")
        assert await bot.stop() == 0

    log = bot.log()
    assert "<ana> !sigmoid 0.3" in log and "<mentor> ana: σ(0.3)" in log
    assert "0.8808" not in log and "0.9526" not in log
    assert log.count("gap: mentor is back") == log.count("is logged") == 1
    assert log.splitlines()[-1].endswith("gap: mentor is away: it was stopped")
    plots = list(bot.home.glob("logs/lab/#class/plots/*.png"))
    assert plots and all(plot.name in log for plot in plots)
    assert "Traceback" not in bot.output


async def test_a_crowd_on_strict_inspircd_with_tls_and_sasl(tmp_path, services):
    names = ["botacct", *(f"learner{n}" for n in range(12))]
    account, *learners = await asyncio.gather(*(services.client(n, "#class") for n in names))
    await account.register("sesame123")
    settings = {
        "url": f"ircs://127.0.0.1:{services.tls_port}",
        "ca_file": str(services.cert),
        "account": "botacct",
        "burst": None,
        "lines_per_second": None,
    }
    env = {"MENTORBOT_LAB_SASL_PASSWORD": "sesame123"}
    async with bot_process(tmp_path / "home", services, env=env, **settings) as bot:
        await account.hear("logged")
        for n, learner in enumerate(learners):
            learner.say(f"!sigmoid {n}" if n else "!train flowers")
        await until(lambda: all(f"{name}: " in " ".join(account.heard()) for name in names[1:]))
        assert len(account.heard()) < 7
        account.send("WHOIS mentor")
        await account.expect(" 330 .* botacct ")
    assert "gap" not in bot.log() and "sesame123" not in bot.output


async def test_one_address_is_all_the_set_up(tmp_path, ng, teacher):
    bot = Bot(tmp_path / "home", ["--irc", f"{ng.url}/#class"])
    (bot.home / "config.toml").write_text(f'[web]\nlisten = "127.0.0.1:{free_ports(1)[0]}"')
    await bot.start()
    try:
        await teacher.hear("logged")
        assert "0.5744" in await teacher.ask("!sigmoid 0.3")
        assert "0.5744" in bot.log()
    finally:
        bot.kill()
