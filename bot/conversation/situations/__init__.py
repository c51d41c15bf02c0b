"""Situations that a learner describes, where direction and numbers decide the answer."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
