"""Asking which of several things was meant, and reading "yes" or "the first" afterwards."""

import re
from collections.abc import Sequence

from bot.conversation.english import is_no, is_yes
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Button, Call, Result
from bot.text import code

HANDLERS: dict[str, Reader] = {}
_ORDINALS = ("first|1st|1|former|a", "second|2nd|2|b", "third|3rd|3|c")


def offer(text: str, buttons: Sequence[Button], short: str = "") -> Result:
    """A reply whose buttons can also be chosen in words."""
    return Result(text, short, buttons=tuple(buttons), values={"choices": len(buttons)})


def confirm(call: Call) -> Result:
    return offer(f"Shall I run {code(f'!{call}')}? Say yes or no.", [Button("Yes", call)])


def chosen(words: str, buttons: Sequence[Button]) -> Button | None:
    if is_yes(words):
        return buttons[0]
    for names, button in [*zip(_ORDINALS, buttons, strict=False), ("last|latter", buttons[-1])]:
        if re.fullmatch(rf"(?:yes\W+)?(?:i meant? )?(?:the |number )?(?:{names})(?: one)?", words):
            return button
    return None


async def read(said: Utterance) -> Reading | None:
    last = said.turns[0] if said.turns else None
    if not (last and last.reply.values.get("choices")):
        return None
    if is_no(said.words):
        return Reading(Result("All right."), last)
    button = chosen(said.words, last.reply.buttons)
    return Reading(button.call, last) if button else None
