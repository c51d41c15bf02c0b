"""Real IRC servers on loopback, scripted clients, and the bot as a process of its own.

async with ngircd(tmp_path) as server, bot_process(tmp_path / "home", server) as bot:
    ana = await server.client("ana", "#class")
    await ana.meet("mentor")
    assert "0.5744" in await ana.ask("!sigmoid 0.3")
"""

import asyncio
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path

from tests.support.debian import require

CONFIGS = Path(__file__).with_name("irc_servers")
PATIENCE = 40  # seconds; only a failing test waits this long
ZNC_PASSWORD = "mentorbot/lab:sesame"
UNTHROTTLED = {"burst": 100_000, "lines_per_second": 100_000}


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


async def until(condition):
    """Wait for something that gives no event, such as a line in a file."""
    async with asyncio.timeout(PATIENCE):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


class Process:
    """A program that can be stopped, killed, frozen and started again."""

    def __init__(self, command, output, **options):
        self._command, self._output, self._options = [str(c) for c in command], output, options
        self.process = None

    @property
    def output(self):
        """All that it has printed, over all its runs."""
        return self._output.read_text("utf-8", "replace")

    async def start(self):
        with self._output.open("ab") as out:
            self.process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=out, stderr=out, **self._options
            )

    async def exited(self):
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode

    async def stop(self):
        self.thaw()
        self.process.terminate()
        return await self.exited()

    def kill(self):
        self.process.kill()
        self.process.wait()

    async def restart(self):
        self.kill()
        await self.start()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Server(Process):
    """`port` is plain text. InspIRCd also has `tls_port` and `cert`.

    On a flood, its `lag_port` only slows down, and its `fast_port` does nothing.
    """

    def __init__(self, command, output, port, **options):
        super().__init__(command, output, **options)
        self.port = self.lag_port = self.fast_port = port
        self.clients = []

    @property
    def url(self):
        return f"irc://127.0.0.1:{self.port}"

    async def start(self):
        await super().start()
        await until(self._listens)

    def _listens(self):
        assert self.process.poll() is None, self.output
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    async def client(self, nick, *channels, user=None, password=None):
        """Someone who has connected and joined. The first in a channel is its operator."""
        client = Client(nick, *await asyncio.open_connection("127.0.0.1", self.lag_port))
        self.clients.append(client)
        if password:
            client.send(f"PASS :{password}")
        client.send(f"NICK {nick}", f"USER {user or nick[:9]} 0 * :{nick}")
        await client.expect(r"^\S+ (376|422) ")
        for channel in channels:
            await client.join(channel)
        return client

    def close(self):
        for client in self.clients:
            client.close()
        self.kill()


class Client:
    """`lines` holds all that it has received. `expect` reads on from its last match."""

    def __init__(self, nick, reader, writer):
        self.nick, self.lines, self.times = nick, [], []
        self._writer, self._seen, self._news = writer, 0, asyncio.Event()
        self._reading = asyncio.create_task(self._read(reader))

    async def _read(self, reader):
        with suppress(OSError):
            async for raw in reader:
                line = raw.decode("utf-8", "replace").rstrip("\r\n")
                if line.startswith("PING "):
                    self.send("PONG " + line[5:])
                self.lines.append(line)
                self.times.append(asyncio.get_running_loop().time())
                self._news.set()

    def send(self, *lines):
        """Raw lines, as text or bytes."""
        raw = (line.encode() if isinstance(line, str) else line for line in lines)
        self._writer.write(b"".join(line + b"\r\n" for line in raw))

    def say(self, text, to="#class"):
        self.send(f"PRIVMSG {to} :{text}")

    async def expect(self, pattern, timeout=PATIENCE):
        """The match in the next raw line that has one."""
        try:
            async with asyncio.timeout(timeout):
                while True:
                    while self._seen < len(self.lines):
                        self._seen += 1
                        if found := re.search(pattern, self.lines[self._seen - 1]):
                            return found
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            last = "\n".join(self.lines[-15:])
            raise AssertionError(f"{self.nick} never saw {pattern!r}, only:\n{last}") from None

    async def hear(self, pattern="", by="mentor"):
        """The text of the bot's next message that matches, in a channel or in private."""
        return (await self.expect(rf"^:{by}_*!\S+ PRIVMSG \S+ :(.*(?:{pattern}).*)"))[1]

    async def ask(self, text, to="#class"):
        """Send a command, and give the first line of the answer."""
        self._seen = len(self.lines)
        self.say(text, to)
        return await self.hear(rf"(?<![^ :]){re.escape(self.nick)}[:,] " if to[0] == "#" else "")

    def heard(self, by="mentor", to=r"\S+"):
        """The text of all the bot's messages so far."""
        found = (re.match(rf":{by}_*!\S+ PRIVMSG {to} :(.*)", line) for line in self.lines)
        return [each[1] for each in found if each]

    async def sync(self):
        """Wait until the server has dealt with all that was sent."""
        self.send("PING :sync")
        await self.expect(r" PONG .*sync")

    async def join(self, channel):
        self.send(f"JOIN {channel}")
        await self.expect(r"^\S+ 366 ")

    async def meet(self, nick="mentor", channel="#class"):
        """Wait until someone is in the channel."""
        self._seen = len(self.lines)
        self.send(f"NAMES {channel}")
        name, place = re.escape(nick), re.escape(channel)
        await self.expect(rf"(?i)^:{name}!\S+ JOIN :?{place}| 353 .*[ :@+]{name}( |$)")

    async def rename(self, nick):
        self.send(f"NICK {nick}")
        await self.expect(rf" NICK :?{re.escape(nick)}$")
        self.nick = nick

    async def register(self, password):
        """Make a services account of the nick, and be logged in to it."""
        self.say(f"REGISTER {password} someone@example.org", "NickServ")
        await self.expect(r"^\S+ 900 ")

    async def identify(self, account, password):
        self.say(f"IDENTIFY {account} {password}", "NickServ")
        await self.expect(r"^\S+ 900 ")

    async def quit(self, reason="bye"):
        self.send(f"QUIT :{reason}")
        await self.expect("^ERROR")
        self.close()

    def deafen(self):
        """Throw away all that arrives from now on, at almost no cost."""
        self._writer.transport.set_protocol(asyncio.Protocol())

    def close(self):
        self._reading.cancel()
        self._writer.close()


