"""Help with a learner's code, which is read and never run: a hint first, the fix when they ask."""

import ast
import re
from collections.abc import Sequence

from bot.conversation import english
from bot.conversation.code import formulas, slips, snippet, tracebacks, wrong_numbers
from bot.conversation.code.finding import Finding
from bot.conversation.utterance import Reader, Reading, Utterance
from bot.core.messages import Result
from bot.text import clip, code, count, one_line

_SHOWN = 90  # characters of their line
_MOST = 3  # fixes in one reply
_PYTHON = re.compile(
    r"\b(?:np|pd|df|self|math)\.\w|\w\.\w+\(|\bdef |\bfor \w+ in |\w_\w+\(|\w\.T\b|\w ?@|[-+]="
    r"|=.*\b(?:sum|mean)\(|\bdf\["
)
# Names of one letter are more often maths, as in "z = w*x + b".
_FORMULA = re.compile(r"(?:return |\w{2,} ?=).*[a-z]{2}\)? ?[-+*/]")
_REVIEW = re.compile(
    r"\b(?:wrong|right|correct|ok(?:ay)?|fine|good|check|review|bugs?|mistakes?|problem|broken"
    r"|help|\w*(?:not|n'?t) (?:work|learn|converg)\w*|my (?:code|function))\b",
    re.I,
)
_WANTS_FIX = re.compile(
    r"\b(?:give up|no idea|no clue|idk|dunno"
    r"|should (?:it|i) (?:be|write|change))\b"
    r"|(?:\b(?:fix|solution|answer|stuck|(?:tell|show) me)"
    r"|(?:not|n'?t) (?:see|spot|get|know|find|understand|sure))"
    r"(?: (?:it|this|that|how|why|what'?s wrong|the \w*(?:bug|mistake|problem)))?$"
    r"|^(?:why|how|where(?: exactly)?)$"
)


async def read(said: Utterance) -> Reading | None:
    statements = snippet.statements(said.text)
    seen = slips.find(formulas.steps(statements), said.text)
    found = [finding for finding in seen if finding.fix]
    if error := tracebacks.explain(said.text, statements, found):
        return _hint([error])
    if found:
        return _hint(found)
    if other := tracebacks.unknown(said.text) or await wrong_numbers.trace(said):
        return _hint([other])
    if _is_for_review(said, statements):
        return _no_slip(seen)
    agrees = english.is_yes(said.words) and not said.words.startswith("ok")
    if agrees or (_WANTS_FIX.search(said.words) and len(said.words.split()) <= 8):
        return await _fix(said)
    return None


def _is_for_review(said: Utterance, statements: Sequence[snippet.Statement]) -> bool:
    """Maths, and a question that only names a function, are for other readers."""
    message, is_retry = said.text, bool(said.turns and said.turns[0].reply.values.get("fix"))
    is_block = "```" in message or len(statements) > 1
    python = [
        each
        for each in statements
        if _PYTHON.search(each.text)
        or ((is_block or _REVIEW.search(message)) and _FORMULA.match(each.text))
    ]
    if python and (is_retry or is_block):
        return True
    if all(isinstance(statement.tree, ast.Expr) for statement in python):
        return False
    return bool(_REVIEW.search(message)) or not english.is_question(message)


def _no_slip(right: Sequence[Finding]) -> Reading:
    short = " ".join([*(each.hint for each in right), "I see none of the slips that I know."])
    text = (
        f"{short} I only read code and never run it, so if something is wrong, send me the error "
        "message, or the number that you get and the one that you expect."
    )
    return Reading(Result(text, short))


def _hint(findings: Sequence[Finding]) -> Reading:
    first, *others = findings
    text = short = f"Look at {_place(first)}. {first.hint}" if first.line else first.hint
    if others:
        text += f" I see {count(len(others), 'more slip')} after that."
    if first.fix:
        text += ' Say "show me the fix" if you want it.'
    fixes = [f"In {_place(f)}: {f.fix}" if f.line else f.fix for f in findings[:_MOST] if f.fix]
    values = {"found": [finding.name for finding in findings], "fix": "\n".join(fixes)}
    return Reading(Result(text, short, values=values))


def _place(finding: Finding) -> str:
    line = code(clip(one_line(finding.line), _SHOWN))
    return f"line {finding.number}, {line}" if finding.number else line


async def _fix(said: Utterance) -> Reading | None:
    last = said.turns[0] if said.turns else None
    fix = last and last.reply.values.get("fix")
    return Reading(Result(fix), last) if fix else None


async def _invite(said: Utterance) -> Reading:
    text = (
        "Paste the code here, with the error message if there is one. I read it for the common "
        "slips, and never run it."
    )
    return Reading(Result(text))


HANDLERS: dict[str, Reader] = {"code fix": _fix, "code wanted": _invite}
