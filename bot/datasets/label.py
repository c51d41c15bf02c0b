"""Which column to predict, when nobody said. It is picked only where that is clear."""

import re
from collections.abc import Sequence

from bot import limits
from bot.datasets.classes import Continuous
from bot.datasets.dataset import Task
from bot.datasets.fields import Field, words_of
from bot.errors import UserError
from bot.text import code, listing

_LABEL = re.compile(r"(?:.* )?(?:labels?|target)|class|outcome|output|out|response|result")
_ENDING = r"(?:s|[ _]?(?:train|data|vals|values)| ?\(.*\))?"
_X = re.compile(rf"x(?:_?\d+)?{_ENDING}|.*\(x\d*\)|independent.*", re.I)
Y = re.compile(rf"y{_ENDING}|.*\(y\)|dependent(?: var\w*)?", re.I)
_AMOUNT = re.compile(r"(?:.* )?(?:price|sales|profit|salary)(?: .*)?")


def option(name: str, field: Field) -> str:
    """The option that chooses this column, ready to type."""
    value = field.name or str(field.number)
    return code(f'{name}="{value}"' if re.search(r"[\s,;]", value) else f"{name}={value}")


def choose(fields: Sequence[Field], task: Task, *, headed: bool) -> Field:
    if not headed:
        text = [field for field in fields if not field.is_numeric]
        return fields[0] if text == [fields[0]] and task is Task.CLASSIFY else fields[-1]
    rest = [field for field in fields if not _X.fullmatch(field.name)]
    if len(rest) == 1 and (task is Task.CLASSIFY or rest[0].is_numeric):
        return rest[0]
    fits = could_be_classes if task is Task.CLASSIFY else lambda field: field.is_numeric
    candidates = [field for field in fields if fits(field)]
    if not candidates:
        return fields[-1]  # and reading it says why it will not do
    clear = _clear_class if task is Task.CLASSIFY else _clear_amount
    if field := _by_name(fields, candidates) or clear(fields, candidates):
        return field
    options = listing((option("label", field) for field in candidates), "or", most=8)
    raise UserError(f"Which column should I predict? Send that again with {options}.")


def check_other_end(fields: Sequence[Field], chosen: Field) -> None:
    """In `0 1.5 2; 1 6 7` and `Ann 1 2 0; Bo 6 7 1`, the usual end hardly holds the classes."""
    if len(fields) < 3 or len(chosen.cells) < 4 or could_be_classes(chosen):
        return
    other = fields[-1] if chosen is fields[0] else fields[0]
    if _is_binary(other) and not all(map(_is_binary, fields[1:-1])):
        raise Continuous(
            f"Does the label come first or last? {other.title.capitalize()} looks like two "
            f"classes, and {chosen.title} has {len(chosen.levels)} different values. Send that "
            f"again with {option('label', other)} or {option('label', chosen)}; "
            f"{code('!regress')} predicts amounts."
        )


def _is_binary(field: Field) -> bool:
    return field.distinct.tolist() in ([0, 1], [-1, 1])


def could_be_classes(field: Field) -> bool:
    rows = len(field.cells)
    if not field.is_numeric:
        return 1 < len(field.levels) <= min(limits.CLASSES, max(3, rows - 1))
    kinds = len(field.distinct)
    return 1 < kinds <= min(limits.CLASSES, max(2, rows // 2)) and not (field.distinct % 1).any()


def _by_name(fields: Sequence[Field], candidates: Sequence[Field]) -> Field | None:
    named = [field for field in fields if _LABEL.fullmatch(words_of(field.name))]
    # In `x, y, colour`, y is a coordinate.
    if Y.fullmatch(fields[-1].name) or not any(field.name.lower() == "x" for field in fields):
        named = named or [field for field in candidates if Y.fullmatch(field.name)]
    if len(named) != 1:
        return None
    # In the middle of a table, `class` may well be a passenger's.
    at_end = named[0] in (fields[0], fields[-1])
    return named[0] if at_end or named == candidates or named[0].name.lower() != "class" else None


def _clear_class(fields: Sequence[Field], candidates: Sequence[Field]) -> Field | None:
    # Words, 0 and 1, or -1 and 1 look like classes. Other small numbers may be counts or ranks.
    likely = [field for field in candidates if not field.is_numeric or _is_binary(field)]
    last = fields[-1]
    truth_table = len(likely) == len(fields) and all(field.is_numeric for field in fields)
    if likely == [last] or candidates == [last] or truth_table:
        return last
    if (likely == [fields[0]] and last not in candidates) or len(likely) == len(candidates) == 1:
        return likely[0]
    return None


def _clear_amount(fields: Sequence[Field], candidates: Sequence[Field]) -> Field | None:
    amounts = [field for field in candidates if _AMOUNT.fullmatch(words_of(field.name))]
    if len(amounts) == 1 and amounts[0] in (fields[0], fields[-1]):
        return amounts[0]
    last = candidates[-1]
    pair = len(fields) == 2 and words_of(last.name) != "year"
    return last if pair or len(candidates) == 1 else None
