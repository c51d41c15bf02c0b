"""Tables that lie on their side, with a row for each variable."""

import re
from dataclasses import replace

from bot.datasets.dataset import Task
from bot.datasets.tables.cells import is_number, is_word
from bot.datasets.tables.table import Table
from bot.text import count

_VARIABLE = re.compile(r"[xyz]\d?|labels?|target|class", re.I)


def transpose_if_needed(table: Table, task: Task) -> Table:
    """The table, turned if its rows cannot be meant as points."""
    if task is Task.CLUSTER and len(table) == 1 and table.label is not None:  # ages: 1, 2, 8
        table = replace(table, columns=[table.columns[-1], *table.columns[:-1]], label=None)
    if table.header or table.label is not None or len(table) >= len(table.columns):
        return table
    first = table.columns[0]
    names = tuple(first) if all(map(is_word, first)) and len(set(first)) == len(first) else ()
    rows = list(zip(*table.columns[bool(names) :], strict=True))
    if not (rows and _has_variables_in_rows(names, rows, task)):
        return table
    remark = f"I read that as {count(len(rows[0]), 'point')} of {count(len(rows), 'value')} each."
    return replace(table, columns=rows, header=names, lines=(), remarks=(remark,))


def _has_variables_in_rows(names: tuple[str, ...], rows: list[tuple[str, ...]], task: Task) -> bool:
    if not all(map(is_number, rows[0])):
        return False
    if len(rows) == 1:
        return task is Task.CLUSTER
    if len(rows[0]) < 3:
        return False
    if names and (all(map(_VARIABLE.fullmatch, names)) or all(map(is_word, rows[-1]))):
        return True
    return task is Task.REGRESS and len(rows) == 2
