"""One connection to a server: its lines in both directions, its rate limit, and its watchdog."""

import asyncio
import logging
import re
import ssl
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import truststore
from irc.client_aio import AioConnection, AioReactor, IrcProtocol
from irc.connection import AioFactory
from irc.message import Arguments, Tag
from jaraco.stream.buffer import LenientDecodingLineBuffer

from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.platforms.irc.outbox import TokenBucket
from bot.text import clean, one_line

log = logging.getLogger(__name__)

LINE_BYTES = 510
REGISTRATION_LINES = 9  # what the strictest server lets a new connection send at once
COSTS = {"WHOIS": 2}  # servers count some commands double
# How long to write on into silence before asking for a sign of life. A server that echoes shows
# one for each line, and is also the strict kind, which would take a longer pile-up for a flood.
_UNANSWERED_SECONDS, _UNANSWERED_SECONDS_WITH_ECHO = 20.0, 4.0


class ConnectionFailed(Exception):
    """The connection failed, and another try may work."""


class Misconfigured(ConnectionFailed):
    """The settings are wrong, unless they have worked before."""


class Event(NamedTuple):
    command: str  # in capitals, or three digits
    source: str  # nick!user@host, or a server's name
    arguments: list[str]
    tags: dict[str, str | None]
    at_limit: bool  # the line is so long that the server may have cut it

    @property
    def nick(self) -> str:
        return self.source.partition("!")[0]

    @property
    def text(self) -> str:
        return self.arguments[-1] if self.arguments else ""


class _Protocol(IrcProtocol):  # type: ignore[misc]
    def connection_made(self, transport: asyncio.Transport) -> None:
        self.connection.transport = transport  # the server may speak before `connect` returns

    def connection_lost(self, error: Exception | None) -> None:
        self.connection.lost(error)


