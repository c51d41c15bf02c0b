"""What follows only one kind of command: more steps, other weights, or the fit before."""

import re

from bot.conversation.changes import inputs, last_fit
from bot.conversation.changes.words import is_filler
from bot.conversation.memory import Turn
from bot.conversation.requests.slots import in_digits
from bot.conversation.utterance import Reading, Utterance
from bot.core.messages import Call

_GO_ON = re.compile(r"\b(?:next|another|more|continue|carry on|keep going|go on|further)\b")
_GO_BACK = re.compile(r"\b(?:undo|revert|back|previous|before|earlier|(?:what|how) it was)\b")


def read(said: Utterance, words: str, done: list[Turn]) -> Reading | None:
    last = done[0]
    if last.call.name == "step" and _GO_ON.search(words):
        rest = in_digits(_GO_ON.sub("", words))
        count = [it for it in re.findall(r"\d+", rest) if it != "1"]
        if len(count) < 2 and is_filler(re.sub(r"\d+|\bsteps?\b", "", rest)):
            return Reading(Call("step", options={"steps": count[0]} if count else {}), last)
    if last.call.name == "try":
        text, given = last_fit.parts(said, last.call)
        old = [
            float(it) if re.fullmatch(r"-?\d*\.?\d+", it := given.get(k, "")) else None
            for k in "wb"
        ]
        if new := inputs.numbers(words, ["w|weight", "b|bias|intercept"], old, "try"):
            return Reading(Call("try", text, given | {"w": new[0], "b": new[1]}), last)
    two_fits = sum(turn.call.name in last_fit.FITS for turn in done[:2]) == 2
    if two_fits and _GO_BACK.search(words) and is_filler(_GO_BACK.sub("", words)):
        text, given = last_fit.parts(said, done[1].call)
        return Reading(Call(done[1].call.name, text, given), done[1])
    return None
