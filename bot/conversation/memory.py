"""Each person's last few turns in each room: in memory alone, and only for a while."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.core.dispatcher import Listener
from bot.core.messages import Audience, Call, Message, Reply, RoomId, Via

TURNS = 8
SECONDS = 30 * 60


@dataclass(frozen=True, slots=True)
class Turn:
    """What someone sent, the call that ran for it, and the first reply."""

    at: float
    message: Message
    call: Call
    reply: Reply  # empty if the room did not see it; a picture keeps only its words

    @property
    def asked(self) -> str:
        """The sentence that was put to `!ask`, or else the command."""
        call = self.call
        return call.text or call.typed if call.name == "ask" else f"!{call}"


class Memory(Listener):
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._turns: dict[tuple[RoomId, str, float], deque[Turn]] = {}

    def turns(self, message: Message) -> list[Turn]:
        """The speaker's turns in the message's room, newest first."""
        turns = self._turns.get(_key(message), ())
        return [turn for turn in turns if self._now() - turn.at < SECONDS]

    def answered(self, message: Message, call: Call, replies: list[Reply]) -> None:
        if message.via is Via.BOARD:
            return
        if message.edited:
            self.withdraw(message.room, message.ref)
        now = self._now()
        self._turns = {k: t for k, t in self._turns.items() if t and now - t[0].at < SECONDS}
        seen = (r for r in replies if r.audience is Audience.ROOM or message.room.private)
        reply = next(seen, Reply(""))
        reply = replace(
            reply, file=None, picture=reply.picture and replace(reply.picture, data=b"")
        )
        turn = Turn(now, replace(message, attachments=(), origin=None), call, reply)
        self._turns.setdefault(_key(message), deque(maxlen=TURNS)).appendleft(turn)

    def withdraw(self, room: RoomId, ref: str) -> None:
        """A message was deleted or edited. Later turns may rest on it, so its speaker's all go."""
        self._turns = {
            key: turns
            for key, turns in self._turns.items()
            if not any((turn.message.room, turn.message.ref) == (room, ref) for turn in turns)
        }

    def forget(self, person_id: str) -> None:
        """Someone was erased: their turns go, and those of anyone whose replies quote them."""
        self._turns = {
            key: turns
            for key, turns in self._turns.items()
            if key[1] != person_id
            and not any(q.person == person_id for turn in turns for q in turn.reply.quotations)
        }


def _key(message: Message) -> tuple[RoomId, str, float]:
    """Whoever takes over a nick has another `proven_since`, and so none of its turns."""
    return message.room, message.person.id, message.person.proven_since
