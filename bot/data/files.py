"""Files as people save them."""

import io
import json
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

from bot import limits
from bot.data.bulk import read_long
from bot.data.cells import is_number
from bot.data.grid import read_grid
from bot.data.points import read_points
from bot.data.table import SAMPLE, Table, check_size, from_sheet
from bot.errors import UserError
from bot.text import clean, count, quote

_FAR_CELL = re.compile(
    rb'<c r="((?:[A-Z]{3}|[I-Z][A-Z])\d+|[A-Z]+(?:1[1-9]|[2-9]\d|\d{3})\d{4})"[^>/]*>'
)
_KINDS = "I read CSV, TSV, columns of text, xlsx and JSON rows."
_USUAL = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Other scripts. Other Latin pages are left out: a few words of French would pass for Czech.
_ENCODINGS = [*_USUAL, "cp1251", "cp1253", "cp1256", "gb18030", "cp932", "cp949"]


def check_bytes(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        raise UserError(f"{quote(name)} is over my limit of {limits.FILE_BYTES // 2**20} MB.")


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_file(name: str, data: bytes) -> Table:
    """The table in a file. Its content says what kind it is, whatever its name."""
    check_bytes(name, len(data))
    if is_workbook(data):
        return _workbook(name, data)
    text = _text(name, data)
    if not text.strip():
        raise UserError(f"{quote(name)} is empty.")
    if table := _json(text) or read_long(text, read_grid) or read_grid(text):
        return table
    if len(text) > limits.TYPED_CHARACTERS:
        raise UserError(f"I found no table in {quote(name)}. {_KINDS}")
    return read_points(clean(text))


def _text(name: str, data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5)
    # Among numbers, a lone € or £ would do as well for a letter of another script.
    usual = (each for each in matches if set(each.could_be_from_charset) & set(_USUAL))
    found = next(usual, matches.best())
    if found is None:
        raise UserError(f"{quote(name)} is not text that I can read. {_KINDS}")
    return str(found)


def _workbook(name: str, data: bytes) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_unpacked(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(each) for each in shown]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise UserError(f"I cannot open {quote(name)} as a workbook. {_KINDS}") from None
    filled = [sheet for sheet in sheets if sheet.height]
    if not filled:
        raise UserError(f"{quote(name)} is empty.")
    # The first sheet, unless it is only a cover page or a list of the columns.
    tables = [each for each in filled if each.width > 1 and each.height > 3]
    sheet = max(tables or filled[:1], key=_numeric_columns)
    check_size(sheet.height - SAMPLE, sheet.width)
    if sheet.height * sheet.width > limits.CELLS:
        raise UserError(f"{quote(name)} spans more than my limit of {limits.CELLS:,} cells.")
    above = sheet.start[0] if sheet.start else 0
    rows = [[_cell(value) for value in row] for row in sheet.to_python()]
    table = from_sheet([[]] * above + rows, mark=".")
    if len(filled) > 1:
        remark = f"Of {count(len(filled), 'sheet')} I read {quote(sheet.name)}."
        return replace(table, remarks=(remark, *table.remarks))
    return table


def _numeric_columns(sheet: Any) -> int:
    """None in a list of the columns, one in a summary, and two for any more."""
    columns = zip(*sheet.to_python(nrows=SAMPLE), strict=True)
    return min(2, sum(sum(is_number(_cell(v)) for v in column) > 2 for column in columns))


def _check_unpacked(name: str, data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise UserError(
                f"{quote(name)} unpacks to more than my limit of "
                f"{limits.UNPACKED_BYTES // 2**20} MB."
            )
        # A sheet is read as one rectangle, so a single far cell could fill all memory.
        for part in archive.namelist():
            if "worksheets/" in part and (far := _FAR_CELL.search(archive.read(part))):
                raise UserError(
                    f"{quote(name)} has a value in cell {far[1].decode()}, beyond my limit of "
                    f"{limits.ROWS:,} rows and {limits.COLUMNS} columns."
                )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).strip()


def _json(text: str) -> Table | None:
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
        return from_sheet([[_cell(value) for value in row] for row in rows], mark=".")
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
    columns = [[_cell(row.get(name)) for row in rows] for name in names]
    return Table(columns, tuple(" ".join(clean(name).split())[:60] for name in names), mark=".")
