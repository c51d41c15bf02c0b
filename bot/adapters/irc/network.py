"""One IRC network as a platform: it stays connected, and feeds the outbox to the server."""

import asyncio
import logging
from contextlib import suppress

from bot.adapters.irc.channels import Channel
from bot.adapters.irc.link import COSTS, LINE_BYTES, Link, Trouble, Unsuitable
from bot.adapters.irc.login import log_in
from bot.adapters.irc.outbox import Outbox
from bot.adapters.irc.outbox.layout import clip, size
from bot.adapters.irc.people import People
from bot.adapters.irc.roster import Peer
from bot.adapters.irc.session import Session
from bot.chat import Audience, Outgoing, Person, Reply, RoomId
from bot.config.irc import IrcSettings
from bot.errors import UserError
from bot.services.hub import Hub
from bot.services.post import Platform, settled
from bot.services.transcript import Transcript
from bot.text import count

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 60.0
# How long the nick of someone who shares no channel is taken to be still theirs.
_TRUST_SECONDS, _TRUST_SECONDS_IN_A_PLOT = 1.0, 10.0
_NO_PRIVACY = Reply(
    "that answer is for you alone, and I can't message you across the bridge. Ask me on IRC itself."
)

Place = str | Peer


class Network(Platform):
    def __init__(self, hub: Hub, settings: IrcSettings) -> None:
        self._hub, self._settings = hub, settings
        self._people = People(hub, settings.network)
        self._outbox: Outbox[Peer] = Outbox(hub.config.prefix)
        self._again: list[tuple[Place, str]] = []  # lines that a dead connection swallowed
        self._session: Session | None = None
        self._looking_up: asyncio.Task[None] | None = None
        self._channels: dict[str, Channel] = {}
        for name in settings.channels:
            # Every server folds the case of ASCII letters, and few fold more.
            room = RoomId(settings.network, name.encode().lower().decode())
            self._channels[room.name] = Channel(hub, name, room)
            hub.get(Transcript).open(room, name, settings.nick)

    async def run(self) -> None:
        clock, delay, has_worked = asyncio.get_running_loop().time, FIRST_RETRY_SECONDS, False
        try:
            while True:
                link, began = Link(self._settings), clock()
                try:
                    await log_in(link, self._hub.config, self._hub.home.root)
                    has_worked = True
                    problem = await self._serve(link)
                except Trouble as error:
                    if isinstance(error, Unsuitable) and not has_worked:
                        raise UserError(str(error)) from None
                    problem = str(error)
                else:
                    if clock() - began > 10 * FIRST_RETRY_SECONDS:
                        delay = FIRST_RETRY_SECONDS
                finally:
                    self._part_from(link)
                log.warning("%s: %s Trying again in %g s.", self._settings.network, problem, delay)
                await asyncio.sleep(delay)
                delay = min(2 * delay, LAST_RETRY_SECONDS)
        finally:
            self._outbox.abandon()

    async def _serve(self, link: Link) -> str:
        """Until the connection ends. The result says why it did."""
        session = Session(self._hub, link, self._people, self._channels.values(), self._drop)
        self._session, link.on_spare = session, self._flush
        session.begin()
        while not link.closed.done():
            await asyncio.wait([link.closed], timeout=min(1, self._settings.timeout / 4))
            link.watch()
            session.roster.tidy(link.clock())
        return f"{link.closed.result()}."

    def _part_from(self, link: Link) -> None:
        unsent = self._outbox.answers
        sorry = f", with {count(unsent, 'answer')} unsent: please ask again" if unsent else ""
        link.hang_up("it was stopped", farewell=f"Stopping{sorry}")
        self._session = None
        self._again[:0] = link.unconfirmed
        if self._looking_up:
            self._looking_up.cancel()
            self._looking_up = None
        for channel in self._channels.values():
            channel.leave(f"{self._settings.nick} is away: {link.closed.result()}")

    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        audience = outgoing.reply.audience
        if audience is Audience.RECEIPT and not outgoing.reply.refused:
            return settled(False)
        if audience is Audience.PROGRESS and not self._is_idle():
            return settled(False)
        if (place := self._place(outgoing)) is None:
            if outgoing.private and (met := self._people.relayed.pop(_recipient(outgoing), None)):
                self.deliver(Outgoing(met[0], _NO_PRIVACY, met[1]))
            return settled(False)
        result: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._outbox.add(
            place,
            outgoing,
            lambda out: None if result.done() else result.set_result(out),
            result.cancelled,
        )
        self._flush()
        return result

    def rooms_of(self, person: Person) -> list[RoomId]:
        peer = self._people.peer_of(person.id)
        return self._session.rooms_of(peer) if self._session and peer else []

    def reaches(self, room: RoomId) -> bool:
        if room.private:
            peer = self._people.peer_of(room.name)
            return bool(self._session and peer and not peer.gone)
        return room.name in self._channels and self._channels[room.name].joined

    def backlog(self, room: RoomId) -> float:
        place = self._people.peer_of(room.name) if room.private else room.name
        ahead = [*self._outbox.lines_ahead(place).items(), (place, 1)]
        # Someone who shares no channel must be looked up before each line.
        lines = sum(
            n * (1 + COSTS["WHOIS"] if isinstance(to, Peer) and not to.channels else 1)
            for to, n in ahead
        )
        if self._session is None:
            return lines / self._settings.lines_per_second
        return self._session.link.budget.wait(self._session.link.clock(), lines)

    def _is_idle(self) -> bool:
        link = self._session.link if self._session else None
        return link is not None and not self._outbox and link.budget.spare(link.clock()) >= 3

    def _place(self, outgoing: Outgoing) -> Place | None:
        if not outgoing.private:
            channel = self._channels.get(outgoing.room.name)
            return channel.room.name if channel and not channel.barred else None
        person_id, asked = _recipient(outgoing), outgoing.answers
        if asked and asked.person.id == person_id and isinstance(asked.origin, Peer):
            return asked.origin
        return self._people.peer_of(person_id)

    def _is_open(self, place: Place) -> bool:
        return not isinstance(place, str) or self._channels[place].joined

    def _flush(self) -> None:
        if (session := self._session) is None:
            return
        link = session.link
        while (self._outbox or self._again) and link.has_room() and not self._looking_up:
            now = link.clock()
            again = next((place for place, _ in self._again if self._is_open(place)), None)
            if (place := again or self._outbox.due(now, link.budget, self._is_open)) is None:
                break
            drawing = not again and self._outbox.drawing(place)
            trust = _TRUST_SECONDS_IN_A_PLOT if drawing else _TRUST_SECONDS
            if isinstance(place, str) or session.roster.confirms(place, now - trust):
                self._speak(session, place)
            elif place.gone:
                self._drop(place)
            else:
                self._looking_up = self._hub.spawn(self._look_up(session, place))
        if self._outbox or self._again:
            link.flush_later()

    async def _look_up(self, session: Session, peer: Peer) -> None:
        """Ask who has the nick. The line follows the answer at once, on credit if need be."""
        asked = session.link.clock()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.timeout):
                await session.look_up(peer.nick)
        self._looking_up = None
        if session.roster.confirms(peer, asked):
            self._speak(session, peer)
        else:
            self._drop(peer)
        self._flush()

    def _drop(self, place: Place) -> None:
        self._outbox.abandon(place)
        self._again = [line for line in self._again if line[0] != place]

    def _speak(self, session: Session, place: Place) -> None:
        link = session.link
        start = f"PRIVMSG {self._channels[place].name if isinstance(place, str) else place.nick} :"
        width = LINE_BYTES - size(f":{session.nick}!{session.userhost} {start}")
        if again := next((line for line in self._again if line[0] == place), None):
            self._again.remove(again)
            text = clip(again[1], width)
        elif self._outbox.has(place):
            text = self._outbox.take(place, width, link.clock(), link.budget)
        else:
            return
        link.say(start + text, (place, text))


def _recipient(outgoing: Outgoing) -> str:
    """The id of the person that a private reply is for."""
    return outgoing.to.id if outgoing.to else outgoing.room.name
