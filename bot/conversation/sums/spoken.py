"""Arithmetic as it is said: "e to the minus 2", "15% of 240"."""

import re
import tomllib
from functools import reduce
from pathlib import Path

from bot.arithmetic import Value, read_values
from bot.conversation.english import compiled
from bot.conversation.requests.slots import in_digits
from bot.conversation.sums.formulas import Worked
from bot.core.messages import Call
from bot.errors import UserError
from bot.text import code, number

_WORDS = tomllib.loads(Path(__file__).with_name("spoken.toml").read_text("utf-8"))
_FRAME = re.compile(
    rf"(?:(?:{_WORDS['opening']})\b[ ,:]*)*(.*?)(?:[ ,?=]|\b(?:{_WORDS['closing']}))*"
)
_NO_SUM = re.compile(r"[-+]?[\d.]+%|\d\d/\d\d/\d+")  # a lone percentage, a split, a date
_COMMAND = re.compile(r"(sigmoid|σ|logit) ?(?:of|at|for|when|if)? ?(?:[zxp] ?(?:=|is))?(.+)")


def in_symbols(words: str) -> str:
    """The sentence with its numbers in digits, and one spelling for each of the course's names."""
    pieces = re.split(_WORDS["not_numbers"], words)
    pieces[::2] = map(in_digits, pieces[::2])
    return _rewrite("".join(pieces), "everywhere")


def as_command(text: str) -> Call | None:
    """`!sigmoid` and `!logit` take sums and lists themselves."""
    call = _COMMAND.fullmatch(_bare_sum(text))
    if call and _values(call[2]) and not re.match(r"is |does ", text):
        return Call(call[1].replace("σ", "sigmoid"), call[2].strip())
    return None


def arithmetic(text: str) -> list[Worked]:
    values = _values(_bare_sum(text))
    if len(values) != 1 or not values[0].is_sum or _NO_SUM.fullmatch(values[0].typed):
        return []
    typed, value = values[0].typed, values[0].value
    convention = " Here log is the natural log, as in the course." if "log" in typed else ""
    # Whole results are exact, and so are short ones: 12.5 × 99 is 1237.5, not 1238.
    shown = short if len(short := number(value, 12)) <= 9 else number(value)
    return [Worked("value", value, f"{code(f'{typed} = {shown}')}.{convention}")]


def _bare_sum(text: str) -> str:
    """The sum alone, in symbols. Clauses with no number in them are talk around it."""
    clauses = [each for each in re.split(r"[,.:?!]+ (?=[a-z])|: ", text) if re.search(r"\d", each)]
    text = clauses[0] if len(clauses) == 1 else text
    framed = _FRAME.fullmatch(text)
    steps = re.split(_WORDS["step"], framed[1] if framed else text)
    return _rewrite(reduce("({}) {}".format, steps), "arithmetic")


def _rewrite(text: str, rules: str) -> str:
    for pattern, replacement in _WORDS[rules]:
        text = compiled(pattern.replace("<n>", _WORDS["operand"])).sub(replacement, text)
    return text


def _values(text: str) -> list[Value]:
    """Nothing if the text is no sum; a sum that has no value, such as ln(0), is an error."""
    try:
        return read_values(text)
    except UserError as error:
        is_sum = not re.search(r"[^\W\d]", re.sub(r"ln|log|sqrt|exp|e", "", text))
        if is_sum and re.search("by zero|no value|too large", str(error)):
            raise
        return []