class Connection(AioConnection):  # type: ignore[misc]
    """The library's connection, with every line guarded on the way in and paced on the way out."""

    buffer_class = LenientDecodingLineBuffer
    protocol_class = _Protocol
    real_nickname: str

    def __init__(self, settings: IrcSettings) -> None:
        self.clock = asyncio.get_running_loop().time
        reactor = AioReactor(on_connect=lambda *_: self.send_raw("CAP LS 302"))
        super().__init__(reactor)
        self.settings = settings
        self.on_event: Callable[[Event], None] = lambda _: None
        self.on_writable: Callable[[], None] = lambda: None  # called when a line could go
        self.capabilities: set[str] = set()
        self.transport: asyncio.Transport | None = None
        self.closed: asyncio.Future[str] = asyncio.get_running_loop().create_future()  # why
        allowance = max(settings.burst, REGISTRATION_LINES)
        self.bucket = TokenBucket(
            settings.burst, settings.lines_per_second, allowance, self.clock()
        )
        self.closed_by_server = False  # in good order, so that it had read all that was sent
        self.is_bouncer = self.logged_in = False
        self.software = ""  # the server's name for its own program and version
        self._queue: deque[str] = deque()
        self._pings: dict[str, Callable[[], None]] = {}
        self._tokens = count()
        self._timer: asyncio.TimerHandle | None = None
        self._heard_at = self.clock()
        self._unanswered_since: float | None = None
        self._pinged_at: float | None = None
        self._error_text = ""

    async def open(self, folder: Path, password: str | None) -> None:
        """Connect, and begin to register. A relative `ca_file` is looked for in `folder`."""
        settings = self.settings
        factory = AioFactory(ssl=_tls(settings, folder) if settings.tls else None)
        owner = f", run by {settings.owner}" if settings.owner else ""
        about = one_line(f"mentorbot, a study-group bot{owner}")
        address = (settings.host, settings.port)
        try:
            await self.connect(
                *address, settings.nick, password and f":{password}", "mentorbot", about, factory
            )
        except ssl.SSLCertVerificationError as error:
            ca = "that ca_file holds its CA" if settings.ca_file else "name your own CA in ca_file"
            raise Misconfigured(
                f"the certificate of {settings.host} is not trusted ({error.verify_message}): "
                f"check that it is in date and was issued for this host name, and {ca}."
            ) from None
        except (ssl.SSLError, ConnectionResetError):
            raise ConnectionFailed(
                f"port {settings.port} did not answer in TLS: use the server's TLS port (usually "
                "6697), or irc:// for plain text."
            ) from None
        except OSError as error:
            raise ConnectionFailed(
                f"cannot reach {settings.host} on port {settings.port} ({error.strerror or error}):"
                " check the address in url, and that the server is up."
            ) from None

    async def wait_for(self, future: asyncio.Future[Any], timeout: float | None = None) -> None:
        """Wait until the future is done, the connection has closed or the time is up."""
        await asyncio.wait([future, self.closed], timeout=timeout, return_when="FIRST_COMPLETED")

    def send_raw(self, string: str) -> None:
        """Queue a line of the protocol. These go before all that the bot has to say."""
        self._queue.append(string)
        self.flush()

    def can_write(self) -> bool:
        """Whether a line can be written now."""
        if self._queue or self.closed.done() or self._needs_sign_of_life():
            return False
        return self.bucket.available(self.clock()) >= 1

    def write(self, line: str) -> None:
        """Send a line at once, and pay for it."""
        if self.transport and not self.closed.done():
            self.bucket.spend(self.clock(), COSTS.get(line.partition(" ")[0], 1))
            self.transport.write(self._prep_message(line))  # the library would log passwords

    def say(self, line: str) -> None:
        """Write a line that would be missed if the connection were dead."""
        self._unanswered_since = self._unanswered_since or self.clock()
        self.write(line)

    def ping(self, then: Callable[[], None]) -> None:
        """Call `then` once the server has dealt with all that was sent before."""
        token = f"mentorbot-{next(self._tokens)}"
        self._pings[token] = then
        self.send_raw(f"PING :{token}")

    def flush(self) -> None:
        while self._queue and self.bucket.available(self.clock()) >= 1:
            self.write(self._queue.popleft())
        if self._queue:
            self.flush_later()
        else:
            self.on_writable()

    def flush_later(self) -> None:
        """Flush again when the next line has been earned, or else in a moment."""
        if self._timer:
            self._timer.cancel()
        if not self.closed.done():
            delay = self.bucket.wait(self.clock()) or 0.05
            self._timer = asyncio.get_running_loop().call_later(delay, self.flush)

    def check_alive(self) -> None:
        """Ping a silent server, and hang up on one that stays silent. Call it often."""
        now, timeout = self.clock(), self.settings.timeout
        if self._pinged_at is not None:
            if now - self._pinged_at > timeout / 2:
                self.terminate("the server stopped answering")
        elif (
            now - self._heard_at > timeout or self._needs_sign_of_life()
        ) and self.bucket.available(now) >= 1:
            self._pinged_at = now
            self.write("PING :mentorbot")

    def terminate(self, why: str, quit_message: str = "") -> None:
        if self.closed.done():
            return
        if quit_message:
            self.write(f"QUIT :{quit_message}")
        self.closed.set_result(why)
        if self._timer:
            self._timer.cancel()
        if self.transport and quit_message:
            self.transport.close()
        elif self.transport:
            self.transport.abort()

    def lost(self, error: Exception | None) -> None:
        self.closed_by_server = error is None and not self.closed.done()
        reason = f" ({clean(self._error_text)})" if self._error_text else ""
        self.terminate(f"the server closed the connection{reason}")

    def _needs_sign_of_life(self) -> bool:
        echo = "echo-message" in self.capabilities
        limit = _UNANSWERED_SECONDS_WITH_ECHO if echo else _UNANSWERED_SECONDS
        return self._unanswered_since is not None and self.clock() - self._unanswered_since > limit

    def process_data(self, new_data: bytes) -> None:
        self._heard_at, self._pinged_at, self._unanswered_since = self.clock(), None, None
        self.buffer.feed(new_data)
        for line in filter(None, self.buffer):
            with self._guard():
                self._handle(_event(line))

    def listen(self, handler: Callable[[Event], None], missed: list[Event]) -> None:
        """Give a new handler the events that came before it was ready, and all that follow."""
        self.on_event = handler
        for event in missed:
            with self._guard():
                handler(event)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Exception:  # the line stays out of the log: it may be private
            log.exception("%s: failed on a line from the server", self.settings.network)

    def _handle(self, event: Event) -> None:
        match event.command:
            case "PING":
                self.send_raw(f"PONG :{event.text}")
            case "PONG" if event.text in self._pings:
                self._pings.pop(event.text)()
            case "PRIVMSG" | "NOTICE" if event.nick.startswith("*") and "!" in event.source:
                # ZNC's own messages are no learner's. It stays up when its server goes away.
                if re.search("Reconnecting|Disconnected from IRC|not connected", event.text):
                    self.terminate("the bouncer is not connected to its server")
                return
            case "ERROR":
                self._error_text = event.text
            case "001":
                self.real_nickname = event.arguments[0]
            case "NICK" if event.nick == self.real_nickname:
                self.real_nickname = event.arguments[0]
            case "004":
                self.software = event.arguments[2]
            case "005":
                self.features.load(event.arguments)
        self.on_event(event)


def _event(line: str) -> Event:
    """A line as it came. The library's handlers would unquote `\\x10n`, and fail on `QUIT :`."""
    tags, _, bare = line[1:].partition(" ") if line[0] == "@" else ("", "", line)
    source, _, rest = bare[1:].partition(" ") if bare[:1] == ":" else ("", "", bare)
    command, _, arguments = rest.lstrip(" ").partition(" ")
    return Event(
        command.upper(),
        source,
        Arguments.from_group(f" {arguments}"),
        {tag["key"]: tag["value"] for tag in Tag.from_group(tags)} if tags else {},
        len(bare.encode()) >= LINE_BYTES - 3,  # a cut may fall before a character
    )


def _tls(settings: IrcSettings, folder: Path) -> ssl.SSLContext:
    if settings.ca_file is None:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # From Python 3.13, the default context refuses a CA that was made by the usual openssl recipe.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # the file may hold an intermediate CA
    file = folder / settings.ca_file.expanduser()
    try:
        context.load_verify_locations(file)
    except OSError:
        raise UserError(
            f"cannot read a certificate from {file}: set ca_file to a PEM file, or leave it out."
        ) from None
    return context
