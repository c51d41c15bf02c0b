"""Follow-ups on an idea: why, simpler, an example, and how two ideas differ."""

from functools import partial

from bot.conversation.ideas import follow_ups, glossary, terms
from bot.conversation.utterance import Reader, Reading, Utterance


async def _layer(wanted: str, said: Utterance) -> Reading | None:
    """A follow-up in looser words. One that brings up a new term is about something else."""
    last = follow_ups.last_note(said.turns, said.notes)
    if not last:
        return None
    known = glossary.named_in(f"{last[0].question} {last[1].reply.text}")
    if set(glossary.named_in(said.words)) - set(known):
        return None
    return await follow_ups.follow_up(said, wanted)


HANDLERS: dict[str, Reader] = {
    f"idea {wanted}": partial(_layer, wanted)
    for wanted in ("why", "puzzled", "example", "derivation", "more")
}


async def read(said: Utterance) -> Reading | None:
    return await terms.compare(said) or await follow_ups.read(said) or await terms.define(said)
