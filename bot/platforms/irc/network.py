"""One IRC network as a platform: it stays connected, and knows where each reply should go."""

import asyncio
import logging

from bot.config.irc import IrcSettings
from bot.core.messages import Audience, Outgoing, Person, Reply, RoomId
from bot.core.platform import Platform, settled
from bot.errors import UserError
from bot.platforms import Host
from bot.platforms.irc.channels import Channel
from bot.platforms.irc.connection import Connection, ConnectionFailed, Event, Misconfigured
from bot.platforms.irc.identities import Identities
from bot.platforms.irc.login import log_in
from bot.platforms.irc.outbox import Delivery
from bot.platforms.irc.outbox_writer import OutboxWriter
from bot.platforms.irc.refusals import Refusal
from bot.platforms.irc.roster import Peer, Roster
from bot.platforms.irc.session import Session
from bot.platforms.irc.unconfirmed import Attempt, Target
from bot.text import clean, count

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 1.0, 60.0
_ADVICE_SECONDS = 120  # nobody gets the same advice more often
_NO_PRIVACY = Reply(
    "that answer is for you alone, and I can't message you across the bridge. Ask me on IRC itself."
)


class Network(Platform):
    def __init__(self, env: Host, settings: IrcSettings) -> None:
        self._env, self._settings = env, settings
        self._identities = Identities(env, settings.network)
        self._session: Session | None = None
        self._channels: dict[str, Channel] = {}
        self._sender = OutboxWriter(env, self._channels, self._report_refusal)
        self._remedies_logged: set[str] = set()
        self._advised: dict[tuple[str, str], float] = {}  # when, by person and advice
        for name in settings.channels:
            # Every server folds the case of ASCII letters, and few fold more.
            room = RoomId(settings.network, name.encode().lower().decode())
            self._channels[room.name] = Channel(env, name, room)
            env.transcript.open(room, name, settings.nick)

    async def run(self) -> None:
        clock, delay, has_worked = asyncio.get_running_loop().time, FIRST_RETRY_SECONDS, False
        try:
            while True:
                conn, began = Connection(self._settings), clock()
                try:
                    missed = await log_in(conn, self._env.config, self._env.home.root)
                    has_worked = True
                    problem = await self._serve(conn, missed)
                except ConnectionFailed as error:
                    if isinstance(error, Misconfigured) and not has_worked:
                        raise UserError(str(error)) from None
                    problem = str(error)
                else:
                    if clock() - began > 10 * FIRST_RETRY_SECONDS:
                        delay = FIRST_RETRY_SECONDS
                finally:
                    self._disconnect(conn)
                log.warning("%s: %s Trying again in %g s.", self._settings.network, problem, delay)
                await asyncio.sleep(delay)
                delay = min(2 * delay, LAST_RETRY_SECONDS)
        finally:
            self._sender.drop()

    async def _serve(self, conn: Connection, missed: list[Event]) -> str:
        """Until the connection ends. The result says why it did."""
        session = Session(
            self._env, conn, self._identities, self._channels.values(), self._sender.drop
        )

        def handle(event: Event) -> None:
            if not session.replay_filter.is_replayed(event):
                session.handle(event)
                self._sender.handle(session, event)

        self._session = session
        self._sender.connect(session)
        conn.listen(handle, missed)
        session.begin()
        while not conn.closed.done():
            await asyncio.wait([conn.closed], timeout=min(1, self._settings.timeout / 4))
            conn.check_alive()
            session.roster.prune(conn.clock())
        return f"{conn.closed.result()}."

    def _disconnect(self, conn: Connection) -> None:
        unsent = self._sender.outbox.answers
        apology = f", with {count(unsent, 'answer')} unsent: please ask again" if unsent else ""
        conn.terminate("it was stopped", quit_message=f"Stopping{apology}")
        self._session = None
        self._sender.disconnect()
        for channel in self._channels.values():
            channel.leave(f"{self._settings.nick} is away: {conn.closed.result()}")

    def deliver(self, outgoing: Outgoing) -> asyncio.Future[bool]:
        audience = outgoing.reply.audience
        if audience is Audience.RECEIPT and not outgoing.reply.refused:
            return settled(False)
        if audience is Audience.PROGRESS and not self._is_idle():
            return settled(False)
        if (target := self._target(outgoing)) is None:
            if outgoing.private and (
                bridged := self._identities.relayed.pop(_recipient(outgoing), None)
            ):
                self.deliver(Outgoing(bridged[0], _NO_PRIVACY, bridged[1]))
            return settled(False)
        result: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._sender.send(target, outgoing, Delivery(outgoing, result.set_result, result.done))
        return result

    async def is_mentor(self, room: RoomId, person: Person) -> bool:
        """A listed account is a mentor wherever its owner is. An operator must be seen as one."""
        if not (person.mentor and (peer := self._identities.peer_of(person.id))):
            return False
        fold = (self._session.roster if self._session else Roster({})).fold
        account = peer.person_account or peer.account
        if account and fold(account) in map(fold, self._settings.mentors):
            return True
        return self._session is not None and await self._session.is_operator(peer, room)

    def rooms_of(self, person: Person) -> list[RoomId]:
        peer = self._identities.peer_of(person.id)
        return self._session.rooms_of(peer) if self._session and peer else []

    def reaches(self, room: RoomId) -> bool:
        if room.private:
            peer = self._identities.peer_of(room.name)
            return bool(self._session and peer and not peer.gone)
        return room.name in self._channels and self._channels[room.name].joined

    def backlog(self, room: RoomId) -> float:
        target = self._identities.peer_of(room.name) if room.private else room.name
        lines = self._sender.lines_until_sent(target)
        if self._session is None:
            return lines / self._settings.lines_per_second
        conn = self._session.conn
        return max(self._sender.held_for(target), conn.bucket.wait(conn.clock(), lines))

    def _is_idle(self) -> bool:
        conn = self._session.conn if self._session else None
        return (
            conn is not None
            and not self._sender.outbox
            and conn.bucket.available(conn.clock()) >= 3
        )

    def _target(self, outgoing: Outgoing) -> Target | None:
        if not outgoing.private:
            channel = self._channels.get(outgoing.room.name)
            return channel.room.name if channel and not channel.shut_out else None
        person_id, asked = _recipient(outgoing), outgoing.answers
        if asked and asked.person.id == person_id and isinstance(asked.origin, Peer):
            return asked.origin
        return self._identities.peer_of(person_id)

    def _report_refusal(self, attempt: Attempt, refusal: Refusal, reason: str) -> None:
        """Tell the operator once, and each learner by the way that was not refused."""
        assert self._session is not None
        target, network = attempt.target, self._settings.network
        rooms = (
            [target]
            if isinstance(target, str)
            else [r.name for r in self._session.rooms_of(target)]
        )
        channel = self._channels[rooms[0]].name if rooms else "the class channel"
        names = {"channel": channel, "me": self._session.nick}
        if (remedy := refusal.remedy.format(**names)) not in self._remedies_logged:
            self._remedies_logged.add(remedy)
            what = f"a message to {channel}" if isinstance(target, str) else "a private message"
            log.error("%s: the server refused %s (%s): %s.", network, what, clean(reason), remedy)
        if not (refusal.advice and rooms):
            return
        for outgoing in filter(None, (each.outgoing for each in attempt.line.deliveries)):
            if isinstance(target, Peer):
                room = outgoing.room.name if outgoing.room.name in rooms else rooms[0]
                advice = refusal.advice.format(nick=target.nick, **names)
                self._advise(room, Person(_recipient(outgoing), target.nick), advice)
            elif outgoing.to and (peer := self._identities.peer_of(outgoing.to.id)):
                self._advise(peer, outgoing.to, refusal.advice.format(**names))

    def _advise(self, target: Target, person: Person, advice: str) -> None:
        """This stays out of the transcript, and no advice follows if it is refused in turn."""
        now = self._env.now()
        self._advised = {key: at for key, at in self._advised.items() if now - at < _ADVICE_SECONDS}
        if (person.id, advice) not in self._advised:
            self._advised[person.id, advice] = now
            room = RoomId(self._settings.network, person.id, private=True)
            room = self._channels[target].room if isinstance(target, str) else room
            self._sender.send(target, Outgoing(room, Reply(advice), person), Delivery())


def _recipient(outgoing: Outgoing) -> str:
    """The id of the person that a private reply is for."""
    return outgoing.to.id if outgoing.to else outgoing.room.name
