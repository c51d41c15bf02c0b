"""Requests: what a command does, asked for in plain words."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
