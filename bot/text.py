"""How the mentor writes numbers, lists, maths and other people's words.

The bot's text is plain, with one kind of markup: a code span, for maths and for commands to type.
Its mark is a control character, which `clean` takes out of all that users send, so nothing a user
types is ever markup.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal

WORDS_PER_MINUTE = 175.0  # how fast a class reads, unless the config says otherwise
_MARK = "\x11"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NEWLINE = re.compile("\r\n?|[\u2028\u2029]")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def code(text: str) -> str:
    """Mark maths, or a command such as `!add 2 1 blue`, to be shown exactly as written."""
    return f"{_MARK}{plain(text)}{_MARK}"


def from_markdown(text: str) -> str:
    """Turn an author's `backticks` into code spans. Not for what learners type."""
    return re.sub(r"`([^`]+)`", lambda match: code(match[1]), text)


def spans(text: str) -> Iterator[tuple[bool, str]]:
    """Yield (is a code span, piece) for each piece of the text."""
    for index, piece in enumerate(text.split(_MARK)):
        if piece:
            yield index % 2 == 1, piece


def plain(text: str) -> str:
    """The text without its markup."""
    return text.replace(_MARK, "")


def with_prefix(text: str, prefix: str) -> str:
    """Respell the commands in code spans for a group whose prefix is not `!`."""
    if prefix == "!":
        return text
    return "".join(
        code(prefix + piece[1:] if piece.startswith("!") else piece) if is_code else piece
        for is_code, piece in spans(text)
    )


def clean(text: str) -> str:
    """A user's text without control characters, apart from tabs and line breaks."""
    return _CONTROL.sub("", _NEWLINE.sub("\n", text))


def one_line(text: str) -> str:
    """Clean text without markup, with one space for each run of spaces, tabs and line breaks."""
    return " ".join(clean(text).split())


def clip(text: str, width: int) -> str:
    """At most `width` characters, the last of them … if some were cut."""
    return text if len(text) <= width else text[: width - 1] + "…"


def quote(text: str, width: int = 40) -> str:
    """A piece of a user's text, on one line and cut to length, in quotation marks."""
    return f'"{clip(one_line(text), width)}"'


def inert(cell: str) -> str:
    """Text that no spreadsheet takes for a formula, not even one that splits at semicolons."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""", r"\1'", " ".join(cell.split()))


def number(value: float, digits: int = 4) -> str:
    """Four significant digits, and never a rounded integer part: 0.5744, 293081, 3.033e-6."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:.0f}"
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return f"{mantissa}e{int(power)}" if power else mantissa


def exact(value: float) -> str:
    """A number that a user typed, with all its digits."""
    return number(value, 15)


def lossless(value: float) -> str:
    """A number for a program to read back, bit for bit: 2, 0.30000000000000004."""
    return repr(value).removesuffix(".0")


def vector(values: Sequence[float], most: int | None = None) -> str:
    """Numbers that a user typed, as (2, 1.5); past `most` of them, (2, 1.5, …)."""
    more = ", …" if most is not None and len(values) > most else ""
    return f"({', '.join(map(exact, values[:most]))}{more})"


def raised(power: int) -> str:
    """An exponent: ², ⁻³."""
    return str(power).translate(_RAISED)


def probability(p: float) -> str:
    """Like `number`, but a probability near 1 keeps the digits that tell it from 1."""
    if not 0.9999 < p < 1:
        return number(p)
    if p > 1 - 1e-7:
        return f"1 - {number(1 - p, 2)}"
    return f"{p:.{1 - math.floor(math.log10(1 - p))}f}".rstrip("0")


def probability_from_logs(log_p: float, log_rest: float) -> str:
    """A probability from ln p and ln(1 - p), which still hold it when a float is 0 or 1."""
    if log_rest < math.log(1e-7):
        return f"1 - {_from_log(log_rest, 2)}"
    return _from_log(log_p, 4) if log_p < -700 else probability(math.exp(log_p))


def _from_log(log: float, digits: int) -> str:
    exponent = log / math.log(10)
    if exponent < -1e5:
        return f"10^{number(exponent)}"
    mantissa, power = f"{Decimal(log).exp():.{digits - 1}e}".split("e")
    return f"{mantissa.rstrip('0').rstrip('.')}e{power}"


def percent(share: float) -> str:
    """83.1%, with more digits where one decimal would pass for all or none."""
    decimals = 1
    while 0 < share < 1 and round(share * 100, decimals) in (0, 100):
        decimals += 1
    return f"{share * 100:.{decimals}f}".removesuffix(".0") + "%"


def calendar_day(day: date) -> str:
    """Sat 9 Jan 2027."""
    return f"{day:%a} {day.day} {day:%b %Y}"


def count(n: int, noun: str, plural: str = "") -> str:
    """1 point, 2 points, 3 classes."""
    if n == 1:
        return f"1 {noun}"
    return f"{n:,} {plural or noun + ('es' if noun.endswith(('s', 'ch')) else 's')}"


def listing(items: Iterable[str], last: str = "and", most: int | None = None) -> str:
    """a, b and c; past `most` items, a, b and 7 more."""
    names = list(items)
    if most is not None and len(names) > most:
        names = [*names[:most], f"{len(names) - most} more"]
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)
