"""The table in a JSON file."""

import json
from typing import Any

from bot.datasets.tables.sheet import from_sheet
from bot.datasets.tables.table import Table, as_cell, check_size
from bot.text import one_line


def read_json(text: str) -> Table | None:
    """Rows as lists or objects, in one array or one to a line. Other shapes are typed points."""
    if not text.lstrip().startswith(("[", "{")):
        return None
    try:
        try:
            rows = json.loads(text)
        except json.JSONDecodeError:
            rows = [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError):
        return None
    if isinstance(rows, dict):
        rows = _unwrapped(rows)
    if not (isinstance(rows, list) and rows):
        return None
    check_size(len(rows) - 1, 0)
    if all(isinstance(row, dict) for row in rows):
        return _records(rows)
    if all(isinstance(row, list) and not _is_nested(row) for row in rows):
        return from_sheet([[as_cell(value) for value in row] for row in rows], mark=".")
    return None


def _is_nested(values: Any) -> bool:
    return any(isinstance(value, list | dict) for value in values)


def _unwrapped(whole: dict[str, Any]) -> Any:
    """The rows in `{"data": [...]}`, and in the other ways in which pandas writes a table."""
    rows = whole.get("data")
    if isinstance(rows, list) and isinstance(whole.get("columns"), list):
        return [whole["columns"], *rows]
    lists = [value for value in whole.values() if isinstance(value, list)]
    if len(lists) == 1 and lists[0] and isinstance(lists[0][0], dict):
        return lists[0]
    if len(lists) == len(whole) and len({len(each) for each in lists}) == 1:
        return [dict(zip(whole, row, strict=True)) for row in zip(*lists, strict=True)]
    if whole and all(isinstance(value, dict) for value in whole.values()):
        if all(key.isdigit() for key in whole):
            return list(whole.values())
        check_size(0, len(whole))
        keys = next(iter(whole.values()))
        return [{name: column.get(key) for name, column in whole.items()} for key in keys]
    return None


def _records(rows: list[dict[str, Any]]) -> Table | None:
    names = list(dict.fromkeys(name for row in rows for name in row))
    check_size(len(rows), len(names))
    if not names or any(_is_nested(row.values()) for row in rows):
        return None
    columns = [[as_cell(row.get(name)) for row in rows] for name in names]
    return Table(columns, tuple(one_line(name)[:60] for name in names), mark=".")
