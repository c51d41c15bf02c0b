"""Text as pixels. Nothing in it is markup, and what no font has is spelled in Latin letters."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from unicodedata import category, normalize

import matplotlib
import numpy as np
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, LoadFlags
from numpy.typing import NDArray

from bot.text import clean

# Used where installed, for what matplotlib's own DejaVu Sans lacks.
_SPARE_FAMILIES = (
    "Noto Sans CJK", "Source Han Sans", "WenQuanYi", "Droid Sans Fallback", "Microsoft YaHei",
    "Malgun Gothic", "Hiragino Sans", "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari",
    "Noto Sans Thai", "Segoe UI Emoji", "Noto Emoji", "Symbola",
)  # fmt: skip
_LONGEST = 400  # characters; more never fit


@dataclass(frozen=True, slots=True)
class Type:
    size: int  # in pixels
    bold: bool = False

    @property
    def height(self) -> int:
        """The distance from one line to the next."""
        return round(self.size * 1.3)


@cache
def _own_font(bold: bool) -> FT2Font:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return FT2Font(str(Path(matplotlib.get_data_path(), "fonts", "ttf", name)))


@cache
def _spare_fonts() -> list[FT2Font]:
    entries = sorted(fontManager.ttflist, key=lambda entry: entry.weight not in (400, "normal"))
    paths = [entry.fname for entry in entries if entry.name.startswith(_SPARE_FAMILIES)]
    return [FT2Font(path) for path in dict.fromkeys(paths) if Path(path).exists()]


@lru_cache(maxsize=4096)
def _font(character: str, bold: bool) -> FT2Font | None:
    if _own_font(bold).get_char_index(ord(character)):
        return _own_font(bold)
    fonts = (_own_font(False), *_spare_fonts())
    return next((font for font in fonts if font.get_char_index(ord(character))), None)


@lru_cache(maxsize=4096)
def _advance(character: str, bold: bool) -> float:
    """The character's width in type of size 1."""
    font = _font(character, bold) or _own_font(bold)
    font.set_size(100, 72)
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def _spelled(character: str) -> str:
    if category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""  # joiners and emoji selectors
    if _font(character, False):
        return character
    from anyascii import anyascii

    return anyascii(character) or ("" if category(character)[0] == "M" else f"U+{ord(character):X}")


def drawable(text: str) -> str:
    """The text on one line, in characters that some font has."""
    line = " ".join(clean(text[:_LONGEST]).split())
    return line if line.isascii() else "".join(map(_spelled, normalize("NFC", line)))


@lru_cache(maxsize=2048)
def width(line: str, kind: Type) -> float:
    return kind.size * sum(_advance(character, kind.bold) for character in line)


def _fitting(line: str, kind: Type, room: float) -> int:
    """How many of the line's first characters fit."""
    ends = np.cumsum([_advance(character, kind.bold) for character in line]) * kind.size
    return int(np.searchsorted(ends, room))


def shorten(text: str, kind: Type, room: float) -> str:
    """The text as one line that fits. It keeps its end, where long names tend to differ."""
    line = drawable(text)
    if width(line, kind) <= room:
        return line
    room -= width("…", kind)
    tail = line[len(line) - _fitting(line[::-1], kind, room / 3) :]
    return f"{line[: _fitting(line, kind, room - width(tail, kind))].rstrip()}…{tail.lstrip()}"


def wrap(text: str, kind: Type, room: float, most: int) -> list[str]:
    """The text in at most `most` lines that fit."""
    rest = drawable(text)
    lines: list[str] = []
    while len(lines) < most - 1 and width(rest, kind) > room:
        end = _fitting(rest, kind, room)
        if (space := rest.rfind(" ", 0, end + 1)) > end / 3:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shorten(rest, kind, room)] if rest else lines


@lru_cache(maxsize=512)
def coverage(line: str, kind: Type) -> NDArray[np.uint8]:
    """How much ink each pixel of a drawable line gets, in a box one line high."""
    pieces = [np.zeros((kind.height, 1), np.uint8)]
    for font, run in groupby(line, lambda character: _font(character, kind.bold)):
        if font is not None:
            pieces.append(_run("".join(run), font, kind))
    return np.hstack(pieces)


def _run(text: str, font: FT2Font, kind: Type) -> NDArray[np.uint8]:
    font.set_size(kind.size, 72)
    font.set_text(text, 0, LoadFlags.NO_HINTING)
    font.draw_glyphs_to_bitmap(antialiased=True)
    image = np.asarray(font.get_image())
    top = kind.size - (font.get_width_height()[1] - font.get_descent()) // 64 - 1
    image = image[max(0, -top) : kind.height - top]
    left, right = (round(width(" ", kind)) * (end == " ") for end in (text[0], text[-1]))
    box = np.zeros((kind.height, left + image.shape[1] + right), np.uint8)
    box[max(0, top) : max(0, top) + len(image), left : left + image.shape[1]] = image
    return box
