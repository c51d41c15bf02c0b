"""Typed points that the grammar can read, but that their author may well have meant otherwise."""

import re

from bot.data.cells import is_number, is_word
from bot.data.dataset import Task
from bot.data.table import Table
from bot.errors import UserError
from bot.text import code, quote

_MATRIX = re.compile(r"\s*(X(?:_train)?) ?=[^=]*")
_PAIR_AND_LABEL = re.compile(r"[(\[]-?\d+,\d+ ?; ?[^,;()\[\]]+[)\]]")
_PAIRS = re.compile(r"\b\d+,\d+ -?\d+,\d+")


def check_one_reading(table: Table, text: str, task: Task) -> None:
    """Refuse the table that was read from the text, if the text has a second reading."""
    if table.header:
        return
    _check_two_lists(table)
    if task is Task.CLASSIFY:
        _check_labels_came(table, text)
        _check_decimal_commas(table, text)


def _check_two_lists(table: Table) -> None:
    if len(table) == 2 and len(table.columns) > 3:
        first, second = (set(filter(is_number, row)) for row in zip(*table.columns, strict=True))
        if second == {"0", "1"} and len(first - second) > 2:
            raise UserError(
                "Is that two points, or a list of values and a list of their labels? For lists, "
                f"write {code('x=[1, 2, 3] y=[0, 0, 1]')}."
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
    found = None
    if len(rest) == 1 and all("," in cell for cell in first):
        found = _PAIR_AND_LABEL.search(text)
    elif all(map(is_word, first)) and len(set(first)) == len(first) > 1:
        found = _PAIRS.search(text) if all("," in c for column in rest for c in column) else None
    if found:
        raise UserError(
            f"Are the commas in {quote(found[0])} decimal commas? Please write decimals like 1.5, "
            f"and points like {code('(2, 1) blue')}."
        )
