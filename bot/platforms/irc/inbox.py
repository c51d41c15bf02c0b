"""What people say: messages go to the dispatcher, and the rest to the transcript alone."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from bot.config.irc import IrcSettings
from bot.core.messages import OFF_RECORD, Message, RoomId
from bot.platforms import Host
from bot.platforms.irc.connection import Event
from bot.platforms.irc.identities import Identities
from bot.platforms.irc.roster import Peer
from bot.text import clean
from bot.transcript.store.lines import LineKind

# The digits of a colour code must go with it, or they would join the number that follows.
_COLOUR = re.compile(r"\x03(\d\d?(,\d\d?)?)?|\x04([\dA-Fa-f]{6}(,[\dA-Fa-f]{6})?)?")
_RELAYED = re.compile(r"(?:\[[^\]]{1,30}\] ?)?<([^<>]{1,50})> (.*)")
_CALLED = re.compile(r"\s*(@?)([^\s:,]+)\s*([:,]?)\s*(.*)")
_ACTION = "\x01ACTION "


def strip_formatting(text: str) -> str:
    return clean(_COLOUR.sub("", text))


class Inbox:
    def __init__(
        self, env: Host, settings: IrcSettings, identities: Identities, fold: Callable[[str], str]
    ) -> None:
        self._env, self._settings, self._identities, self._fold = env, settings, identities, fold
        self._mentors = set(map(fold, settings.mentors))
        self._dispatcher = env.dispatcher

    def receive(self, event: Event, peer: Peer, room: RoomId | None, my_nick: str) -> None:
        """A PRIVMSG or NOTICE in a class channel, or with no `room`, in private."""
        is_action = (text := event.text).startswith(_ACTION)
        if text.startswith("\x01") and not is_action:
            return
        text = strip_formatting(text.removeprefix(_ACTION))
        is_message = event.command == "PRIVMSG" and not is_action
        is_bot, is_bridge = "bot" in event.tags or "draft/bot" in event.tags, self._is_bridge(peer)
        if room is None and (is_bridge or not is_message):
            return
        person = self._identities.active_person(peer, mentor=self._is_mentor(peer, room))
        room = room or RoomId(self._settings.network, person.id, private=True)
        if is_bridge:
            relayed = _RELAYED.fullmatch(text.replace("\u200b", ""))  # bridges break up names
            is_bot = not relayed
            if relayed:
                person, text = self._identities.bridged_person(person, relayed[1], room), relayed[2]
        if is_message and not is_bot:
            rest, cut = self._addressed(text, my_nick), event.at_limit
            origin = None if is_bridge else peer  # private answers go there
            message = Message(room, person, text, addressed=rest, truncated=cut, origin=origin)
            self._dispatcher.receive(message)
        elif not OFF_RECORD.match(text):
            label = "[notice] " if event.command == "NOTICE" else ""
            kind = LineKind.ACTION if is_action else LineKind.MESSAGE
            self._env.transcript.note(room, kind, label + text, person)

    def _addressed(self, text: str, my_nick: str) -> str | None:
        """What follows `mentor:`, `mentor,` or `@mentor`. "mentor is late" is only chatter."""
        off = OFF_RECORD.match(text)
        if called := _CALLED.fullmatch(text, off.end() if off else 0):
            at, nick, mark, rest = called.groups()
            is_call = at or mark or rest.startswith(self._env.config.prefix)
            if is_call and self._fold(nick) in map(self._fold, (my_nick, self._settings.nick)):
                return rest
        return None

    def _is_mentor(self, peer: Peer, room: RoomId | None) -> bool:
        if peer.account and self._fold(peer.account) in self._mentors:
            return True
        return peer.is_operator(self._fold(room.name) if room else None)

    def _is_bridge(self, peer: Peer) -> bool:
        for bridge in map(self._fold, self._settings.bridges):
            mask = self._fold(f"{peer.nick}!{peer.userhost}")
            names = map(self._fold, (peer.nick, peer.nick.rstrip("_"), peer.account))
            if fnmatchcase(mask, bridge.replace("[", "[[]")) if "@" in bridge else bridge in names:
                return True
        return False
