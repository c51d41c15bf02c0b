"""What a command does to the bot's state, and who may have it do that."""

from dataclasses import dataclass
from enum import StrEnum

from bot.core.messages import Message
from bot.errors import UserError


class Effect(StrEnum):
    READS = "reads"
    OWN = "own"  # changes the speaker's own model, answers or links
    SHARED = "shared"  # changes what the room shares
    DESTROYS = "destroys"  # cannot be undone


@dataclass(frozen=True, slots=True)
class Access:
    effect: Effect
    mentors_only: str = ""  # if so, the words that follow "Only a mentor can"
    in_private: bool = True  # whether anyone counts as the mentor of their own private room

    def check(self, message: Message) -> None:
        is_mentor = message.person.mentor or (self.in_private and message.room.private)
        if self.mentors_only and not is_mentor:
            raise UserError(f"Only a mentor can {self.mentors_only}.")


READS, OWN, SHARED = Access(Effect.READS), Access(Effect.OWN), Access(Effect.SHARED)
DESTROYS = Access(Effect.DESTROYS)
