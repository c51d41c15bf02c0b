"""An empty room in which a lesson's commands run, out of the learners' reach."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.core.messages import Message, Person, Result, RoomId, Via
from bot.core.reading import from_lesson
from bot.core.runner import Runner
from bot.course.store import sandboxes
from bot.errors import UserError
from bot.text import plain

GROUPS = ("Basics", "Data", "Models", "Seeing it learn")  # the commands that a lesson may run


@dataclass(frozen=True, slots=True)
class Sandbox:
    runner: Runner
    room: RoomId
    person: Person

    async def run(self, line: str, room: RoomId | None = None) -> Result:
        """Run a line of a lesson or a note, here or in another room. Raises its refusal."""
        call = from_lesson(line)
        if (command := self.runner.commands.get(call.name)) and command.group not in GROUPS:
            raise UserError(
                f"A lesson cannot run !{call.name}: only commands on numbers and models."
            )
        message = Message(room or self.room, self.person, line, Via.LESSON, logged=False)
        result = await self.runner.run(message, call)
        if result.refused:
            raise UserError(f"!{call.name} was refused: {plain(result.text)}")
        return result


@contextmanager
def open_sandbox(runner: Runner) -> Iterator[Sandbox]:
    name = secrets.token_hex(8)
    room, person = RoomId("lesson", name), Person(f"lesson/{name}", "the lesson", mentor=True)
    try:
        yield Sandbox(runner, room, person)
    finally:
        sandboxes.erase(runner.env.db, room, person.id)
