"""Settings, passwords and certificates, and what the operator is told when they are wrong."""

import asyncio
import subprocess

import pytest
from pydantic import ValidationError

from bot.config import Config, Home, explain
from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.platforms.irc.checks import check
from tests.support.irc import free_ports, ngircd, until
from tests.support.irc_inside import inside, table


async def problems(folder, server, *, running=False, **settings):
    config = Config.model_validate({"irc": [table(server, **settings)]})
    return " ".join(await check(config, Home(folder, folder), config.irc[0], running=running))


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("ircs://irc.example.net/#class", ("irc.example.net", 6697, True, ("#class",))),
        ("IRC://Host:7000/#a,%23b,c", ("host-7000", 7000, False, ("#a", "#b", "#c"))),
        ("irc://[::1]##ml", ("::1", 6667, False, ("##ml",))),
        ("ircs://host", ("host", 6697, True, ())),
    ],
)
def test_addresses(url, expected):
    settings = IrcSettings(url=url)
    assert (settings.network, settings.port, settings.tls, settings.channels) == expected


def test_a_key_in_the_address_and_the_names_of_secrets():
    settings = IrcSettings(url="ircs://irc.example.net/#class?key=sesame")
    assert settings.key_of("#Class") == "sesame" and "sesame" not in repr(settings)
    assert settings.secret_name("SASL") == "MENTORBOT_IRC_EXAMPLE_NET_SASL_PASSWORD"


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"url": "irc.example.net"}, "ircs://"),
        ({"url": "irc://host:99999"}, "ircs://"),
        ({"url": "irc://a..b"}, "ircs://"),
        ({"url": "irc://me:sesame@host"}, "do not go in the address"),
        ({"password": "sesame"}, ".env"),
        ({"channels": ["#class sesame"]}, "keys"),
        ({"keys": {"#other": "sesame"}}, "not among the channels"),
        ({"nick": "my bot"}, "letters"),
        ({"name": "console"}, "one word"),
        ({"lines_per_second": 0}, "greater than 0"),
        ({"chanels": []}, '"channels"'),
    ],
)
def test_bad_settings_name_the_cause_and_no_secret(settings, said):
    with pytest.raises(ValidationError) as refused:
        IrcSettings.model_validate({"url": "irc://host", **settings})
    assert said in explain(refused.value) and "sesame" not in explain(refused.value)


async def test_tls_is_verified(tmp_path, insp):
    url, trusted = f"ircs://127.0.0.1:{insp.tls_port}", str(insp.cert)
    assert await problems(tmp_path, insp, url=url, ca_file="insp/cert.pem") == ""
    assert "ca_file" in await problems(tmp_path, insp, url=url, ca_file="missing.pem")
    misnamed = url.replace("127.0.0.1", "localhost")
    assert "mismatch" in await problems(tmp_path, insp, url=misnamed, ca_file=trusted)
    assert "ircs://" in await problems(tmp_path, insp, url=url.replace("ircs", "irc"), timeout=2)
    async with inside(tmp_path, insp, url=url, join=False) as bot:
        with pytest.raises(UserError, match=r"lab: the certificate .* not trusted"):
            await bot.serving


async def test_a_home_made_ca_in_ca_file_or_among_the_systems(tmp_path, insp, monkeypatch):
    """Its certificate has no keyUsage, which the default context of Python 3.13 insists on."""
    folder, key = insp.cert.parent, "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
    (folder / "names").write_text("subjectAltName=IP:127.0.0.1")
    for command in (
        f"req -x509 {key} -keyout ca.key -out ca.pem -subj /CN=home",
        f"req {key} -keyout key.pem -out request.pem -subj /CN=insp.lab.test",
        "x509 -req -in request.pem -CA ca.pem -CAkey ca.key -extfile names -out cert.pem",
        f"req -x509 {key} -keyout other.key -out other.pem -subj /CN=other",
    ):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)
    await insp.restart()
    url = f"ircs://127.0.0.1:{insp.tls_port}"
    assert await problems(tmp_path, insp, url=url, ca_file="insp/ca.pem") == ""
    assert "name your own CA" in await problems(tmp_path, insp, url=url)
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "ca.pem"))
    assert await problems(tmp_path, insp, url=url, nick="second") == ""
    assert "holds its CA" in await problems(tmp_path, insp, url=url, ca_file="insp/other.pem")


