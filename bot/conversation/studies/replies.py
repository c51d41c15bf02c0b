"""Small talk, and the other replies that are the same for everyone."""

import re
import tomllib
from pathlib import Path

from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result
from bot.text import from_markdown

DATA = tomllib.loads(Path(__file__).with_name("replies.toml").read_text("utf-8"))


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(phrases)})(?![\w'])".replace("\n", ""))


_KINDS = {_any_of(kind["phrases"]): kind for kind in DATA["small_talk"]}
_ASKS = re.compile(r"\?|\b(?:is|was) (?:it|that|this)\b")
_SMALL = _any_of(*(kind["phrases"] for kind in DATA["small_talk"]), DATA["padding"])


def small_talk(said: Utterance) -> Reading | None:
    """It reads the text, since `words` has lost the very courtesies that matter here."""
    text = " ".join(said.text.lower().replace("’", "'").split())
    if re.search(r"\w", _SMALL.sub("", text)):
        return None
    # "Is that good?" is made of small words too, but only a greeting is small talk as a question.
    for phrases, kind in _KINDS.items():
        if phrases.search(text) and (kind.get("may_ask") or not _ASKS.search(text)):
            return Reading(Result(from_markdown(kind["reply"]), values={"small_talk": True}))
    return None


def has(form: str, said: Utterance) -> bool:
    return bool(re.search(DATA["forms"][form].replace("\n", ""), said.words))


def written(name: str) -> Result:
    return Result(from_markdown(DATA["fixed"][name]))


async def fixed(said: Utterance) -> Reading | None:
    assert said.intent
    return Reading(written(said.intent.action))
