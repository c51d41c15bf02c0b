"""What a reader of plain talk is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.core.context import Context
from bot.core.messages import Call, Result
from bot.core.runner import Runner


@dataclass(frozen=True, slots=True)
class Utterance:
    ctx: Context
    runner: Runner
    text: str  # as it was typed, line breaks included
    words: str  # in lower case, on one line, without slang or courtesies around it
    turns: Sequence[Turn]  # the speaker's earlier ones here, newest first
    notes: Sequence[Note]  # all that there are
    intent: Note | None = None  # for a handler: the section of a wordings file that matched


@dataclass(frozen=True, slots=True)
class Reading:
    """What a sentence comes to: a reply, or a call to run as if the speaker had typed it."""

    answer: Result | Call
    follows: Turn | None = None  # the turn that it rests on, and is then as private as
    confirm: bool = False  # ask before the call runs; one that destroys is always asked about
    doubt: str = ""  # a question to keep for the mentors, as asked in the turn that it follows


# A reader gives None unless it is sure that the sentence is of its kind. It changes nothing.
Reader = Callable[[Utterance], Awaitable[Reading | None]]
