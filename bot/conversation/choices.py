"""Asking which of several things was meant, and reading "yes" or "the first" afterwards."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation.english import YES, is_no, is_yes
from bot.conversation.memory import Turn
from bot.conversation.notes import Note
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Button, Call, Result
from bot.text import code, listing

HANDLERS: dict[str, Reader] = {}
_ORDINALS = ("first|1st|1|former|a", "second|2nd|2|b", "third|3rd|3|c")
_BEFORE = rf"(?:{YES}\W+)?(?:i (?:meant?|want) )?(?:the |number |option |#)?"


def offer(text: str, buttons: Sequence[Button], short: str = "", **values: object) -> Result:
    """A reply whose buttons can also be chosen in words."""
    return Result(text, short, buttons=tuple(buttons), values={"choices": len(buttons), **values})


def confirm(call: Call) -> Result:
    return offer(f"Shall I run {code(f'!{call}')}? Say yes or no.", [Button("Yes", call)])


def which(notes: Sequence[Note]) -> Result:
    """Ask which of some notes and intents was meant. Each is chosen by asking its heading."""
    headings = [note.question for note in notes]
    question = f"Do you mean {listing((f'“{each}”' for each in headings), 'or')}?"
    ways = '"the first", "the second" or "neither"' if len(notes) > 1 else "yes or no"
    buttons = [Button(each, Call("ask", each)) for each in headings]
    return replace(
        offer(f"{question} Say {ways}.", buttons, question, which=headings), refused=True
    )


def offering(said: Utterance) -> Turn | None:
    """The turn in which `which` offered the heading that is now being asked."""
    return next((t for t in said.turns if said.text in t.reply.values.get("which", ())), None)


def chosen(words: str, buttons: Sequence[Button]) -> Button | None:
    if is_yes(words):
        return buttons[0]
    for names, button in [*zip(_ORDINALS, buttons, strict=False), ("last|latter", buttons[-1])]:
        if re.fullmatch(rf"{_BEFORE}\(?(?:{names})\)?(?: one| option)?", words):
            return button
    return None


async def read(said: Utterance) -> Reading | None:
    last = said.turns[0] if said.turns else None
    if not (last and last.reply.values.get("choices")):
        return None
    if is_no(said.words) and last.reply.values.get("which"):
        return Reading(Result("Then I have no answer, and won't guess."), last, doubt=last.asked)
    if is_no(said.words):
        return Reading(Result("All right."), last)
    button = chosen(said.words, last.reply.buttons)
    return Reading(button.call, last) if button else None