def _configure(name, folder, without=(), **values):
    folder.mkdir(parents=True, exist_ok=True)
    rows = (CONFIGS / f"{name}.conf.in").read_text().splitlines(keepends=True)
    text = "".join(row for row in rows if not any(word in row for word in without))
    path = folder / f"{name}.conf"
    path.write_text(re.sub(r"@([A-Z]+)@", lambda key: str(values[key[1].lower()]), text))
    return path


@asynccontextmanager
async def ngircd(folder, *, penalty=False, password=""):
    """Its listen backlog is 10, so connect clients a few at a time."""
    (program,), (port,) = require("ngircd"), free_ports(1)
    config = _configure("ngircd", folder, port=port, penalty=-penalty, password=password)
    server = Server([program, "-n", "-f", config], folder / "ngircd.out", port)
    try:
        await server.start()
        yield server
    finally:
        server.close()


@asynccontextmanager
async def inspircd(folder, *, services=False, without=()):
    """`port` and `tls_port` disconnect on a flood. `without` names modules to leave out."""
    program, openssl = require("inspircd", "openssl")
    names = ("port", "tlsport", "lagport", "fastport", "linkport")
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    config = _configure("inspircd", folder, without, dir=folder, **ports)
    certify = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 30 -keyout key.pem"
        " -out cert.pem -subj /CN=insp.lab.test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([openssl, *certify.split()], cwd=folder, check=True, capture_output=True)
    command = [program, "--runasroot", "--nofork", "--nopid", "--config", config]
    server = Server(command, folder / "inspircd.out", ports["port"])
    server.tls_port, server.lag_port = ports["tlsport"], ports["lagport"]
    server.fast_port = ports["fastport"]
    server.cert = folder / "cert.pem"
    with ExitStack() as stack:
        stack.callback(server.close)
        await server.start()
        if services:
            server.services = _atheme(folder, ports)
            await server.services.start()
            stack.callback(server.services.kill)
            await until(lambda: "finished synching" in server.services.output)
        yield server


def _atheme(folder, ports):
    (program,) = require("atheme-services")
    files = ["-D", folder, "-l", folder / "atheme.log", "-p", folder / "atheme.pid"]
    config = _configure("atheme", folder, **ports)
    return Process([program, "-n", "-c", config, *files], folder / "atheme.out")


@asynccontextmanager
async def znc(folder, upstream):
    """A bouncer that holds the nick mentor in #class. Its password is `ZNC_PASSWORD`."""
    (program,), (port,) = require("znc"), free_ports(1)
    # As root, ZNC waits 30 seconds before it starts, so it needs a folder that others can reach.
    with tempfile.TemporaryDirectory() as name:
        data = Path(name)
        config = _configure("znc", data / "configs", port=port, upstream=upstream.fast_port)
        user = {"user": "nobody"} if os.geteuid() == 0 else {}
        for path in (data, config.parent, config) if user else ():
            shutil.chown(path, **user)
        server = Server(
            [program, "--foreground", "--datadir", data], folder / "znc.out", port, **user
        )
        try:
            await server.start()
            yield server
        finally:
            server.close()


class Bot(Process):
    def __init__(self, home, arguments=(), env=None):
        self.home = home
        home.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "bot", "run", "--home", home, *arguments]
        env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])} | (env or {})
        super().__init__(command, home / "bot.out", env=env, cwd=home)

    def log(self, channel="#class"):
        """The channel's transcript files."""
        return read_logs(self, f"*/{channel}")


def read_logs(bot, folder):
    """A room's transcript files, as one text."""
    return "".join(
        file.read_text("utf-8") for file in sorted(bot.home.glob(f"logs/{folder}/*.log"))
    )


@asynccontextmanager
async def bot_process(home, server, *, env=None, config="", **settings):
    """`mentorbot run` in #class of the network "lab", unthrottled unless `settings` say otherwise.

    `settings` go into `[[irc]]`, where None means the default; `config` is TOML for the file's top.
    """
    table = {"url": server.url, "name": "lab", "channels": ["#class"], **UNTHROTTLED, **settings}
    rows = [f"{key} = {json.dumps(value)}" for key, value in table.items() if value is not None]
    web = "" if "[web]" in config else f'[web]\nlisten = "127.0.0.1:{free_ports(1)[0]}"'
    bot = Bot(home, env=env)
    (home / "config.toml").write_text("\n".join([config, web, "[[irc]]", *rows, ""]), "utf-8")
    await bot.start()
    try:
        yield bot
    finally:
        bot.kill()
