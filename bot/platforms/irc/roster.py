"""Who is connected, where, and with what rank, as far as one connection has seen. No I/O."""

import string
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

_ASCII = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_FOLDS = {
    "rfc1459": _ASCII | str.maketrans("[]\\~", "{}|^"),
    "strict-rfc1459": _ASCII | str.maketrans("[]\\", "{}|"),
}
_OPERATOR = set("qao")
_FORGET_SECONDS = 600


@dataclass(eq=False, slots=True, weakref_slot=True)
class Peer:
    """One client's connection. Its renames and its end show only while it shares a channel."""

    nick: str
    userhost: str = ""  # unknown for someone who has only been listed
    account: str = ""
    channels: dict[str, set[str]] = field(default_factory=dict)  # its modes in each
    seen: float = float("-inf")
    gone: bool = False
    # The rest is kept by `Identities`.
    person: str = ""
    person_account: str = ""  # the account that `person` was found by
    is_new: bool = False  # nobody else has ever been `person`
    since: float | None = None
    account_since: float = 0.0

    def is_operator(self, channel: str | None) -> bool:
        """In private, someone is an operator only if they are one wherever the bot sees them."""
        modes = [self.channels.get(channel, set())] if channel else list(self.channels.values())
        return bool(modes) and all(each & _OPERATOR for each in modes)


class Roster:
    def __init__(self, rules: Mapping[str, object]) -> None:
        """`rules` is what the server announced (ISUPPORT), with its names in lower case."""
        self._fold = _FOLDS.get(str(rules.get("casemapping", "rfc1459")), _ASCII)
        prefixes, kinds = rules.get("prefix"), rules.get("chanmodes")
        self._ranks: dict[str, str] = prefixes if isinstance(prefixes, dict) else {}  # "@": "o"
        self._kinds: list[str] = kinds if isinstance(kinds, list) else ["beI", "k", "l"]
        self._peers: dict[str, Peer] = {}

    def __iter__(self) -> Iterator[Peer]:
        return iter(self._peers.values())

    def fold(self, name: str) -> str:
        """The form in which the server takes two names for the same."""
        return name.translate(self._fold)

    def get(self, nick: str) -> Peer | None:
        return self._peers.get(self.fold(nick))

    def observe(self, mask: str, account: str | None, now: float) -> Peer:
        """Whoever is behind a line. `account` is None where the line does not say."""
        nick, _, userhost = mask.partition("!")
        peer = self.get(nick)
        if peer and not peer.channels:
            peer.since, peer.is_new = None, False  # the nick may have changed hands unseen
            if (peer.userhost, peer.account) != (userhost, account or ""):
                peer = None
        if peer is None:
            peer = self._peers[self.fold(nick)] = Peer(nick)
        peer.nick, peer.userhost, peer.seen = nick, userhost, now
        if account is not None:
            peer.account = account
        return peer

    def confirms(self, peer: Peer, proof_after: float) -> bool:
        """Whether a line to this peer's nick would reach that very person."""
        holder = self.get(peer.nick)
        return (
            holder is not None
            and not peer.gone
            and (bool(holder.channels) or holder.seen >= proof_after)
            and holder.userhost == peer.userhost
            and holder.person in ("", peer.person)
            and peer.account in ("", holder.account)
        )

    def list_names(self, channel: str, names: str) -> None:
        for entry in names.split():
            nick = entry.lstrip("".join(self._ranks))
            peer = self.get(nick)
            if not (peer and peer.channels):
                peer = self._peers[self.fold(nick)] = Peer(nick)
            peer.channels[channel] = {self._ranks[mark] for mark in entry.removesuffix(nick)}

    def change_modes(self, channel: str, letters: str, values: list[str]) -> None:
        remaining, adding = iter(values), True
        for letter in letters:
            if letter in "+-":
                adding = letter == "+"
            elif letter in self._ranks.values():
                if (peer := self.get(next(remaining, ""))) and channel in peer.channels:
                    modes = peer.channels[channel]
                    peer.channels[channel] = modes | {letter} if adding else modes - {letter}
            elif letter in "".join(self._kinds[: 3 if adding else 2]):
                next(remaining, "")

    def rename(self, peer: Peer, nick: str) -> None:
        del self._peers[self.fold(peer.nick)]
        peer.nick = nick
        self._peers[self.fold(nick)] = peer

    def remove(self, peer: Peer) -> None:
        del self._peers[self.fold(peer.nick)]
        peer.gone, peer.channels = True, {}

    def empty(self, channel: str) -> None:
        for peer in self._peers.values():
            peer.channels.pop(channel, None)

    def prune(self, now: float) -> None:
        """Forget those who share no channel and have long been silent."""
        self._peers = {
            nick: peer
            for nick, peer in self._peers.items()
            if peer.channels or now - peer.seen < _FORGET_SECONDS
        }
