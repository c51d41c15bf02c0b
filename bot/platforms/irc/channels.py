"""The class channels of one network: joining them, their gaps, and the notice about logging."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from bot.config.irc import IrcSettings
from bot.core.messages import Reply, RoomId
from bot.platforms import Host
from bot.platforms.irc.connection import Event
from bot.platforms.irc.refusals import ACCOUNT
from bot.text import clean, code
from bot.transcript.store import lines
from bot.transcript.store.lines import LineKind

log = logging.getLogger(__name__)

DAY, HOUR = 86_400, 3_600
_MUTED = "the server refuses the bot's messages here, from its last reply on"
_INVITE = "then /invite me"
_REMEDIES = {
    "403": "check its name in channels",
    "405": "list fewer channels, or ask the network's staff to raise my limit",
    "437": f"wait a few minutes, {_INVITE}",
    "470": "put its new name in channels",
    "471": f"raise its limit (+l), {_INVITE}",
    "473": "/invite me",
    "474": f"lift the ban, {_INVITE}",
    "475": 'give its key, as in keys = { "#class" = "sesame" }',
    "476": "check its name in channels",
    "477": ACCOUNT,
    "479": "check its name in channels",
    "489": "connect with ircs://",
}


def join_lines(settings: IrcSettings, names: Iterable[str]) -> Iterator[str]:
    """As few JOIN lines as hold these channels. Those with a key must come first."""
    batch: list[str] = []
    keys: list[str] = []
    for name in sorted(names, key=lambda name: not settings.key_of(name)):
        if len(batch) == 10 or len(" ".join(batch + keys).encode()) > 250:
            yield f"JOIN {','.join(batch)} {','.join(keys)}".rstrip()
            batch, keys = [], []
        batch.append(name)
        keys += filter(None, [settings.key_of(name)])
    if batch:
        yield f"JOIN {','.join(batch)} {','.join(keys)}".rstrip()


def join_problem(event: Event) -> str | None:
    """What to tell the operator, if the event is a refusal to let the bot join."""
    subject = "".join(event.arguments[1:2])
    if not (event.command.startswith(("4", "5", "9")) and subject.startswith(("#", "&"))):
        return None
    remedy = _REMEDIES.get(event.command, f"ask its operators to let me in, {_INVITE}")
    return f"cannot join {subject} ({clean(event.text)}): {remedy}."


@dataclass(eq=False)
class Channel:
    env: Host
    name: str
    room: RoomId
    joined: bool = False
    shut_out: bool = False  # the server refused to let the bot in, so nothing waits for it
    kicked: bool = False
    muted: bool = False
    _announced: float | None = None

    def enter(self, nick: str) -> None:
        self.joined, self.shut_out, self.kicked, self.muted = True, False, False, False
        log.info("%s: joined %s as %s", self.room.network, self.name, nick)
        transcript = self.env.transcript
        transcript.open(self.room, self.name, nick)
        if last := lines.last_written(self.env.db, self.room, 1):
            since = f"{datetime.fromtimestamp(last[0], self.env.config.timezone):%Y-%m-%d %H:%M:%S}"
            transcript.note(
                self.room, LineKind.GAP, f"{nick} is back; nothing was heard since {since}"
            )
        self.announce(DAY)

    def leave(self, why: str) -> None:
        if self.joined:
            self.joined = False
            self.env.transcript.note(self.room, LineKind.GAP, why)

    def mute(self) -> None:
        """Replies are recorded before they are sent, so the transcript must say if they fail."""
        if not self.muted:
            self.muted, self._announced = True, 0.0  # the notice may be among them
            self.env.transcript.note(self.room, LineKind.EVENT, _MUTED)

    def unmute(self) -> None:
        if self.muted:
            self.muted = False
            self.env.transcript.note(self.room, LineKind.EVENT, "the bot may speak here again")
            self.announce(DAY)

    def announce(self, unless_within: float) -> None:
        """Say that the channel is logged, unless those very words were said not long ago."""
        text = (
            f"I am a bot: {code('!help')} says what I do. {self.env.config.record.notice()} "
            "Begin a line with [off] to keep it, and my answer, out of the log."
        )
        now = self.env.now()
        if self._announced is None:
            recent = lines.between(self.env.db, self.room, now - DAY, now)
            ending = text.partition(" says ")[2]  # the part that no prefix changes
            self._announced = 0.0
            for line in recent:
                if line.kind is LineKind.REPLY and line.text.endswith(ending):
                    self._announced = line.at
                elif line.kind is LineKind.EVENT and line.text == _MUTED:
                    self._announced = 0.0
        if now - self._announced > unless_within and not self.muted:
            self._announced = now
            self.env.sender.send(self.room, Reply(text))
