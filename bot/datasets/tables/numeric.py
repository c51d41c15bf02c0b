"""A column as numbers. Its cells together show what their marks and units mean."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from bot.datasets.tables.arrays import Categorical, NumberColumn, categorical
from bot.datasets.tables.cells import (
    is_missing,
    is_number,
    is_plain,
    marks_of,
    split_unit,
    unit_of,
    value_of,
)
from bot.text import quote

_SAMPLE = 200  # cells
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # a fraction, or thousands
_WHOLE = re.compile(r"[^\w.,]*(\d{1,20})[^\d.,]*")
_MOST_UNITS = 3


@dataclass(frozen=True, slots=True)
class ParsedCells:
    values: NDArray[np.float64]  # not finite where a cell is no number
    unit: str = ""  # the word that was taken off each number
    ambiguity: str = ""  # why the values cannot be trusted


def decimal_mark(cells: Sequence[str]) -> str:
    """The decimal mark that these cells prove to be in use; "" for neither, or for both."""
    marked = (cell for cell in cells if _is_marked(cell) and not _EITHER.fullmatch(cell))
    proofs = [marks for cell in islice(marked, _SAMPLE) if len(marks := marks_of(cell)) == 1]
    proven = set().union(*proofs)
    return proven.pop() if len(proven) == 1 else ""


def table_mark(columns: Sequence[Sequence[str]], usual: str) -> str:
    """The decimal mark that a table's cells prove, by their form or else by their sizes."""
    if proven := decimal_mark([cell for row in zip(*columns, strict=True) for cell in row]):
        return proven
    thousands = "." if usual == "," else ","
    for cells in columns:
        unclear = _unclear(cells)
        if unclear and thousands in unclear[0] and _are_thousands(unclear, cells):
            return usual or "."
    return ""


def _unclear(cells: Sequence[str]) -> list[str]:
    either = (cell for cell in cells if _is_marked(cell) and len(marks_of(cell)) == 2)
    return list(islice(either, _SAMPLE))


def _are_thousands(unclear: Sequence[str], cells: Sequence[str]) -> bool:
    """Beside 890, 1.250 is nearer in size as 1250 than as 1.25."""
    least = min(abs(value_of(cell, "," if "," in cell else ".")) for cell in unclear)
    return any(int(match[1]) > least * 1000**0.5 for match in map(_WHOLE.fullmatch, cells) if match)


def _is_marked(cell: str) -> bool:
    return "," in cell or "." in cell


def read_column(cells: Sequence[str], proven: str = "", usual: str = "") -> ParsedCells:
    """`proven` is the decimal mark of the whole table, and `usual` that of its kind of file."""
    if isinstance(cells, NumberColumn):
        return ParsedCells(cells.values)
    if not isinstance(cells, Categorical) and "_" not in (joined := "".join(cells)):
        with suppress(ValueError):  # most columns are plain numbers, which need no more work
            plain = [cell.replace(",", ".") for cell in cells] if "," in joined else cells
            values = np.fromiter(map(float, plain), float, len(cells))
            if not _is_marked(joined) or decimal_mark(cells):
                return ParsedCells(values)
    column = categorical(cells)
    texts, unit, mixed = _without_unit(column.texts)
    mark, unclear = _choose_mark(texts, proven, usual)
    values = np.array([value_of(text, mark) for text in texts])
    return ParsedCells(
        values[column.codes], unit, _thousands_or_fraction(unclear) or mixed or _mixed_units(texts)
    )


def _thousands_or_fraction(cell: str) -> str:
    return cell and (
        f"{quote(cell)} could be {re.sub('[.,]', '', cell)} or {cell.replace(',', '.')}. Please "
        "write thousands with no mark, and fractions like 1.5 or 1.2345."
    )


def _without_unit(texts: Sequence[str]) -> tuple[Sequence[str], str, str]:
    """The numbers in a column such as `90 bhp`, its unit, and an ambiguity if it has several."""
    sample = [text for text in texts[:_SAMPLE] if not is_missing(text)]
    amounts = list(filter(split_unit, sample))
    if len(amounts) * 2 <= len(sample) or all(map(is_number, amounts)):
        return texts, "", ""
    pairs = [split_unit(text) or (text, "") for text in texts]
    units = {
        text: unit.casefold().rstrip(".").removesuffix("s" * (len(unit) > 2))
        for text, (number, unit) in zip(texts, pairs, strict=True)
        if is_number(number)
    }
    examples = {unit: text for text, unit in units.items()}
    # Seats and addresses also end in letters, but in many different ones.
    if len(examples) > _MOST_UNITS or max(Counter(units.values()).values()) * 2 <= len(units):
        return texts, "", ""
    unit = next(unit for _, unit in pairs if unit)
    return [number for number, _ in pairs], unit, _mixes(list(examples.values()))


def _mixed_units(texts: Sequence[str]) -> str:
    examples = {unit_of(text): text for text in texts if not is_plain(text)}
    examples.pop("", "")
    shares = (text for text in texts if re.fullmatch(r"0[.,]\d*[1-9]\d*", text))  # 0.5 may be 50%
    return _mixes([*examples.values(), *(shares if "%" in examples else ())])


def _mixes(examples: Sequence[str]) -> str:
    if len(examples) < 2:
        return ""
    first, second = map(quote, examples[:2])
    return f"One column mixes units, as in {first} and {second}. Please use one unit in it."


def _choose_mark(texts: Sequence[str], proven: str, usual: str) -> tuple[str, str]:
    """The column's decimal mark, and a cell such as 1.250 if that mark is only a guess."""
    if own := decimal_mark(texts):
        return own, ""
    if not (unclear := _unclear(texts)):
        return ".", ""
    cell, mark, large = unclear[0], proven or usual, _are_thousands(unclear, texts)
    # Thousands are often round, and a program that writes 890 does not write 1.25 as 1.250.
    digits = [re.sub(r"\D", "", text) for text in unclear]
    thousands = large or (not proven and all(each.endswith("00") for each in digits))
    if "," in cell and mark == ",":
        sure = not thousands
    elif "," in cell:
        sure = bool(mark or large)
    elif mark == ",":
        sure = bool(proven or large)
    elif mark == ".":
        sure = not (large and any(each.endswith("0") for each in digits))
    else:
        sure = not (thousands or "€" in cell)
    return mark or ".", "" if sure else cell
