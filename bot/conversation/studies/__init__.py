"""The learner's own studies, and small talk."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
