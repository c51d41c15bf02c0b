"""Help with a learner's code, which is read and never run."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
