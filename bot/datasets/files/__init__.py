"""Files as people save them."""

from bot import limits
from bot.datasets.dataset import Task
from bot.datasets.files.json_rows import read_json
from bot.datasets.files.workbooks import is_workbook, read_workbook
from bot.datasets.tables.bulk import read_long
from bot.datasets.tables.grid import read_grid
from bot.datasets.tables.table import FORMATS, Table
from bot.datasets.typed.points import read_points
from bot.errors import UserError
from bot.text import clean, quote

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
# Other Latin code pages are left out, as a few words of French would pass for Czech.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253", "cp1256", "gb18030", "cp932", "cp949"),
)


def check_bytes(name: str, size: int) -> None:
    if size > limits.FILE_BYTES:
        most = limits.FILE_BYTES // 2**20
        raise UserError(f"{quote(name)} is over my limit of {most} MB for a file.")


def read_file(name: str, data: bytes, task: Task = Task.CLASSIFY) -> Table:
    """The table in a file. Its content says what kind it is, whatever its name."""
    check_bytes(name, len(data))
    if is_workbook(data):
        return read_workbook(name, data)
    text = _text(name, data)
    if not text.strip():
        raise UserError(f"{quote(name)} is empty.")
    if table := read_json(text) or read_long(text, read_grid) or read_grid(text):
        return table
    if len(text) > limits.TYPED_CHARACTERS:
        raise UserError(f"I found no table in {quote(name)}. {FORMATS}")
    return read_points(clean(text), task)


def _text(name: str, data: bytes) -> str:
    import chardet

    encoding = chardet.detect(
        data, max_bytes=limits.FILE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise UserError(f"{quote(name)} is not text that I can read. {FORMATS}")
    return data.decode(encoding, errors="replace")
