"""Typed points as a table, once they are seen to have one shape."""

from collections import Counter

from bot.datasets.tables.cells import is_missing, is_number
from bot.datasets.tables.table import Table, check_size
from bot.datasets.typed.rows import Row
from bot.datasets.typed.tokens import source
from bot.errors import UserError
from bot.text import count


def as_table(rows: list[Row], header: list[str]) -> Table:
    """Check that all points have one shape."""
    check_size(len(rows), len(rows[0].cells))
    _move_labels_last(rows)
    names = rows[0].names
    for row in rows:
        if row.names != names and sorted(row.names) == sorted(names):
            row.cells = [row.cells[row.names.index(name)] for name in names]
        elif row.names != names and len(row.names) == len(names):
            raise UserError(f"The point {source(row.items)} has other names than the first.")
    cells = [row.cells if row.label is None else [*row.cells, row.label] for row in rows]
    width = Counter(map(len, cells)).most_common(1)[0][0]
    usual = next(row for row, each in zip(rows, cells, strict=True) if len(each) == width)
    for n, (row, each) in enumerate(zip(rows, cells, strict=True), 1):
        if len(each) != width:
            raise UserError(f"Point {n} ({source(row.items)}) {_difference(row, usual)}.")
    marked = any(row.label is not None for row in rows)
    header = header or (names + [""] * marked if names else [])
    if header and len(header) != width:
        raise UserError(f"There are {count(len(header), 'name')} for {count(width, 'column')}.")
    remarks = tuple(row.remark for row in rows[:1] if all(each.remark for each in rows))
    columns = list(zip(*cells, strict=True))
    return Table(columns, tuple(header), width - 1 if marked else None, "", True, (), remarks)


def _move_labels_last(rows: list[Row]) -> None:
    """Labels may be now first and now last, if one of them is seen in both places."""
    if len(rows) < 2 or len(rows[0].cells) < 2:
        return
    first = [row for row in rows if _word_places(row) == [0]]
    last = [row for row in rows if _word_places(row) == [len(rows[0].cells) - 1]]
    if not (first and last and len(first) + len(last) == len(rows)):
        return
    if not {r.cells[0].casefold() for r in first} & {r.cells[-1].casefold() for r in last}:
        raise UserError(
            f"Is {source(min(first, last, key=len)[0].items)} a point? Please put every label "
            "first, or every label last."
        )
    for row in first:
        row.cells.append(row.cells.pop(0))


def _word_places(row: Row) -> list[int]:
    return [n for n, cell in enumerate(row.cells) if not (is_number(cell) or is_missing(cell))]


def _difference(row: Row, usual: Row) -> str:
    mine, theirs = (sum(map(is_number, each.cells)) for each in (row, usual))
    if mine != theirs:
        return f"has {count(mine, 'number')} and the others have {theirs}"
    if usual.has_word and not row.has_word:
        return "has no label"
    return f"has {'more' if len(row.cells) > len(usual.cells) else 'fewer'} words than the others"
