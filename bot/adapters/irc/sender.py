"""Feeds the outbox to the server, and sends again what the server asked to wait or never got."""

import asyncio
from collections.abc import Callable, Mapping

from bot.adapters import Host
from bot.adapters.irc.channels import Channel
from bot.adapters.irc.link import COSTS, LINE_BYTES, Event
from bot.adapters.irc.outbox import Delivery, Outbox
from bot.adapters.irc.outbox.layout import clip, size
from bot.adapters.irc.refusals import Refusal, explain, refused_target
from bot.adapters.irc.roster import Peer
from bot.adapters.irc.session import Session
from bot.adapters.irc.unconfirmed import Attempt, Place, Unconfirmed
from bot.chat import Outgoing

# How long the nick of someone who shares no channel is taken to be still theirs.
_TRUST_SECONDS, _TRUST_SECONDS_IN_A_PLOT = 1.0, 10.0


class Sender:
    def __init__(
        self,
        hub: Host,
        channels: Mapping[str, Channel],
        on_refused: Callable[[Attempt, Refusal, str], None],
    ) -> None:
        """`on_refused` is also given the server's own words."""
        self.outbox: Outbox[Peer] = Outbox(hub.config.prefix)
        self._hub, self._channels, self._on_refused = hub, channels, on_refused
        self._again: list[Attempt] = []
        self._held_until: dict[Place, float] = {}
        self._session: Session | None = None
        self._unconfirmed: Unconfirmed
        self._looking_up: asyncio.Task[None] | None = None
        self._clock = asyncio.get_running_loop().time

    def connect(self, session: Session) -> None:
        self._session, session.link.on_spare = session, self.flush
        self._unconfirmed = Unconfirmed(session.link, self._accepted)

    def disconnect(self) -> None:
        if self._session is None:
            return
        if self._session.link.closed_by_server:  # it may be because of one of these lines
            for attempt in self._unconfirmed.attempts:
                attempt.line.fail()
        else:
            self._again[:0] = self._unconfirmed.attempts
        if self._looking_up:
            self._looking_up.cancel()
        self._session = self._looking_up = None
        self._held_until.clear()

    def send(self, place: Place, outgoing: Outgoing, delivery: Delivery) -> None:
        self.outbox.add(place, outgoing, delivery)
        self.flush()

    def drop(self, *places: Place) -> None:
        """Give up what waits for these places, or for all."""
        self.outbox.abandon(*places)
        for attempt in self._again:
            if not places or attempt.place in places:
                attempt.line.fail()

    def lines_until_sent(self, place: Place | None) -> int:
        """About how many lines the connection spends until a new reply to the place is out."""
        again = [(each.place, 1) for each in self._again if self._is_open(each.place)]
        ahead = [*again, *self.outbox.lines_ahead(place).items()]
        return _cost(place) + sum(
            lines * _cost(to) for to, lines in ahead if to == place or not self.held_for(to)
        )

    def held_for(self, place: Place | None) -> float:
        """The seconds for which the server wants no message to this place."""
        return max(0.0, self._held_until.get(place or "", 0.0) - self._clock())

    def hear(self, session: Session, event: Event) -> None:
        fold, me = session.roster.fold, session.roster.fold(session.nick)
        if target := refused_target(event):
            for attempt in self._unconfirmed.refused(fold(target)):
                self._refused(attempt, event)
        elif event.command == "PRIVMSG" and fold(event.nick) == me:
            self._unconfirmed.echoed(fold(event.arguments[0]))
        elif event.command == "PRIVMSG" and fold(event.arguments[0]) == me:
            # Servers let the bot answer whoever has just written to it.
            self._held_until.pop(session.roster.get(event.nick) or "", None)
        elif event.command == "MODE" and me in map(fold, event.arguments[2:]):
            self._held_until.clear()  # voice lifts the limits
        self._unconfirmed.heard()

    def flush(self) -> None:
        if (session := self._session) is None:
            return
        link = session.link
        while link.has_room() and not self._looking_up:
            now = link.clock()
            again = next(
                (each.place for each in self._retries() if self._is_open(each.place)), None
            )
            if (place := again or self.outbox.due(now, link.budget, self._is_open)) is None:
                break
            drawing = not again and self.outbox.drawing(place)
            trust = _TRUST_SECONDS_IN_A_PLOT if drawing else _TRUST_SECONDS
            if isinstance(place, str) or session.roster.confirms(place, now - trust):
                self._speak(session, place)
            elif place.gone:
                self.drop(place)
            else:
                self._looking_up = self._hub.spawn(self._look_up(session, place))
        self._unconfirmed.ask()
        if self.outbox or self._retries() or self._unconfirmed.attempts:
            link.flush_later()

    def _retries(self) -> list[Attempt]:
        self._again = [a for a in self._again if any(each.wanted for each in a.line.deliveries)]
        return self._again

    def _is_open(self, place: Place) -> bool:
        is_there = not isinstance(place, str) or self._channels[place].joined
        return is_there and not self.held_for(place)

    async def _look_up(self, session: Session, peer: Peer) -> None:
        """Ask who has the nick. The line follows the answer at once, on credit if need be."""
        asked = self._clock()
        await session.look_up(peer.nick)
        self._looking_up = None
        if not session.roster.confirms(peer, asked):
            self.drop(peer)
        elif self._is_open(peer):
            self._speak(session, peer)
        self.flush()

    def _speak(self, session: Session, place: Place) -> None:
        target = self._channels[place].name if isinstance(place, str) else place.nick
        start, now = f"PRIVMSG {target} :", self._clock()
        width = LINE_BYTES - size(f":{session.nick}!{session.userhost} {start}")
        if attempt := next((each for each in self._retries() if each.place == place), None):
            self._again.remove(attempt)
        elif self.outbox.has(place):
            attempt = Attempt(place, self.outbox.take(place, width, now, session.link.budget))
        else:
            return
        attempt.target, attempt.at = session.roster.fold(target), now
        self._unconfirmed.attempts.append(attempt)
        session.link.say(start + clip(attempt.line.text, width))

    def _accepted(self, attempt: Attempt) -> None:
        attempt.line.confirm()
        if isinstance(attempt.place, str):
            self._channels[attempt.place].unmute()

    def _refused(self, attempt: Attempt, event: Event) -> None:
        place, now = attempt.place, self._clock()
        refusal = explain(event, private=isinstance(place, Peer))
        if refusal.wait:
            self._again.append(attempt)
            if not self.held_for(place):
                self._held_until = {to: end for to, end in self._held_until.items() if end > now}
                start = max(self._held_until.values(), default=now) if refusal.in_turn else now
                self._held_until[place] = start + refusal.wait
        else:
            attempt.line.fail()
            if isinstance(place, str):
                self._channels[place].mute()
        if not (refusal.wait and attempt.delayed):
            attempt.delayed = True
            self._on_refused(attempt, refusal, event.text)


def _cost(place: Place | None) -> int:
    """Someone who shares no channel must be looked up before each line."""
    return 1 + COSTS["WHOIS"] if isinstance(place, Peer) and not place.channels else 1
