"""Feeds the outbox to the server, and sends again what the server asked to wait or never got."""

import asyncio
from collections.abc import Callable, Mapping

from bot.core.messages import Outgoing
from bot.platforms import Host
from bot.platforms.irc.channels import Channel
from bot.platforms.irc.connection import COSTS, LINE_BYTES, Event
from bot.platforms.irc.outbox import Delivery, Outbox
from bot.platforms.irc.outbox.layout import clip, size
from bot.platforms.irc.refusals import Refusal, explain, refused_target
from bot.platforms.irc.roster import Peer
from bot.platforms.irc.session import Session
from bot.platforms.irc.unconfirmed import Attempt, Target, Unconfirmed

# How long the nick of someone who shares no channel is taken to be still theirs.
_TRUST_SECONDS, _TRUST_SECONDS_IN_A_PLOT = 1.0, 10.0


class OutboxWriter:
    def __init__(
        self,
        env: Host,
        channels: Mapping[str, Channel],
        on_refused: Callable[[Attempt, Refusal, str], None],
    ) -> None:
        """`on_refused` is also given the server's own words."""
        self.outbox: Outbox[Peer] = Outbox(env.config.prefix)
        self._env, self._channels, self._on_refused = env, channels, on_refused
        self._resend: list[Attempt] = []
        self._held_until: dict[Target, float] = {}
        self._session: Session | None = None
        self._unconfirmed: Unconfirmed
        self._looking_up: asyncio.Task[None] | None = None
        self._clock = asyncio.get_running_loop().time

    def connect(self, session: Session) -> None:
        self._session, session.conn.on_writable = session, self.flush
        self._unconfirmed = Unconfirmed(session.conn, self._accepted)

    def disconnect(self) -> None:
        if self._session is None:
            return
        if self._session.conn.closed_by_server:  # it may be because of one of these lines
            for attempt in self._unconfirmed.attempts:
                attempt.line.fail()
        else:
            self._resend[:0] = self._unconfirmed.attempts
        if self._looking_up:
            self._looking_up.cancel()
        self._session = self._looking_up = None
        self._held_until.clear()

    def send(self, target: Target, outgoing: Outgoing, delivery: Delivery) -> None:
        self.outbox.add(target, outgoing, delivery)
        self.flush()

    def drop(self, *targets: Target) -> None:
        """Give up what waits for these targets, or for all."""
        self.outbox.fail_all(*targets)
        for attempt in self._resend:
            if not targets or attempt.target in targets:
                attempt.line.fail()

    def lines_until_sent(self, target: Target | None) -> int:
        """About how many lines the connection spends until a new reply to the target is out."""
        resend = [(each.target, 1) for each in self._resend if self._is_open(each.target)]
        ahead = [*resend, *self.outbox.lines_ahead(target).items()]
        return _cost(target) + sum(
            lines * _cost(to) for to, lines in ahead if to == target or not self.held_for(to)
        )

    def held_for(self, target: Target | None) -> float:
        """The seconds for which the server wants no message to this target."""
        return max(0.0, self._held_until.get(target or "", 0.0) - self._clock())

    def handle(self, session: Session, event: Event) -> None:
        fold, me = session.roster.fold, session.roster.fold(session.nick)
        if name := refused_target(event):
            for attempt in self._unconfirmed.refused(fold(name)):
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
        conn = session.conn
        while conn.can_write() and not self._looking_up:
            now = conn.clock()
            resend = next(
                (each.target for each in self._retries() if self._is_open(each.target)), None
            )
            if (target := resend or self.outbox.due(now, conn.bucket, self._is_open)) is None:
                break
            drawing = not resend and self.outbox.drawing(target)
            trust = _TRUST_SECONDS_IN_A_PLOT if drawing else _TRUST_SECONDS
            if isinstance(target, str) or session.roster.confirms(target, now - trust):
                self._send_line(session, target)
            elif target.gone:
                self.drop(target)
            else:
                self._looking_up = self._env.spawn(self._look_up(session, target))
        self._unconfirmed.ask()
        if self.outbox or self._retries() or self._unconfirmed.attempts:
            conn.flush_later()

    def _retries(self) -> list[Attempt]:
        self._resend = [a for a in self._resend if any(each.wanted for each in a.line.deliveries)]
        return self._resend

    def _is_open(self, target: Target) -> bool:
        is_there = not isinstance(target, str) or self._channels[target].joined
        return is_there and not self.held_for(target)

    async def _look_up(self, session: Session, peer: Peer) -> None:
        """Ask who has the nick. The line follows the answer at once, on credit if need be."""
        asked = self._clock()
        await session.look_up(peer.nick)
        self._looking_up = None
        if not session.roster.confirms(peer, asked):
            self.drop(peer)
        elif self._is_open(peer):
            self._send_line(session, peer)
        self.flush()

    def _send_line(self, session: Session, target: Target) -> None:
        name = self._channels[target].name if isinstance(target, str) else target.nick
        start, now = f"PRIVMSG {name} :", self._clock()
        width = LINE_BYTES - size(f":{session.nick}!{session.userhost} {start}")
        if attempt := next((each for each in self._retries() if each.target == target), None):
            self._resend.remove(attempt)
        elif self.outbox.has(target):
            attempt = Attempt(target, self.outbox.take(target, width, now, session.conn.bucket))
        else:
            return
        attempt.name, attempt.at = session.roster.fold(name), now
        self._unconfirmed.attempts.append(attempt)
        session.conn.say(start + clip(attempt.line.text, width))

    def _accepted(self, attempt: Attempt) -> None:
        attempt.line.confirm()
        if isinstance(attempt.target, str):
            self._channels[attempt.target].unmute()

    def _refused(self, attempt: Attempt, event: Event) -> None:
        target, now = attempt.target, self._clock()
        refusal = explain(event, private=isinstance(target, Peer))
        if refusal.wait:
            self._resend.append(attempt)
            if not self.held_for(target):
                self._held_until = {to: end for to, end in self._held_until.items() if end > now}
                start = max(self._held_until.values(), default=now) if refusal.in_turn else now
                self._held_until[target] = start + refusal.wait
        else:
            attempt.line.fail()
            if isinstance(target, str):
                self._channels[target].mute()
        if not (refusal.wait and attempt.delayed):
            attempt.delayed = True
            self._on_refused(attempt, refusal, event.text)


def _cost(target: Target | None) -> int:
    """Someone who shares no channel must be looked up before each line."""
    return 1 + COSTS["WHOIS"] if isinstance(target, Peer) and not target.channels else 1
