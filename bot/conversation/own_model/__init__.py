"""Questions about the speaker's own model, and about the last reply."""

from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {}


async def read(said: Utterance) -> Reading | None:
    return None
