"""Which person is behind a connection.

A services account is one person. So is a nick at one user@host, give or take trailing underscores.
That second rule is a convenience and no proof, so it never makes a mentor, and what it gives is
provably a guest's only while their connection is unbroken and is the only one to act as them.
"""

import hashlib
import logging
import secrets
import sqlite3
from weakref import WeakValueDictionary

from bot.core.messages import Person, RoomId
from bot.platforms import Host
from bot.platforms.irc import store
from bot.platforms.irc.roster import Peer
from bot.privacy.store import merge
from bot.storage.database import is_full

log = logging.getLogger(__name__)

_RELAYED_KEPT = 1000


class Identities:
    def __init__(self, env: Host, network: str) -> None:
        self._env, self._network = env, network
        self._active: WeakValueDictionary[str, Peer] = WeakValueDictionary()  # by person
        self.relayed: dict[str, tuple[RoomId, Person]] = {}  # who lately spoke over a bridge

    def active_person(self, peer: Peer, *, mentor: bool = False) -> Person:
        """The person, for a connection that says or does something now."""
        now = self._env.now()
        self._identify(peer)
        if peer.since is None or self._active.get(peer.person) is not peer:
            peer.is_new &= peer.since is None
            peer.since = now
            self._active[peer.person] = peer
        self.save(peer)
        return Person(
            peer.person, peer.nick, mentor, peer.account_since if peer.account else peer.since
        )

    def departing_person(self, peer: Peer) -> Person:
        """The person, for a connection that only leaves. A ghost's end disturbs nobody."""
        if peer.userhost:
            self._identify(peer)
            self.save(peer)
        return Person(peer.person, peer.nick, proven_since=self._env.now())

    def bridged_person(self, bridge: Person, name: str, room: RoomId) -> Person:
        """Their id hangs on the bridge's, so whoever takes its nick speaks for nobody known."""
        digest = hashlib.sha256(name.casefold().encode()).hexdigest()[:12]
        person = Person(f"{bridge.id}/{digest}", name, proven_since=self._env.now())
        if len(self.relayed) >= _RELAYED_KEPT:
            del self.relayed[next(iter(self.relayed))]
        self.relayed[person.id] = (room, person)
        return person

    def peer_of(self, person_id: str) -> Peer | None:
        """Where someone was last seen. `Roster.confirms` tells whether they are still there."""
        if peer := self._active.get(person_id):
            return peer
        if last_seen := store.last_seen(self._env.db, person_id):
            peer = self._active[person_id] = Peer(*last_seen, person=person_id)
        return peer

    def save(self, peer: Peer) -> None:
        db, now = self._env.db, self._env.now()
        try:
            store.save_name(db, self._network, peer.userhost, peer.nick, peer.person, now)
            if peer.account:
                owner = (peer.person, peer.account_since)
                store.save_account(db, self._network, peer.account, owner, now)
        except sqlite3.Error as error:  # their next line tries again
            if not is_full(error):
                log.error("%s: cannot save who is who: %s", self._network, error)

    def _identify(self, peer: Peer) -> None:
        if not peer.person:
            known = store.by_name(self._env.db, self._network, peer.userhost, peer.nick)
            peer.person, peer.is_new = known or self._new_id(), not known
        if peer.account and peer.account != peer.person_account:
            self._log_in(peer)
            peer.person_account, peer.is_new = peer.account, False

    def _log_in(self, peer: Peer) -> None:
        db = self._env.db
        if owner := store.by_account(db, self._network, peer.account):
            if peer.is_new and peer.since is not None:
                merge(db, peer.person, into=owner[0])
            peer.person, peer.account_since = owner
        elif store.has_account(db, peer.person):
            peer.person, peer.account_since = self._new_id(), 0.0
        elif peer.is_new:
            peer.account_since = 0.0
        else:  # a new account proves nothing about the guests who had this nick before
            alone = self._active.get(peer.person) is peer
            peer.account_since = peer.since if alone and peer.since else self._env.now()

    def _new_id(self) -> str:
        return f"{self._network}/{secrets.token_hex(6)}"
