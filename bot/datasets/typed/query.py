"""New points, typed for a model that already knows its columns."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot import limits
from bot.datasets.dataset import Column
from bot.datasets.fields import Field, find, words_of
from bot.datasets.tables.cells import is_number, number
from bot.datasets.tables.numeric import ParsedCells
from bot.datasets.typed.rows import Row, cut, one_row
from bot.datasets.typed.tidy import are_alike, tidy, without_units
from bot.datasets.typed.tokens import Gap, Token, TokenKind, source, spelled, tokenize
from bot.errors import UserError
from bot.text import code, count, listing, quote


def read_query(columns: Sequence[Column], text: str) -> NDArray[np.float64]:
    """Rows of features from `4.5 1`, `(4.5, 1) (2, 2)` or `balance=2000 student=Yes`."""
    text = tidy(text).rstrip("? ")
    try:
        return _read(columns, text)
    except UserError:
        bare, units = without_units(text)
        if not units:
            raise
    points = _read(columns, bare)
    _check_units(columns, units, len(points))
    return points


def _check_units(columns: Sequence[Column], units: list[str], points: int) -> None:
    """Nothing is converted, so they must agree with each other and with the columns' names."""
    if not are_alike(units, points):
        raise UserError("I convert no units. Please give every point in the same ones.")
    ends = (name for column in columns for name in words_of(column.name).split()[1:][-1:])
    named = {unit for end in ends for unit in without_units(f"1{end}")[1]}
    if named and (odd := [unit for unit in units if unit not in named]):
        raise UserError(f"I convert no units, such as {quote(odd[0])}. I need {_wanted(columns)}.")


def _read(columns: Sequence[Column], text: str) -> NDArray[np.float64]:
    items = tokenize(text)
    if not items:
        raise UserError(f"Which point? I need {_wanted(columns)}.")
    return np.array([_encode(columns, row) for row in _rows(columns, items)])


def _wanted(columns: Sequence[Column]) -> str:
    return f"{count(len(columns), 'value')} ({listing((c.name for c in columns), most=8)})"


def _rows(columns: Sequence[Column], items: list[Token]) -> list[Row]:
    if len(items) == 3 and items[1].kind is TokenKind.ARROW and items[2].kind is TokenKind.GROUP:
        items = items[2:]  # X=[[4.5, 1]]
    if all(item.kind is TokenKind.GROUP for item in items):
        return [row for item in items for row in _rows(columns, item.items)] or [Row([], items)]
    pieces = cut(items, Gap.SEMICOLON)
    if any(item.kind is TokenKind.ARROW for item in items):
        return [_by_name(columns, piece) for piece in pieces]
    if any(item.kind is TokenKind.GROUP for item in items):
        raise UserError(f"I cannot read {source(items)} as a point. I need {_wanted(columns)}.")
    if len(pieces) > 1 and len(_cells(columns, pieces[0])) == len(columns):
        return [row for piece in pieces for row in _rows(columns, piece)]
    cells = _cells(columns, items)
    if len(cells) > len(columns) and not (len(columns) == 1 and _has_tight_comma(items)):
        for runs in (cut(items, Gap.COMMA), cut(items, Gap.SPACE)):
            if all(len(run) == len(columns) for run in runs):
                return [Row([item.text for item in run], run) for run in runs]
    return [Row(cells, items)]


def _has_tight_comma(items: list[Token]) -> bool:
    return any(item.gap is Gap.TIGHT for item in items[1:])


def _cells(columns: Sequence[Column], items: list[Token]) -> list[str]:
    """Of the ways to group the items, the one that gives each column a value."""
    apart = [item.text for item in items]
    joined = [spelled(run) for run in cut(items, Gap.SPACE)]
    if len(apart) == len(columns):
        return apart
    if len(joined) == len(columns) and all(map(is_number, joined)):
        return joined
    return one_row(items).cells if any(item.is_text for item in items) else apart


def _by_name(columns: Sequence[Column], items: list[Token]) -> Row:
    fields = [
        Field(n, column.name, (), ParsedCells(np.empty(0))) for n, column in enumerate(columns, 1)
    ]
    given: dict[int, str] = {}
    rest = items
    while rest:
        arrow = next((n for n, item in enumerate(rest) if item.kind is TokenKind.ARROW), 0)
        if not 0 < arrow < len(rest) - 1:
            example = code(" ".join(f"{column.name}=…" for column in columns[:3]))
            raise UserError(f"I cannot read {source(rest)}. Name every value, as in {example}.")
        index = find(fields, spelled(rest[:arrow])).number - 1
        if index in given:
            raise UserError(f"{columns[index].name} is given twice.")
        rest = rest[arrow + 1 :]
        size = _value_size(columns[index], rest)
        given[index], rest = spelled(rest[:size]), rest[size:]
    if lacking := [column.name for n, column in enumerate(columns) if n not in given]:
        raise UserError(f"I also need {listing(lacking, most=8)}.")
    return Row([given[n] for n in range(len(columns))], items)


def _value_size(column: Column, items: list[Token]) -> int:
    levels = {level.casefold() for level in column.levels}
    for size in range(min(len(items), 6), 1, -1):
        value = spelled(items[:size])
        if value.casefold() in levels or (re.fullmatch(r"\S+", value) and is_number(value)):
            return size
    return 1


def _encode(columns: Sequence[Column], row: Row) -> list[float]:
    if len(row.cells) != len(columns):
        raise UserError(
            f"{source(row.items)} has {count(len(row.cells), 'value')}, and this model takes "
            f"{_wanted(columns)}."
        )
    point = []
    for column, cell in zip(columns, row.cells, strict=True):
        levels = [level.casefold() for level in column.levels]
        if cell.casefold() in levels:
            point += [float(cell.casefold() == level) for level in levels[1:]] or [0.0]
        elif len(levels) == 2 and cell in ("0", "1"):
            point.append(float(cell))
        elif levels:
            known = listing(column.levels, "or", most=8)
            raise UserError(f"{column.name} is {known}, not {quote(cell)}.")
        elif abs(value := number(cell)) <= limits.LARGEST_NUMBER:
            point.append(value)
        else:
            raise UserError(
                f"{column.name} takes a number up to {limits.LARGEST_NUMBER:g}, not {quote(cell)}."
            )
    return point
