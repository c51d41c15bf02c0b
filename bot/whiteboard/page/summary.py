"""One line in the channel for a while of drawing, in place of a line for each tap."""

import asyncio
from dataclasses import dataclass, field

from bot.core.environment import Environment
from bot.core.messages import Person, Reply, RoomId
from bot.core.sender import Sender
from bot.text import code, count, listing
from bot.whiteboard.page.requests import Request
from bot.whiteboard.store import boards

GATHER_SECONDS = 30
REST_SECONDS = 180  # the least time between two summaries
_OTHER_ACTIONS = {
    "clear": "cleared points",
    "undo": "took a change back",
    "degree": "changed the degree",
    "penalty": "changed the penalty",
}


@dataclass
class _Tally:
    people: set[str] = field(default_factory=set)
    added: int = 0
    moved: set[int | None] = field(default_factory=set)
    removed: int = 0
    other: dict[str, str] = field(default_factory=dict)

    def actions(self) -> list[str]:
        counts = {"added": self.added, "moved": len(self.moved), "removed": self.removed}
        counted = [f"{verb} {count(n, 'point')}" for verb, n in counts.items() if n]
        return [*counted, *self.other.values()]


class ActivitySummaries:
    def __init__(self, env: Environment, sender: Sender) -> None:
        self.env, self._sender = env, sender
        self._tallies: dict[RoomId, _Tally] = {}

    def add(self, room: RoomId, person: Person, change: Request) -> None:
        if room.private:
            return
        if room not in self._tallies:
            self._tallies[room] = _Tally()
            self.env.spawn(self._report(room))
        tally = self._tallies[room]
        tally.people.add(person.id)
        match change.do:
            case "add" | "type":
                tally.added += 1
            case "move":
                tally.moved.add(change.id)
            case "remove":
                tally.removed += 1
            case "lock":
                tally.other["lock"] = "locked it" if change.locked else "unlocked it"
            case _:
                tally.other[change.do] = _OTHER_ACTIONS[change.do]

    async def _report(self, room: RoomId) -> None:
        try:
            await asyncio.sleep(GATHER_SECONDS)
            while (tally := self._tallies[room]).people:
                self._tallies[room] = _Tally()
                size = count(len(boards.load(self.env.db, room).points), "point")
                who = count(len(tally.people), "person", "people")
                text = (
                    f"On the whiteboard, {who} {listing(tally.actions())}. It now has {size}. "
                    f"{code('!board')} lets you join in."
                )
                self._sender.send(room, Reply(text))
                await asyncio.sleep(REST_SECONDS)
        finally:
            del self._tallies[room]
