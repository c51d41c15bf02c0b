"""A note as a reply."""

from contextlib import suppress

from bot.conversation.notes import Note
from bot.core.messages import Result
from bot.core.runner import Runner
from bot.course.classroom.sandbox import open_sandbox
from bot.errors import UserError
from bot.text import from_markdown


async def from_note(runner: Runner, note: Note) -> Result:
    # The heading comes first, so that nobody takes it for the answer to another question.
    text = from_markdown(f"{note.question} — {note.answer}")
    attempt = from_markdown(f" Try {note.attempt}.") if note.attempt else ""
    scene = None
    if note.plot:
        with open_sandbox(runner) as sandbox, suppress(UserError):
            scene = (await sandbox.run(note.plot)).scene
    return Result(text + attempt, text, scene, values={"note": note.question})
