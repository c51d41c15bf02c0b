"""Follow-ups on an idea: why, simpler, an example, and how two ideas differ."""

from functools import partial

from bot.conversation.ideas import follow_ups, terms
from bot.conversation.utterance import Reader, Reading, Utterance

HANDLERS: dict[str, Reader] = {
    f"idea {wanted}": partial(follow_ups.on_last_note, wanted)
    for wanted in ("why", "puzzled", "example", "derivation", "more")
}


async def read(said: Utterance) -> Reading | None:
    return await terms.compare(said) or await follow_ups.read(said) or await terms.define(said)


async def last_resort(said: Utterance) -> Reading | None:
    """Looser readings, for a sentence that no note and no intent has taken."""
    return (
        await terms.define(said, last_resort=True)
        or await terms.compare(said, last_resort=True)
        or await follow_ups.loosely(said)
    )
