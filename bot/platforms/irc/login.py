"""From a new connection to one that is registered and logged in."""

import asyncio
import base64
import re
import secrets
from pathlib import Path

from bot.config import Config
from bot.errors import UserError
from bot.platforms.irc.connection import Connection, ConnectionFailed, Event, Misconfigured
from bot.text import clean

_WANTED = {
    "account-notify",
    "account-tag",
    "batch",
    "chghost",
    "echo-message",
    "extended-join",
    "message-tags",
    "multi-prefix",
    "server-time",
}
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
_IDENTIFIED = re.compile(r"(now|successfully|already) (identified|logged in)|password accepted")
_REJECTED = re.compile(r"invalid password|incorrect|(not|n't) (a )?registered|identify failed")
_SASL_CHUNK = 400


async def log_in(conn: Connection, config: Config, folder: Path) -> list[Event]:
    """Gives the events since the welcome, for `Connection.listen`: a bouncer joins unasked.

    Raises UserError for what only the operator can mend, and ConnectionFailed for what may pass.
    """
    login = _Login(conn, config)
    conn.on_event = login.handle
    try:
        async with asyncio.timeout(conn.settings.timeout):
            await conn.open(folder, login.server_password)
            await conn.wait_for(login.ready)
    except TimeoutError:
        raise ConnectionFailed(
            f"no answer from {login.awaited} in {conn.settings.timeout:g} s: check that it is up, "
            "and that url has the right port, with ircs:// for TLS."
        ) from None
    if login.ready.done():
        login.ready.result()
        return login.events
    if "sasl" in conn.closed.result().lower():
        raise Misconfigured(
            f"{conn.closed.result()}: it wants me logged in. Register an account for me, and put "
            f"its password in {conn.settings.secret_name('SASL')}."
        )
    if "password" in conn.closed.result().lower():
        raise login.bad_server_password()
    if conn.is_bouncer:
        raise ConnectionFailed(
            f"{conn.closed.result()}: check the bouncer's settings for this network."
        )
    raise ConnectionFailed(
        f"{conn.closed.result()}: check that url has the right port, with ircs:// for TLS."
    )


class _Login:
    def __init__(self, conn: Connection, config: Config) -> None:
        self._conn, self._settings = conn, conn.settings
        self.ready: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.awaited = "the server"
        self.events: list[Event] = []
        self.server_password = self._secret(config, self._settings.secret_name("SERVER"))
        self._sasl = self._secret(config, self._settings.secret_name("SASL"))
        self._nickserv = self._secret(config, self._settings.secret_name("NICKSERV"))
        self._account = self._settings.account or self._settings.nick
        self._offered: set[str] = set()
        self._nicks_tried = 0
        exposed = not (self._settings.tls or _LOOPBACK.fullmatch(self._settings.host))
        if exposed and (self._sasl or self._nickserv):
            raise UserError("I won't send an account's password in plain text: use ircs:// in url.")

    @staticmethod
    def _secret(config: Config, name: str) -> str | None:
        value = config.secret(name)
        if value and not (value.isprintable() and len(value.encode()) <= 300):
            raise UserError(f"{name} is no usable password: make it one short line.")
        return value

    def handle(self, event: Event) -> None:
        if self.events or event.command == "001":
            self.events.append(event)
        if not self.ready.done():
            try:
                self._refuse(event)
                self._step(event)
            except (UserError, ConnectionFailed) as error:
                self.ready.set_exception(error)

    def bad_server_password(self) -> UserError:
        name = self._settings.secret_name("SERVER")
        return UserError(f"the server wants its password: put the right one in {name}.")

    def _refuse(self, event: Event) -> None:
        reason = clean(event.text)
        match event.command:
            case "464":
                raise self.bad_server_password()
            case "465" if "sasl" not in reason.lower():
                raise UserError(f"the server has banned me ({reason}): write to its staff.")
            case "432" if not self._nicks_tried:
                raise UserError(f"the server refuses my nick ({reason}): set another in nick.")
            case "902" | "904" | "905":
                raise UserError(self._wrong(self._settings.secret_name("SASL")))
            case "401" if self.awaited == "NickServ":
                name = self._settings.secret_name("NICKSERV")
                raise Misconfigured(f"there is no NickServ here: start services, or unset {name}.")

    def _step(self, event: Event) -> None:
        match event.command:
            case "CAP":
                self._negotiate(event)
            case "AUTHENTICATE":
                self._authenticate()
            case "903":
                self._conn.send_raw("CAP END")
            case "432" | "433" | "436" | "437":
                self._try_another_nick()
            case "900":
                self._conn.logged_in = True
                if self.awaited == "NickServ":
                    self.ready.set_result(None)
            case "376" | "422":  # the end of the welcome, which has the server's rules
                self._identify()
            case "NOTICE" if self.awaited == "NickServ" and event.nick.lower() == "nickserv":
                if _REJECTED.search(clean(event.text).lower()):
                    raise UserError(self._wrong(self._settings.secret_name("NICKSERV")))
                if _IDENTIFIED.search(event.text.lower()):
                    self._conn.logged_in = True
                    self.ready.set_result(None)

    def _negotiate(self, event: Event) -> None:
        names = {word.partition("=")[0] for word in event.text.split()}
        match event.arguments[1:-1]:
            case ["LS", "*"]:
                self._offered |= names
            case ["LS"]:
                asked = (self._offered | names) & (_WANTED | {"sasl"} if self._sasl else _WANTED)
                if any(name.startswith("znc.in/") for name in self._offered | names):
                    self._conn.is_bouncer = True
                    asked.discard("echo-message")  # ZNC echoes even what its server then refuses
                self._conn.send_raw(f"CAP REQ :{' '.join(sorted(asked))}" if asked else "CAP END")
            case ["ACK"]:
                self._conn.capabilities |= names
                self._conn.send_raw("AUTHENTICATE PLAIN" if "sasl" in names else "CAP END")
            case ["NAK"]:
                self._conn.send_raw("CAP END")

    def _authenticate(self) -> None:
        proof = base64.b64encode(f"\0{self._account}\0{self._sasl}".encode()).decode()
        for start in range(0, len(proof) + 1, _SASL_CHUNK):
            self._conn.send_raw(f"AUTHENTICATE {proof[start : start + _SASL_CHUNK] or '+'}")

    def _try_another_nick(self) -> None:
        self._nicks_tried += 1
        nick = self._settings.nick + "_" * self._nicks_tried
        if self._nicks_tried > 2:  # the longer ones may be cut back to one that is taken
            nick = f"{nick[:5]}{secrets.randbelow(10_000)}"
        self._conn.send_raw(f"NICK {nick}")

    def _identify(self) -> None:
        if self._conn.logged_in or not (self._sasl or self._nickserv):
            self.ready.set_result(None)
        elif self._nickserv:
            self.awaited = "NickServ"
            words = [self._account, self._nickserv]
            if getattr(self._conn.features, "network", "") == "OFTC":  # it takes the password first
                words.reverse()
            self._conn.send_raw(f"PRIVMSG NickServ :IDENTIFY {' '.join(words)}")
        else:
            name = self._settings.secret_name("NICKSERV")
            raise Misconfigured(f"the server offers no SASL: put the password in {name} instead.")

    def _wrong(self, secret: str) -> str:
        return (
            f'the login as "{self._account}" was refused: check {secret}, and set account if the '
            "bot's account has another name."
        )
