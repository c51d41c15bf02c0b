"""Follow-ups on an idea: why, simpler, an example, and how two ideas differ."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
