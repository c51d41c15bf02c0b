"""Typed points that the grammar can read, but that their author may well have meant otherwise."""

import re

from bot.datasets.classes import Continuous
from bot.datasets.dataset import Task
from bot.datasets.tables.cells import is_number, is_word
from bot.datasets.tables.table import Rows, Table
from bot.datasets.typed.labels import NEGATION, is_quoted
from bot.datasets.typed.named import COLOURS
from bot.errors import UserError
from bot.text import code, quote

_MATRIX = re.compile(r"\s*(X(?:_train)?) ?=[^=]*")
_PAIR_AND_LABEL = re.compile(r"[(\[]-?\d+,\d+ ?; ?[^,;()\[\]]+[)\]]")
_PAIRS = re.compile(r"\b\d+,\d+ -?\d+,\d+")
_WORDS = r"[^\W\d]+(?:[\s,;/&]+[^\W\d]+)+"
_BESIDE_LIST = re.compile(rf"\A\s*({_WORDS})[\s:]*[(\[]|[)\]\n][\s,;:]*({_WORDS})\W*\Z")
_EMOJI = r"[\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"  # a skin tone is part of the one before
_SEVERAL = re.compile(rf"\S[ /&+]\S|{_EMOJI}{{2}}|\A[01]{{3,}}\Z")  # red blue, 🔴🔵, 0011
_TITLE = re.compile(r"\b(?:points|data|samples|examples)\Z", re.I)
_THOUSANDS = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])")
_BITS = re.compile(r"[01]{2,}")


def check_one_reading(table: Table, text: str, task: Task) -> None:
    """Refuse the table that was read from the text, if the text has a second reading."""
    if task is not Task.CLASSIFY:
        _check_thousands(table, text)
    if table.header:
        return
    _check_lists(table)
    if task is Task.CLASSIFY:
        _check_class_lists(table, text)
        _check_labels_came(table, text)
        _check_decimal_commas(table, text)
        _check_shared_label(table, text)
        _check_dropped_words(table, text)
        _check_bits(table)


def _check_lists(table: Table) -> None:
    if 1 < len(table) < len(table.columns) > 3:
        *rows, last = (set(filter(is_number, row)) for row in zip(*table.columns, strict=True))
        if last == {"0", "1"} and all(len(row - last) > 2 for row in rows):
            raise UserError(
                f"Is that {len(table)} points, or lists of values and a list of their labels? For "
                f"lists, write {code('x=[1, 2, 3] y=[0, 0, 1]')}."
            )


def _check_thousands(table: Table, text: str) -> None:
    """Each point of `1,500 30; 2,100 40` may be two numbers or three."""
    split = len(table.columns) == 3 and not any("," in column[0] for column in table.columns)
    if split and len(numbers := _THOUSANDS.findall(text)) == len(table):
        raise UserError(
            f"Is {quote(numbers[0])} one number or two? Please write thousands with no comma."
        )


def _check_class_lists(table: Table, text: str) -> None:
    """`pass 6 7 8; fail 1 2 3` is more often six points than two."""
    names, *values = table.columns
    if table.label is not None or not 1 < len(set(names)) == len(table) < len(values):
        return
    if all(map(is_word, names)) and all(map(is_number, values[-1])) and "(" not in text:
        raise UserError(
            f"Is that one point of {quote(names[0])}, or {len(values)}? Please put each point in "
            f"round brackets, as in {code('a: (6) (7) b: (1) (2)')}."
        )


def _check_labels_came(table: Table, text: str) -> None:
    """By custom `X` holds only features, so its last column is not taken for `y`."""
    matrix = _MATRIX.fullmatch(text)
    if not matrix or table.label is not None or len(table.columns) != 2:
        return
    if all(is_number(cell) for column in table.columns for cell in column):
        raise UserError(
            f"{quote(matrix[1])} has no labels. Send them in the same message, as in "
            f"{code('X=[[2, 1], [4, 3]] y=[0, 1]')}."
        )


def _check_decimal_commas(table: Table, text: str) -> None:
    """`(2,1; 0)` may hold two numbers, and `a 2,1 3,1 b 5,2 6,2` four points."""
    first, *rest = table.columns
    match = None
    if len(rest) == 1 and all("," in cell for cell in first):
        match = _PAIR_AND_LABEL.search(text)
    elif len(table) > 1:
        other = [column for column in table.columns if not all("," in cell for cell in column)]
        if len(other) == 1 and len(set(filter(is_word, other[0]))) == len(table):
            match = _PAIRS.search(text)
    if match:
        raise UserError(
            f"Are the commas in {quote(match[0])} decimal commas? Please write decimals like 1.5, "
            f"and points like {code('(2, 1) blue')}."
        )


def _end_in_classes(columns: Rows) -> bool:
    """Whether the last numbers look like classes. Of a pair, it is more often a coordinate."""
    ends = set(columns[-1])
    if len(columns) > 2:
        return 1 < len(ends) < len(columns[-1]) and ends <= {"-1", "0", "1", "2", "3"}
    return len(columns) == 2 and len(columns[-1]) > 3 and ends in ({"0", "1"}, {"-1", "1"})


def _check_shared_label(table: Table, text: str) -> None:
    """What stands beside all the points may be two labels, or just a title."""
    label = table.columns[-1][0]
    if table.label is None or len(table) == 1 or len(set(table.columns[-1])) > 1:
        return
    repeated = text.count(label) > 1 and f"{label}(" not in text  # unlike Point(2, 1, 0)
    if repeated or is_quoted(label, text) or label.lower() in COLOURS:
        return
    heading = " " in label and text.lstrip().startswith(f"{label}:")  # Iris setosa: …
    if _SEVERAL.search(label) and not (heading or NEGATION.fullmatch(label)):
        otherwise = "give each point its own label"
    elif is_word(label) and _end_in_classes(table.columns[:-1]):
        otherwise = "leave it out, and I take each point's last number"
    else:
        return
    raise UserError(
        f"Is {quote(label)} the label of all {len(table)} points? If so, put it in quotation "
        f"marks; if not, {otherwise}."
    )


def _check_dropped_words(table: Table, text: str) -> None:
    """After `(1,2) (2,1) (5,1)`, the words `red red blue` are no chat."""
    if table.label is not None or any(is_word(column[0]) for column in table.columns):
        return
    words = None if _end_in_classes(table.columns) else _BESIDE_LIST.search(text)
    if words and not _TITLE.search(words[1] or ""):
        raise Continuous(
            f"Does {quote(words[1] or words[2])} hold the labels? Put each beside its point, as in "
            f"{code('(2, 1) blue (4, 3) red')}, or send the points alone."
        )


def _check_bits(table: Table) -> None:
    """In a truth table, `01` is two values."""
    first = table.columns[0]
    if all(map(_BITS.fullmatch, first)) and (padded := [c for c in first if c[0] == "0"]):
        raise UserError(
            f"Is {quote(padded[-1])} one number, or a value for each digit? Please put spaces "
            "between values, and no 0 before a number."
        )
