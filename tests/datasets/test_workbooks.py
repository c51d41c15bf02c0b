"""A stray cell in a workbook is skipped, or refused before the sheet fills the memory."""

import io
import struct
import zipfile

import openpyxl
import pytest

from bot.datasets import Task
from bot.datasets.columns import Choice
from bot.datasets.files.extent import check_extent
from bot.datasets.given import File, dataset_of
from bot.errors import UserError

POINTS = [(n, 2 * n + 5) for n in range(3, 23)]


def zipped(parts):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def xlsx(row, column):
    book = openpyxl.Workbook()
    for point in POINTS:
        book.active.append(point)
    book.active.cell(row, column, 1)
    book.active["XFD1000000"].number_format = "0.0"  # a cell with a style and no value
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def ods(row, column):
    def line(cells, times=1):
        return f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'

    value = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    empty = '<table:table-cell table:number-columns-repeated="{}"/>'.format
    lines = [line(value(x) + value(y) + empty(1022)) for x, y in POINTS]
    lines += [line(empty(1024), row - len(POINTS) - 1), line(empty(column - 1) + value(1))]
    lines += [line(empty(1024), 900_000)]  # as LibreOffice ends a sheet
    table = f'<table:table table:name="S">{"".join(lines)}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:spreadsheet>{table}</office:spreadsheet>",
        }
    )


@pytest.mark.parametrize("save", [xlsx, ods])
@pytest.mark.parametrize("cell", [(30, 8), (5000, 100)])
def test_a_near_stray_cell_is_skipped(save, cell):
    data = dataset_of(File("book", save(*cell)), Choice(Task.REGRESS))
    assert list(zip(data.x[:, 0].tolist(), data.y.tolist(), strict=True)) == POINTS
    assert 'I skipped "1" below the table.' in data.remarks


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_far_stray_cell_is_refused_with_its_place(save):
    with pytest.raises(UserError, match="row 60,000 and column 30"):
        dataset_of(File("book", save(60_000, 30)), Choice())


@pytest.mark.parametrize(
    "book",
    [
        b"\xd0\xcf\x11\xe0" + struct.pack("<HHIIHHH", 0x200, 14, 0, 60_000, 0, 30, 0),
        zipped({"xl/worksheets/a.bin": b"\x94\x01\x10" + struct.pack("<4I", 0, 59_999, 0, 29)}),
    ],
    ids=["xls", "xlsb"],
)
def test_binary_workbooks_are_measured_by_their_dimensions_record(book):
    with pytest.raises(UserError, match="row 60,000 and column 30"):
        check_extent("book", book)
