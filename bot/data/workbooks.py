"""The table in an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from dataclasses import replace
from typing import Any

from bot import limits
from bot.data.cells import is_number
from bot.data.table import FORMATS, SAMPLE, Table, as_cell, check_size, from_sheet
from bot.errors import UserError
from bot.text import count, quote

_FAR_CELL = re.compile(
    rb'<c r="((?:[A-Z]{3}|[I-Z][A-Z])\d+|[A-Z]+(?:1[1-9]|[2-9]\d|\d{3})\d{4})"[^>/]*>'
)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(name: str, data: bytes) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_unpacked(name, data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = [book.get_sheet_by_name(each, load_merged_cells=False) for each in shown]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise UserError(f"I cannot open {quote(name)} as a workbook. {FORMATS}") from None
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
    rows = [[as_cell(value) for value in row] for row in sheet.to_python()]
    table = from_sheet([[]] * above + rows, mark=".")
    if len(filled) > 1:
        remark = f"Of {count(len(filled), 'sheet')} I read {quote(sheet.name)}."
        return replace(table, remarks=(remark, *table.remarks))
    return table


def _numeric_columns(sheet: Any) -> int:
    """None in a list of the columns, one in a summary, and two for any more."""
    columns = zip(*sheet.to_python(nrows=SAMPLE), strict=True)
    return min(2, sum(sum(is_number(as_cell(v)) for v in column) > 2 for column in columns))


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
