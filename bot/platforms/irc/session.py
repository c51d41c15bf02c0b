"""What the server tells one connection, passed on to the roster and the transcript."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from math import inf

from bot.core.messages import RoomId
from bot.platforms import Host
from bot.platforms.irc.channels import HOUR, Channel, join_lines, join_problem
from bot.platforms.irc.connection import Connection, Event
from bot.platforms.irc.identities import Identities
from bot.platforms.irc.inbox import Inbox, strip_formatting
from bot.platforms.irc.replay import ReplayFilter
from bot.platforms.irc.roster import Peer, Roster
from bot.transcript.store.lines import LineKind

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self,
        env: Host,
        conn: Connection,
        identities: Identities,
        channels: Iterable[Channel],
        on_shut_out: Callable[[str], None],
    ) -> None:
        self.conn, self.roster = conn, Roster(vars(conn.features))
        self.replay_filter = ReplayFilter(conn)
        self.userhost = "x" * 75  # the longest there is, until the server shows the real one
        self._identities, self._on_shut_out = identities, on_shut_out
        self._settings, self._fold = conn.settings, self.roster.fold
        self._transcript = env.transcript
        self._inbox = Inbox(env, conn.settings, identities, self._fold)
        self._channels = {self._fold(channel.name): channel for channel in channels}
        self._whois: dict[tuple[str, str], list[str]] = {}  # by nick and numeric
        self._lookups: dict[str, asyncio.Future[None]] = {}

    @property
    def nick(self) -> str:
        return self.conn.real_nickname

    def begin(self) -> None:
        if bot_mode := getattr(self.conn.features, "bot", ""):
            self.conn.send_raw(f"MODE {self.nick} +{bot_mode}")
        self._join(each for each in self._channels.values() if not (each.kicked or each.joined))

    def rooms_of(self, peer: Peer) -> list[RoomId]:
        """Someone who has only been listed is taken at their nick, which opens nothing private."""
        holder = self.roster.get(peer.nick)
        if holder and not peer.gone and holder.userhost in ("", peer.userhost):
            return [self._channels[name].room for name in holder.channels]
        return []

    async def is_operator(self, peer: Peer, room: RoomId) -> bool:
        """Whether this very person has operator status now, on any of their connections."""
        channel = None if room.private else self._fold(room.name)
        listed = self.roster.get(peer.nick)
        if listed and not listed.userhost and listed.is_operator(channel):
            await self.look_up(peer.nick)  # they have not spoken since the bot joined
        return any(
            each.is_operator(channel)
            for each in self.roster
            if each.person == peer.person
            or (each is self.roster.get(peer.nick) and self.roster.confirms(peer, inf))
        )

    async def look_up(self, nick: str) -> None:
        """Ask the server who holds a nick now, and wait until the roster has the answer."""
        if (name := self._fold(nick)) not in self._lookups:
            self._lookups[name] = asyncio.get_running_loop().create_future()
            self.conn.send_raw(f"WHOIS {nick}")
        await self.conn.wait_for(self._lookups[name], self._settings.timeout)
        self._lookups.pop(name, None)

    def handle(self, event: Event) -> None:
        if "!" in event.source:
            self._from_user(event)
        elif event.command.isdigit():
            self._from_server(event)
        else:
            self._in_channel(event, None)

    def _from_server(self, event: Event) -> None:
        words = event.arguments[1:]
        match event.command:
            case "353" if self._fold(words[1]) in self._channels:
                self.roster.list_names(self._fold(words[1]), event.text)
            case "354" if peer := self.roster.get(words[0]):
                peer.account = "" if words[1] == "0" else words[1]
            case "311" | "330":
                self._whois[self._fold(words[0]), event.command] = words
            case "318":
                name = self._fold(words[0])
                account = self._whois.pop((name, "330"), ["", ""])[1]
                if mask := self._whois.pop((name, "311"), None):
                    self.roster.observe("{}!{}@{}".format(*mask), account, self.conn.clock())
                if lookup := self._lookups.pop(name, None):
                    lookup.set_result(None)
            case "396":
                user = "" if "@" in words[0] else self.userhost.partition("@")[0][:12] + "@"
                self.userhost = user + words[0]
            case _ if words and (channel := self._channels.get(self._fold(words[0]))):
                if not channel.joined and (problem := join_problem(event)):
                    log.error("%s: %s", self._settings.network, problem)
                    self._shut_out(channel)

    def _from_user(self, event: Event) -> None:
        nick = event.text if event.command == "NICK" else event.nick  # already renamed
        if self._fold(nick) == self._fold(self.nick):
            return self._from_myself(event)
        peer = self.roster.observe(event.source, self._account(event), self.conn.clock())
        match event.command:
            case "PRIVMSG" | "NOTICE":
                self._message(event, peer)
            case "QUIT":
                self._note(peer.channels, f"{peer.nick} quit{_reason(event, 0)}", peer)
                self.roster.remove(peer)
                self._reclaim_nick(event.nick)
            case "NICK":
                self._note(peer.channels, f"{peer.nick} is now known as {event.text}", peer)
                self.roster.rename(peer, event.text)
                self._identities.save(peer)
                self._reclaim_nick(event.nick)
            case "CHGHOST":
                peer.userhost = "@".join(event.arguments)
            case "INVITE" if channel := self._channels.get(self._fold(event.arguments[1])):
                self._join([channel] if channel.shut_out else [])
            case _:
                self._in_channel(event, peer)
        return None

    def _from_myself(self, event: Event) -> None:
        self.userhost = event.source.partition("!")[2]
        name = self._fold(event.arguments[0]) if event.arguments else ""
        match event.command:
            case "JOIN" if name in self._channels:
                self.roster.empty(name)
                self.replay_filter.joined(event)
                self._channels[name].enter(self.nick)
                notify = self.conn.capabilities & {"account-notify", "account-tag"}
                if notify == {"account-notify"}:  # no line will name the account, so ask once
                    self.conn.send_raw(f"WHO {name} %na")
                self.conn.flush()
            case "PART" if name in self._channels:
                self._kicked(name, "the server")
            case "CHGHOST":
                self.userhost = "@".join(event.arguments)
            case "NICK":
                if peer := self.roster.get(event.nick):
                    self.roster.rename(peer, self.nick)
                for channel in self._channels.values():
                    self._transcript.open(channel.room, channel.name, self.nick)
            case "MODE" | "KICK":
                self._in_channel(event, None)

    def _in_channel(self, event: Event, peer: Peer | None) -> None:
        """Events in a channel. A server, too, may set modes and kick."""
        name = self._fold(event.arguments[0]) if event.arguments else ""
        if name not in self._channels:
            return
        match event.command:
            case "JOIN" if peer:
                peer.channels[name] = set()
                person = self._identities.active_person(peer)
                channel = self._channels[name]
                self._transcript.note(channel.room, LineKind.EVENT, f"{peer.nick} joined", person)
                if peer.is_new:
                    channel.announce(HOUR)
            case "PART" if peer:
                self._note([name], f"{peer.nick} left{_reason(event, 1)}", peer)
                peer.channels.pop(name, None)
            case "KICK" if self._fold(event.arguments[1]) == self._fold(self.nick):
                self._kicked(name, event.nick + _reason(event, 2))
            case "KICK" if victim := self.roster.get(event.arguments[1]):
                text = f"{victim.nick} was kicked by {event.nick}{_reason(event, 2)}"
                self._note([name], text, victim)
                victim.channels.pop(name, None)
            case "MODE":
                self.roster.change_modes(name, event.arguments[1], event.arguments[2:])

    def _message(self, event: Event, peer: Peer) -> None:
        name = self._fold(event.arguments[0])
        if channel := self._channels.get(name):
            self._inbox.receive(event, peer, channel.room, self.nick)
        elif name == self._fold(self.nick):
            self._inbox.receive(event, peer, None, self.nick)

    def _account(self, event: Event) -> str | None:
        """The speaker's account, "" for none, and None where the line does not say."""
        if event.command == "ACCOUNT":
            return event.text.strip("*")
        if event.command == "JOIN" and len(event.arguments) == 3:
            return event.arguments[1].strip("*")
        if event.command == "PRIVMSG" and "account-tag" in self.conn.capabilities:
            return event.tags.get("account") or ""
        return event.tags.get("account")

    def _note(self, channels: Iterable[str], text: str, peer: Peer) -> None:
        person = self._identities.departing_person(peer)
        for name in channels:
            self._transcript.note(self._channels[name].room, LineKind.EVENT, text, person)

    def _join(self, channels: Iterable[Channel]) -> None:
        names = []
        for channel in channels:
            channel.shut_out = False
            names.append(channel.name)
        for line in join_lines(self._settings, names):
            self.conn.send_raw(line)

    def _kicked(self, name: str, by: str) -> None:
        channel = self._channels[name]
        channel.kicked = True
        channel.leave(f"{self.nick} was kicked by {by}")
        self.roster.empty(name)
        self._shut_out(channel)
        remedy = "/invite me, or restart me, to bring me back"
        log.error("%s: kicked from %s by %s: %s.", self._settings.network, name, by, remedy)

    def _shut_out(self, channel: Channel) -> None:
        channel.shut_out = True
        self._on_shut_out(channel.room.name)

    def _reclaim_nick(self, freed: str) -> None:
        if self._fold(freed) == self._fold(self._settings.nick):
            self.conn.send_raw(f"NICK {self._settings.nick}")


def _reason(event: Event, index: int) -> str:
    reason = strip_formatting("".join(event.arguments[index:]))
    return f" ({reason})" if reason and "[off]" not in reason.lower() else ""
