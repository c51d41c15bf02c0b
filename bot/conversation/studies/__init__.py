"""The learner's own studies, and small talk."""

from bot.conversation.studies import replies
from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = dict.fromkeys(replies.DATA["fixed"], replies.fixed)


async def read(said: Utterance) -> Reading | None:
    return replies.small_talk(said)
