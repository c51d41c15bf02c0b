"""Questions about a word or a sign in the last result, such as "why did you leave out 2 rows?"."""

import re
import tomllib
from pathlib import Path

from bot.conversation.memory import Turn
from bot.conversation.own_model import topics
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Result
from bot.text import from_markdown, plain

_REMARKS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["remark"]
_OTHER_WORDS = 3  # with more, the sentence is probably about something else


def explain(said: Utterance, last: Turn) -> Reading | None:
    text = plain(last.reply.text)
    for remark in _REMARKS:
        shown = re.search(remark["printed"], text)
        if shown and topics.matches(remark["asked"], said.words):
            known = f"{text} {remark['asked']} {remark['say']}"
            if len(topics.strange(said.words, known)) <= _OTHER_WORDS:
                answer = from_markdown(remark["say"]).format_map(shown.groupdict())
                return Reading(Result(answer), last)
    return None
