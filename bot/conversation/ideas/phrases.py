"""The patterns of phrases.toml."""

import re
import tomllib
from collections.abc import Set
from pathlib import Path

from bot.conversation.english import compiled

_DATA = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def _compile(pattern: str) -> re.Pattern[str]:
    return compiled(rf"\b(?:{''.join(pattern.split()).replace('_', ' ')})\b")


CUES = {name: _compile(pattern) for name, pattern in _DATA["cues"].items()}
WITH_SUBJECT = {name: _compile(pattern) for name, pattern in _DATA["cues_with_subject"].items()}
COMPARE, DEFINE = _compile(_DATA["compare"]), _compile(_DATA["define"])
CHOOSE = _compile(_DATA["choose"])
PADDING = frozenset(_DATA["padding"].split())
COMPARING = PADDING | frozenset(_DATA["comparing"].split())
NOTE_OF_COMMAND: dict[str, str] = _DATA["commands"]
PRONOUN = re.compile(r"\b(?:its?|that|this|they|them|those)\b")


def only(words: str, allowed: Set[str] = PADDING) -> bool:
    """Whether the words say nothing of their own."""
    return set(re.findall(r"\w[\w']*", words)) <= allowed
