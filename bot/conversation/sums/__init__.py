"""Sums in words, with their working."""

import re
from collections.abc import Iterator
from decimal import Decimal

from bot.conversation.english import NUMBER, compiled
from bot.conversation.memory import Turn
from bot.conversation.sums import formulas, spoken
from bot.conversation.sums.formulas import Worked
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Call, Result
from bot.errors import UserError

HANDLERS: dict[str, Reader] = {}

MAX_TEXT = 400
# The learner's own result: after words that say so, or last in a question that wants a yes or no.
_CLAIMS = (
    rf"\b(?:(?:is|isn'?t) (?:it|that|the answer)|(?:would|should|will) (?:it )?be|answer(?: is)?"
    rf"|i (?:got|get|make it|calculated|computed|think it'?s))"
    rf"(?:(?: [a-z]\w*){{1,3}} ?(?:=|of|as))?(?: about| around)? ?({NUMBER})(?!,? ?\.?\d)",
    rf"(?:=|≈|\bis|\bequals?)(?: about)? ?({NUMBER})\W*(?:(?:is (?:that|this|it)|am i) )?"
    r"(?:right|correct|ok)$",
    rf"^is ({NUMBER}) (?:the|right for|correct for) ",
    rf"(?:^|[,.] )(?:is|does) .*\d.*?(?<![-+*/^\d.])(?<! at | of )({NUMBER})$",
)
_SUPPLIED = re.compile(
    r"(?:it'?s |it is |use |(?P<name>[^\W\d][^\d]{0,20}))?(?P<value>[-\d.(\[][-\d.,%()\[\] ]*)"
)
_CLAIM_END = re.compile(
    r"(?:[ ,.?=≈]|\b(?:is|it|that|this|am|i|got|get|right|correct|ok|about|equals?|to)\b)+\Z"
)


async def read(said: Utterance) -> Reading | None:
    if len(said.words) > MAX_TEXT or not re.search(r"\d", text := spoken.in_symbols(said.words)):
        return None
    last = said.turns[0] if said.turns else None
    if last and (earlier := _continued(last, text)) and (answer := work_out(earlier)):
        return Reading(answer, last)
    answer = work_out(text)
    return Reading(answer) if answer else None


def work_out(text: str) -> Result | Call | None:
    """The answer to a sentence whose numbers all have a place in a sum or a formula."""
    try:
        if call := spoken.as_command(text):
            return call
        for rest, claim in _without_claim(text):
            if worked := spoken.arithmetic(rest) or formulas.apply(rest):
                return _reply(worked, rest, claim)
    except ArithmeticError:
        return None
    except UserError as error:
        return Result(str(error))
    return formulas.ask_for_missing(text)


def _continued(turn: Turn, text: str) -> str:
    """The last sum again, if this only supplies the number that it lacked, or checks its result."""
    last = turn.reply.values
    if turn.call.name in ("sigmoid", "logit"):
        last = {"sum": f"{turn.call.name} of {turn.call.text or turn.call.typed}"}
    if "lacks" in last and (reply := _SUPPLIED.fullmatch(text)):
        return f"{last['sum']}, {reply['name'] or last['lacks']} {reply['value']}"
    if "sum" in last and compiled(_CLAIMS[0]).fullmatch(_CLAIM_END.sub("", text)):
        return f"{last['sum']}, {text}"
    return ""


def _without_claim(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part the sum from the result that the learner gives for it, if they do."""
    yield text, ""
    for pattern in _CLAIMS:
        if claim := compiled(pattern).search(text):
            rest = text[: claim.start(1)] + " " + text[claim.end(1) :]
            yield _CLAIM_END.sub("", rest), claim[1]


def _reply(worked: list[Worked], text: str, claim: str) -> Result | Call:
    if len(worked) == 1 and worked[0].call and not claim:
        return worked[0].call
    verdict = _verdict(claim, worked[0]) if claim and len(worked) == 1 else ""
    values = {each.name: each.value for each in worked}
    return Result(verdict + " ".join(each.text for each in worked), values={**values, "sum": text})


def _verdict(claim: str, worked: Worked) -> str:
    """Whether the claim is the result, to as many digits as it was given with."""
    if not isinstance(worked.value, float):
        return ""
    typed = Decimal(claim.rstrip("%")).scaleb(-2 if "%" in claim else 0)
    digit = 10.0 ** int(typed.as_tuple().exponent)

    def near(value: float, digits: float) -> bool:
        return abs(float(typed) - value) <= min(digits * digit, 0.1 * abs(value)) + 1e-12

    if near(worked.value, 0.5):
        return "Yes. "
    if worked.other is not None and near(worked.other, 0.5):
        return "Yes, by the other convention. "
    return "Nearly: check the last digit. " if digit < 1 and near(worked.value, 0.99) else "No. "