@pytest.mark.parametrize("kind", ["SASL", "NICKSERV"])
async def test_logging_in(tmp_path, services, monkeypatch, kind):
    owner = await services.client("botacct", "#class")
    await owner.register("sesame123")
    owner.send("MODE #class +R")
    secret = f"MENTORBOT_LAB_{kind}_PASSWORD"
    monkeypatch.setenv(secret, "wrong")
    async with inside(tmp_path, services, account="botacct", join=False) as bot:
        with pytest.raises(UserError, match=secret):
            await bot.serving
    monkeypatch.setenv(secret, "sesame123")
    async with inside(tmp_path, services, account="botacct", owner="ask in #class"):
        owner.send("WHOIS mentor")
        await owner.expect(" 311 .*bot, run by ask in #class")
        await owner.expect(" 330 .* botacct ")


@pytest.mark.parametrize(("kind", "said"), [("SASL", "no SASL"), ("NICKSERV", "no NickServ")])
async def test_it_never_goes_on_logged_out(tmp_path, ng, monkeypatch, kind, said):
    monkeypatch.setenv(f"MENTORBOT_LAB_{kind}_PASSWORD", "sesame")
    async with inside(tmp_path, ng, join=False) as bot:
        with pytest.raises(UserError, match=said):
            await bot.serving


async def test_an_accounts_password_needs_tls_beyond_loopback(tmp_path, ng, monkeypatch):
    monkeypatch.setenv("MENTORBOT_LAB_SASL_PASSWORD", "sesame")
    monkeypatch.setattr("bot.platforms.irc.connection.Connection.open", None)  # never called
    assert "plain text" in await problems(tmp_path, ng, url="irc://irc.example.net")


async def test_a_server_password(tmp_path, monkeypatch):
    async with ngircd(tmp_path, password="open sesame") as server:
        assert "MENTORBOT_LAB_SERVER_PASSWORD" in await problems(tmp_path, server)
        monkeypatch.setenv("MENTORBOT_LAB_SERVER_PASSWORD", "open sesame")
        assert await problems(tmp_path, server) == ""


async def test_channel_keys(tmp_path, ng, teacher, caplog):
    teacher.send("MODE #class +k sesame")
    await teacher.sync()
    async with inside(tmp_path, ng, join=False):
        await until(lambda: "cannot join #class" in caplog.text and "keys =" in caplog.text)
    async with inside(tmp_path, ng, channels=["#open", "#class"], keys={"#class": "sesame"}):
        await teacher.hear("logged")


async def test_the_check_lists_every_problem_and_says_nothing(tmp_path, ng, teacher):
    await teacher.join("#shut")
    teacher.send("MODE #shut +i", "MODE #class +m")
    await asyncio.gather(teacher.sync(), ng.client("mentor"))
    found = await problems(tmp_path, ng, channels=["#class", "#shut"], mentors=["prof"])
    for remedy in ("voice", "/invite", "in use", "channel operators"):
        assert remedy in found
    await teacher.expect("QUIT")
    assert not teacher.heard()


async def test_a_closed_port_and_a_refused_nick(tmp_path, ng):
    closed = f"irc://127.0.0.1:{free_ports(1)[0]}"
    assert "cannot reach" in await problems(tmp_path, ng, url=closed)
    assert "set another in nick" in await problems(tmp_path, ng, nick="n" * 40)


async def test_two_networks_need_two_names(tmp_path, ng):
    config = Config.model_validate({"irc": [table(ng), table(ng)]})
    assert "a name" in (await check(config, Home(tmp_path, tmp_path), config.irc[1]))[0]
