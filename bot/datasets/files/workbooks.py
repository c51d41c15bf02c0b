"""The table in an Excel or OpenDocument workbook."""

import io
import zipfile
import zlib
from dataclasses import replace
from itertools import islice
from typing import Any

from bot import limits
from bot.datasets.files.extent import check_extent
from bot.datasets.tables.cells import is_number
from bot.datasets.tables.sheet import from_sheet
from bot.datasets.tables.table import FORMATS, SAMPLE, Table, as_cell, check_size
from bot.errors import UserError
from bot.text import count, quote


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_workbook(name: str, data: bytes) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        check_extent(name, data)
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
    above = sheet.start[0] if sheet.start else 0
    rows = [
        [as_cell(value) for value in row] if row.count("") < len(row) else []
        for row in sheet.to_python()
    ]
    table = from_sheet([[]] * above + rows, mark=".")
    if len(filled) > 1:
        remark = f"Of {count(len(filled), 'sheet')} I read {quote(sheet.name)}."
        return replace(table, remarks=(remark, *table.remarks))
    return table


def _numeric_columns(sheet: Any) -> int:
    """None in a list of the columns, one in a summary, and two for any more."""
    columns = islice(zip(*sheet.to_python(nrows=SAMPLE), strict=True), limits.COLUMNS)
    return min(2, sum(sum(is_number(as_cell(v)) for v in column) > 2 for column in columns))
