"""Text as IRC lines: one row, no control characters, and a width that is counted in bytes."""

import re
from math import ceil

from bot.text import clean

PLOT_ROWS = 8
_JOINT = " · "
_PAUSE = re.compile(rf"{_JOINT}|(?<=[.!?;]) ")


def size(text: str) -> int:
    return len(text.encode())


def lines_for(text: str, width: int) -> int:
    return ceil(size(text) / width)


def one_row(text: str) -> str:
    """The rows of a reply, joined."""
    rows = [row.strip() for row in clean(text).replace("\t", " ").split("\n") if row.strip()]
    joined = (row + (" " if row[-1] in ".!?:;," else _JOINT) for row in rows[:-1])
    return "".join([*joined, *rows[-1:]])


def plot_rows(text: str) -> list[str]:
    rows = (row.rstrip() for row in clean(text).expandtabs().split("\n"))
    return [row for row in rows if row][:PLOT_ROWS]


def clip(text: str, width: int) -> str:
    """As much as fits, in whole characters."""
    return text.encode()[:width].decode(errors="ignore")


def cut(text: str, width: int) -> tuple[str, str]:
    """The first line and the rest: after a sentence if that costs no line, else after a word."""
    if size(text) <= width:
        return text, ""
    head = clip(text, width)
    if pauses := list(_PAUSE.finditer(head)):
        rest = text[pauses[-1].end() :]
        if lines_for(rest, width) < lines_for(text, width):
            return text[: pauses[-1].start()], rest
    words = text[: len(head) + 1].rpartition(" ")[0] or head
    return words.removesuffix(" ·"), text[len(words) :].removeprefix(_JOINT).lstrip()
