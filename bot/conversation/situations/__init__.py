"""Situations that a learner describes, where direction and numbers decide the answer."""

import math
import re
import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from simpleeval import SimpleEval

from bot.conversation import choices
from bot.conversation.english import NUMBER
from bot.conversation.situations.facts import Subject, read_facts
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Button, Call, Result
from bot.text import from_markdown

HANDLERS: dict[str, Reader] = {}

MAX_TEXT = 400
_FILES = sorted(Path(__file__).with_name("table").glob("*.toml"))
TABLE = tomllib.loads("".join(file.read_text("utf-8") for file in _FILES))


async def read(said: Utterance) -> Reading | None:
    # A note's own question is what its button sends.
    if len(said.words) > MAX_TEXT or any(said.text == note.question for note in said.notes):
        return None
    if result := diagnose(said.words):
        return Reading(result)
    last = said.turns[0] if said.turns else None
    if last and (unclear := last.reply.values.get("unclear")):
        result = diagnose(f"{unclear}, {said.words}")
    return Reading(result, last) if result and "unclear" not in result.values else None


def diagnose(words: str) -> Result | None:
    """The reply of the first situation in the table that the sentence describes."""
    if re.search(TABLE["general"], words):
        return None
    names: dict[str, Any] = read_facts(words)
    shares = (Subject(typed=[typed]).share for typed in re.findall(NUMBER, words))
    names["lone"] = next(shares, math.nan)  # the first number, whatever it is said of
    minded = re.sub(TABLE["tolerated"], "", words)
    functions = {"says": partial(_has, words), "minds": partial(_has, minded), "abs": abs}
    evaluate = SimpleEval(names=names, functions=functions).eval
    for name, expression in TABLE["terms"].items():
        names[name] = evaluate(expression)
    row = next((row for row in TABLE["situation"] if evaluate(row["when"])), None)
    if not (row and "reply" in row):
        return None
    fill = partial(re.sub, r"\{(.+?)\}", lambda field: evaluate(field[1]))
    text = from_markdown(fill(row["reply"]))
    if "options" not in row:
        return Result(text, values={"situation": row["name"], "note": fill(row["note"])})
    offered = choices.offer(text, [Button(each, Call("ask", each)) for each in row["options"]])
    return replace(offered, values={**offered.values, "situation": row["name"], "unclear": words})


def _has(text: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", text))
