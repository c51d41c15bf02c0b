"""Numbers and small sums as people type them: `-1/2`, `−.50`, `57%`, `2*0.5-1`, `e^-0.3`."""

import ast
import math
import operator
import re
import unicodedata
from dataclasses import dataclass

from simpleeval import InvalidExpression, SimpleEval

from bot.errors import UserError
from bot.text import quote

MAX_LENGTH = 1000

_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3", "π": "pi"}
    | {"[": "(", "]": ")", "⁄": "/", "`": " "}
)
_TOKEN = re.compile(r"(\s*)((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|[^\W\d]+|\*\*|\S)")
_COMMA_NUMBER = re.compile(r"(?<![\d.,])\d+(?:,\d+)+(?![\d.,]*\d)")
_ODD_POINT = re.compile(r"\A\s*[+−-]?,(?=\d)|(?<![\d.])0·(?=\d)")  # as in `,5` and `0·5`
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_NAMES = {"e": math.e, "pi": math.pi}
_FUNCTIONS = {"exp": math.exp, "ln": math.log, "log": math.log, "sqrt": math.sqrt, "abs": abs}
_EVALUATOR = SimpleEval(
    operators={
        ast.Add: lambda a, b: _add(a, b),
        ast.Sub: lambda a, b: _add(a, -b),
        ast.Mult: operator.mul,
        ast.Div: operator.truediv,
        ast.Pow: math.pow,
        ast.USub: operator.neg,
        ast.UAdd: operator.pos,
    },
    functions=_FUNCTIONS,
    names=_NAMES,
)


@dataclass(frozen=True, slots=True)
class Value:
    value: float
    typed: str  # as it was read, with plain signs and a decimal point
    is_sum: bool  # it had to be worked out


def evaluate(text: str) -> float:
    """The one number that the text means."""
    values = read_values(text)
    if len(values) != 1:
        raise UserError(f"I need one number, and {quote(text)} holds {len(values) or 'none'}.")
    return values[0].value


def read_values(text: str) -> list[Value]:
    """Each number or sum in a list split by spaces, commas or semicolons.

    `1 - 2` is a sum and `1 -2` two values. A lone comma between digits is a decimal comma.
    """
    if len(text) > MAX_LENGTH:
        raise UserError(f"That is too long for a sum: the limit is {MAX_LENGTH} characters.")
    text = _ODD_POINT.sub(lambda match: match[0][:-1] + ".", text)
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS).lower()
    text = _COMMA_NUMBER.sub(_decimal_comma, text.strip().rstrip("?=! "))
    if re.fullmatch(r"\([^()]*\)", text):
        text = text[1:-1]
    return [_work_out(tokens) for tokens in _split(text) if tokens]


def has_decimal_comma(text: str) -> bool:
    """Whether `read_values` takes a comma in this text for a decimal point."""
    return "," in text and any(typed.count(",") == 1 for typed in _COMMA_NUMBER.findall(text))


def _add(a: float, b: float) -> float:
    """a + b, where what is left of `0.1 + 0.2 - 0.3` by rounding is 0, as it is on paper."""
    return 0.0 if math.isclose(a, -b, rel_tol=1e-15) else a + b


def _decimal_comma(match: re.Match[str]) -> str:
    if _THOUSANDS.fullmatch(match[0]):
        raise UserError(
            f"{quote(match[0])} can be read in more than one way. Write thousands without a "
            "comma, decimals with a point, and a space between values."
        )
    return match[0].replace(",", ".") if match[0].count(",") == 1 else match[0]


def _split(text: str) -> list[list[str]]:
    tokens: list[tuple[str, str]] = _TOKEN.findall(text)
    groups: list[list[str]] = [[]]
    depth = 0
    for (space, token), (space_after, _) in zip(tokens, [*tokens[1:], ("", "")], strict=False):
        if depth == 0 and token in ",;":
            groups.append([])
            continue
        starts_value = token[0].isalnum() or token[0] in ".(" or (token in "+-" and not space_after)
        if depth == 0 and space and starts_value and groups[-1] and _ends_value(groups[-1][-1]):
            groups.append([])
        depth += (token == "(") - (token == ")")
        groups[-1].append(token)
    return groups


def _is_number(token: str) -> bool:
    return token.lstrip(".")[:1].isdecimal()


def _ends_value(token: str) -> bool:
    return _is_number(token) or token in (")", "%", *_NAMES)


def _work_out(tokens: list[str]) -> Value:
    typed = "".join(tokens)
    unreadable = UserError(f"I can't read {quote(typed)} as a number or a sum.")
    try:
        value = float(_EVALUATOR.eval(_as_python(tokens)))
    except ZeroDivisionError:
        raise UserError(f"{quote(typed)} divides by zero.") from None
    except OverflowError:
        value = math.inf
    except ValueError:
        raise UserError(f"{quote(typed)} has no value among the real numbers.") from None
    except (InvalidExpression, SyntaxError, TypeError, RecursionError):
        raise unreadable from None
    if not math.isfinite(value):
        raise UserError(f"{quote(typed)} is too large: the limit is 1e308.")
    bare = tokens[1:] if tokens[0] in "+-" else tokens
    return Value(value, typed, is_sum=len(bare) > 1 or not _is_number(bare[0]))


def _as_python(tokens: list[str]) -> str:
    """The sum in Python's notation, with every number a float so that none grows without end."""
    pieces: list[str] = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if _is_number(token):
            value = float(token)
            if math.isinf(value):
                raise OverflowError
            if value == 0 and token.partition("e")[0].strip("0."):
                raise UserError(f"{quote(token)} is too small: the limit is 1e-308.")
            pieces.append(repr(value))
        elif token == "%" and _is_number(before):
            pieces[-1] = f"({pieces[-1]}/100)"
        elif token in ("(", "pi", *_FUNCTIONS) and _ends_value(before):
            pieces.append(f"*{token}")
        elif token in ("+", "-", "*", "/", "(", ")", "^", "**", *_NAMES, *_FUNCTIONS):
            pieces.append("**" if token == "^" else token)
        else:
            raise SyntaxError
    return " ".join(pieces)
