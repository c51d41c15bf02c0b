"""How far a workbook's sheets reach, found without opening it.

A sheet is opened as one rectangle of 32 bytes a cell, so one far cell could fill all memory.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from bot import limits
from bot.errors import UserError
from bot.text import quote

_CHEAP_CELLS = 1_000_000  # opened whatever they hold
_SPARSEST = 10  # cells of a larger rectangle for each one that has a value
_XLSX_CELL = re.compile(rb"<(?:\w+:)?c\s[^>]*?\br=[\"']([A-Z]{1,3})(\d{1,9})[^>]*(?<!/)>(?!</)")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*|/?)>")
_ODS_REPEATS = re.compile(rb"-repeated=[\"'](\d{1,12})")
# The binary formats state each sheet's last row and column in one record.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.S)
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10.{4}(.{4}).{4}(.{4})", re.S)


@dataclass(slots=True)
class Extent:
    rows: int = 0
    columns: int = 0
    values: int = 0  # at most

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def check_extent(name: str, data: bytes) -> None:
    sheets = list(_zipped(name, data) if data.startswith(b"PK") else _xls(data))
    cells, values = sum(each.cells for each in sheets), sum(each.values for each in sheets)
    if cells > max(_CHEAP_CELLS, _SPARSEST * values):
        far = max(sheets, key=lambda each: each.cells)
        raise UserError(
            f"{quote(name)} reaches row {far.rows:,} and column {far.columns:,}, which is past my "
            "limit for a sheet that is mostly empty. Is there a stray cell? Please delete it, or "
            "copy the table to a new file."
        )
    if any(each.cells > limits.CELLS for each in sheets):
        raise UserError(f"{quote(name)} spans more than my limit of {limits.CELLS:,} cells.")


def _zipped(name: str, data: bytes) -> Iterator[Extent]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
            raise UserError(
                f"{quote(name)} unpacks to more than my limit of "
                f"{limits.UNPACKED_BYTES // 2**20} MB."
            )
        for part in archive.namelist():
            if part == "content.xml":
                yield from _ods(archive.read(part))
            elif "worksheets/" in part:
                yield (_xlsb if part.endswith(".bin") else _xlsx)(archive.read(part))


def _xlsx(sheet: bytes) -> Extent:
    extent, columns = Extent(), set()
    for cell in _XLSX_CELL.finditer(sheet):
        columns.add(cell[1])
        extent.rows = max(extent.rows, int(cell[2]))
        extent.values += 1
    for letter in max(columns, key=lambda letters: (len(letters), letters), default=b""):
        extent.columns = extent.columns * 26 + letter - ord("A") + 1
    return extent


def _ods(content: bytes) -> list[Extent]:
    sheets = [Extent()]
    row = column = height = 0
    for tag in _ODS_TAG.finditer(content):
        repeats = int(match[1]) if (match := _ODS_REPEATS.search(tag[2])) else 1
        if not tag[1]:
            sheets.append(Extent())
            row = 0
        elif tag[1] == b"-row":
            row, column, height = row + repeats, 0, repeats
        else:
            column += repeats
            if b"value" in tag[2] or b"formula" in tag[2]:
                sheet = sheets[-1]
                sheet.rows, sheet.columns = row, max(sheet.columns, column)
                sheet.values += repeats * height
    return sheets


def _xlsb(sheet: bytes) -> Extent:
    match = _XLSB_DIMENSIONS.search(sheet)
    row, column = struct.unpack("<II", match[1] + match[2]) if match else (0, 0)
    return Extent(row + 1, column + 1, len(sheet) // 10)  # a cell takes ten bytes or more


def _xls(book: bytes) -> Iterator[Extent]:
    for rows, columns in _XLS_DIMENSIONS.findall(book):
        yield Extent(*struct.unpack("<IH", rows + columns))
    yield Extent(values=len(book) // 6)  # a cell takes six bytes or more
