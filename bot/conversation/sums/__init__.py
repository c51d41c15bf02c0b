"""Sums in words, with their working."""

from bot.conversation.sums import calculations
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Call, Result

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    if asked := calculations.as_command(said.text):
        return Reading(Call(*asked))
    worked = calculations.work_out(said.text)
    return Reading(Result(worked.text, values=worked.values)) if worked else None
