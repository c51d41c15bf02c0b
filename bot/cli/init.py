"""`mentorbot init`: a working config from a few questions."""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import tomlkit
import typer
from dotenv import set_key
from pydantic import ValidationError

from bot.cli.common import given_home, subcommands
from bot.config import Config, explain
from bot.config.discord import TOKEN, DiscordSettings
from bot.config.irc import IrcSettings
from bot.config.web import WebSettings
from bot.errors import UserError

Table = dict[str, Any]
app = subcommands()


@app.command()
def init(ctx: typer.Context) -> None:
    """Write config.toml and .env by asking a few questions."""
    default = (given_home(ctx) or Path()) / "config.toml"
    path = Path(ctx.meta.get("config_file", default)).expanduser()
    if _has_settings(path):
        typer.confirm(f"Replace {path}? The old one is kept as {path.name}.old", abort=True)
    secrets: dict[str, str] = {}
    tables: Table = {}
    platform = _ask("Where does the class meet: irc, discord or both", _platform, "irc")
    if platform != "discord":
        tables["irc"] = [_irc(secrets)]
    if platform != "irc":
        tables["discord"] = _discord(secrets)
    zone = _ask("The group's time zone", _zone, str(Config().timezone))
    print(f"Times will be in {zone}.")
    public_url = _ask(
        "The public address of the bot's pages, if you have one",
        lambda text: WebSettings(public_url=text and _with_scheme("https", text)).public_url,
    )
    tables["web"] = _answered({"listen": WebSettings().listen, "public_url": public_url})
    try:
        _write(path, {"prefix": "!", "timezone": zone} | tables, secrets)
    except OSError as error:
        raise UserError(f"Cannot write {error.filename}: {error.strerror}.") from None
    where = "" if path == Path("config.toml") else f" --config {path}"
    print(f"Wrote {path}{' and .env' if secrets else ''}.")
    print(f"Next: `mentorbot doctor{where}` tries it, and `mentorbot run{where}` starts the bot.")


def _irc(secrets: dict[str, str]) -> Table:
    url = _ask(
        "IRC server, as in irc.libera.chat",
        lambda text: IrcSettings(url=_with_scheme("ircs", text)).url,
    )
    table: Table = {"url": url}

    def checked(key: str, value: Any) -> Any:
        return getattr(IrcSettings.model_validate(table | {key: value}), key)

    def channels(text: str) -> Any:
        names = [name if name[0] in "#&" else f"#{name}" for name in _items(text)]
        return checked("channels", names)

    table["channels"] = _ask("Class channel", channels, "#class")
    table["nick"] = _ask("The bot's nick", lambda text: checked("nick", text), "mentor")
    table["owner"] = _ask("How the network can reach you", lambda text: checked("owner", text))
    table["mentors"] = _ask("Mentors' accounts, besides the channel's operators", _items)
    if password := _secret("The password of the bot's account, if it has one"):
        sasl = typer.confirm("Log in by SASL? (No uses NickServ, as OFTC needs)", default=True)
        secrets[IrcSettings(**table).secret_name("SASL" if sasl else "NICKSERV")] = password
    return _answered(table)


def _discord(secrets: dict[str, str]) -> Table:
    print("docs/discord.md shows how to make the bot and get its token.")
    if token := _secret("The bot's token").strip():
        secrets[TOKEN] = token
    channels = _ask(
        "The class channel's link (right-click it, Copy Link)",
        lambda text: DiscordSettings.model_validate({"channels": _items(text)}).channels,
    )
    return {"channels": channels, "mentor_roles": [_ask("The mentors' role", str, "Mentor")]}


def _ask(question: str, read: Callable[[str], Any], default: str = "") -> Any:
    """Ask until `read` takes the answer."""

    while True:
        try:
            return read(typer.prompt(question, default, show_default=bool(default)).strip())
        except ValidationError as error:
            print(explain(error))
        except UserError as error:
            print(error)


def _secret(question: str) -> str:
    return str(typer.prompt(question, "", show_default=False, hide_input=sys.stdin.isatty()))


def _platform(text: str) -> str:
    if text.lower() not in ("irc", "discord", "both"):
        raise UserError("Type irc, discord or both.")
    return text.lower()


def _zone(text: str) -> str:
    """A zone's name in any case, or only its city."""
    wanted = f"/{text.lower().replace(' ', '_')}"
    matches = [zone for zone in available_timezones() if f"/{zone.lower()}".endswith(wanted)]
    if not matches:
        raise UserError("Type a zone such as Europe/Berlin, or the city that it is named after.")
    return min(matches, key=lambda zone: (len(zone), zone))


def _with_scheme(scheme: str, address: str) -> str:
    """Without a scheme, only what looks like a host passes, and no answer to another question."""
    if "://" in address:
        return address
    if not re.match(r"[^/]*[.:]", address):
        raise UserError(f"That is no host name. For one without a dot, write {scheme}://HOST.")
    return f"{scheme}://{address}"


def _answered(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _has_settings(path: Path) -> bool:
    """Whether the file holds more than comments and the usual prefix, as the shipped one does."""
    setting = re.compile(rb'^\s*(?!prefix = "!")[^#\s]', re.M)
    return path.is_file() and bool(setting.search(path.read_bytes()))


def _write(path: Path, settings: Table, secrets: dict[str, str]) -> None:
    heading = "# Secrets are in .env beside this file. Every setting is in docs/operators.md.\n"
    path.parent.mkdir(parents=True, exist_ok=True)
    if _has_settings(path):
        path.replace(path.with_name(f"{path.name}.old"))
    path.write_text(heading + tomlkit.dumps(settings), "utf-8")
    for name, value in secrets.items():
        dotenv = path.with_name(".env")
        dotenv.touch(mode=0o600)
        dotenv.chmod(0o600)
        set_key(dotenv, name, value)
