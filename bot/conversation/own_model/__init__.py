"""Questions about the speaker's own model, and about the last reply."""

from functools import partial

from bot.conversation import english
from bot.conversation.memory import Turn
from bot.conversation.own_model import remarks, topics, values
from bot.conversation.utterance import Reader, Reading, Utterance

_READERS: dict[str, Reader] = {
    **{f"own {topic}": partial(topics.answer, topic=topic) for topic in (*topics.JOBS, "picture")},
    "own prediction": topics.why_predicted,
    "own number": values.by_digits,
    "own value": values.by_name,
    "own effect": partial(values.by_name, keys=("weights",)),
}
_OF_A_MODEL = {"model", "baseline", "point", "fits", "source"}  # keys of such a reply's values


async def read(said: Utterance) -> Reading | None:
    # A note's own heading is what its button sends.
    if len(said.words) > 200 or any(note.question == said.text for note in said.notes):
        return None
    if topics.is_general(said):
        return None
    if (last := _model_turn(said)) and not topics.matches(topics.WORDS["unless"], said.words):
        if english.is_question(said.text) and (reading := remarks.explain(said, last)):
            return reading
        for topic in topics.cued(said):
            if reading := await topics.answer(said, topic):
                return reading
    return await values.by_digits(said) or await values.by_name(said)


def rivals(said: Utterance) -> set[str]:
    """What to leave out of a second search, for a sentence that plainly points at their model.

    The notes on the same subjects are so near to these intents that often neither wins.
    """
    if not (_model_turn(said) and topics.is_about_theirs(said)):
        return set()
    return {note.question for note in said.notes if note.answer}


def _model_turn(said: Utterance) -> Turn | None:
    last = topics.last_result(said)
    return last if last and _OF_A_MODEL & last.reply.values.keys() else None


async def _unless_general(reader: Reader, said: Utterance) -> Reading | None:
    return None if topics.is_general(said) else await reader(said)


HANDLERS: dict[str, Reader] = {name: partial(_unless_general, it) for name, it in _READERS.items()}
