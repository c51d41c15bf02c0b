"""A note, or one of its layers, as a reply."""

from collections.abc import Sequence
from contextlib import suppress

from bot.conversation import choices
from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.core.messages import Button, Call, Result
from bot.core.runner import Runner
from bot.course.classroom.sandbox import open_sandbox
from bot.errors import UserError
from bot.plots import Animation, Scene
from bot.text import code, from_markdown, listing

# For each follow-up: the layers that serve it, best first, and what it is called.
_SERVED_BY = {
    "why": (("why",), "reason"),
    "simpler": (("simpler", "example"), "simpler wording"),
    "puzzled": (("simpler", "example", "why"), "simpler wording"),
    "example": (("example",), "example"),
    "derivation": (("derivation",), "derivation"),
    "calculation": (("derivation", "example"), "calculation"),
    "more": (("answer", "why", "example", "derivation", "simpler"), "detail"),
    "picture": (("picture",), "picture"),
}
# How a learner asks for each layer.
_ASKED_AS = {"why": "why", "simpler": "simpler", "example": "an example", "derivation": "derive it"}
_TO_MENTOR = "ask a mentor"


async def from_note(runner: Runner, note: Note) -> Result:
    # The heading comes first, so that nobody takes it for the answer to another question.
    text = from_markdown(f"{note.question} — {note.answer}")
    attempt = from_markdown(f" Try {note.attempt}.") if note.attempt else ""
    values = {"note": note.question, "layer": "answer"}
    return Result(text + attempt, text, await _scene(runner, [note.plot]), values=values)


def given(note: Note, turns: Sequence[Turn]) -> set[str]:
    """The layers of a note that the speaker has lately had."""
    values = (turn.reply.values for turn in turns)
    return {each.get("layer", "") for each in values if each.get("note") == note.question}


async def from_layer(runner: Runner, note: Note, wanted: str, turns: Sequence[Turn]) -> Result:
    """The first layer that serves a follow-up and has not been given, or else what is left."""
    had, (layers, called) = given(note, turns), _SERVED_BY[wanted]
    # Someone who has not seen the note must be told which idea this is about.
    heading = "" if had - {""} else f"{note.question} — "
    for layer in (each for each in layers if each not in had):
        values = {"note": note.question, "layer": layer}
        if layer == "answer":
            return await from_note(runner, note)
        if layer in note.layers:
            return Result(from_markdown(heading + note.layers[layer]), values=values)
        if layer == "picture":
            script = [note.plot] if note.plot else note.attempt.split("`")[1::2]
            if scene := await _scene(runner, script):
                shown = listing(f"`{line}`" for line in script)
                text = from_markdown(f"{heading}Here it is as a picture, from {shown}.")
                return Result(text, scene=scene, values=values)
    if wanted != "picture" and not had - {""}:
        return await from_note(runner, note)
    left = [asked for layer, asked in _ASKED_AS.items() if layer in note.layers.keys() - had]
    words = [*left, _TO_MENTOR]
    other = "other " if had.intersection(layers) else ""
    ways = listing((f'"{each}"' for each in words), "or")
    text = f'I have no {other}{called} for "{note.question}" You can say {ways}.'
    buttons = [Button(each.capitalize(), Call("ask", each)) for each in words]
    return choices.offer(text, buttons, note=note.question)


def something_else(note: Note, others: Sequence[Button]) -> Result:
    """For someone who says that a note was not what they asked."""
    buttons = [each for each in others if each.call.name == "ask"]
    nearest = listing((code(f"!{each.call}") for each in buttons), "or")
    text = f"Sorry. I also have {nearest}" if buttons else "Sorry. Try other words."
    buttons.append(Button(_TO_MENTOR.capitalize(), Call("ask", _TO_MENTOR)))
    return choices.offer(f'{text} Or say "{_TO_MENTOR}".', buttons, note=note.question)


async def _scene(runner: Runner, script: Sequence[str]) -> Scene | Animation | None:
    """The last picture of some commands, which leave the speaker's own model alone."""
    scene = None
    if commands := [line for line in script if line.startswith("!")]:
        with open_sandbox(runner) as sandbox, suppress(UserError):
            for line in commands:
                scene = (await sandbox.run(line)).scene or scene
    return scene
