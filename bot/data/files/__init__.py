"""Files as people save them."""

from bot import limits
from bot.data.dataset import Task
from bot.data.files.json_rows import read_json
from bot.data.files.workbooks import is_workbook, read_workbook
from bot.data.tables.bulk import read_long
from bot.data.tables.grid import read_grid
from bot.data.tables.table import FORMATS, Table
from bot.data.typed.points import read_points
from bot.errors import UserError
from bot.text import clean, quote

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xls", ".ods", ".json", ".jsonl")
# Without "ascii", the library would weigh valid UTF-8 against the code pages.
_USUAL = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Other scripts. Other Latin pages are left out: a few words of French would pass for Czech.
_ENCODINGS = [*_USUAL, "cp1251", "cp1253", "cp1256", "gb18030", "cp932", "cp949"]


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
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5)
    # Among numbers, a lone € or £ would do as well for a letter of another script.
    usual = (each for each in matches if set(each.could_be_from_charset) & set(_USUAL))
    found = next(usual, matches.best())
    if found is None:
        raise UserError(f"{quote(name)} is not text that I can read. {FORMATS}")
    return str(found)
