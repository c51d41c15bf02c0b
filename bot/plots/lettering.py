"""Text as pixels. Nothing in it is markup, and what no font has is spelled in Latin letters."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby, pairwise
from pathlib import Path
from unicodedata import category, normalize

import matplotlib
import numpy as np
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font, Kerning, LoadFlags
from numpy.typing import NDArray

from bot.text import one_line

# Used where installed, for what matplotlib's own DejaVu Sans lacks.
_SPARE_FAMILIES = (
    "Noto Sans CJK", "Source Han Sans", "WenQuanYi", "Droid Sans Fallback", "Microsoft YaHei",
    "Malgun Gothic", "Hiragino Sans", "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari",
    "Noto Sans Thai", "Segoe UI Emoji", "Noto Emoji", "Symbola",
)  # fmt: skip
_LONGEST = 400  # characters; more never fit
_SEPARATE = re.compile(r"[ -~²³·×−…→]+")  # characters whose neighbours never change their shape
_FINE = 4  # a letter is placed to this part of a pixel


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
    line = one_line(text[:_LONGEST])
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


def coverage(line: str, kind: Type) -> NDArray[np.uint8]:
    """How much ink each pixel of a drawable line gets, in a box one line high."""
    if _SEPARATE.fullmatch(line):
        return _from_letters(line, kind)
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


def _from_letters(line: str, kind: Type) -> NDArray[np.uint8]:
    """Letters that are drawn once and kept make a line several times faster than FreeType does."""
    size, bold = kind.size, kind.bold
    box = np.zeros((round(width(line, kind)) + size * (2 + len(line) // 4), kind.height), np.uint8)
    x, start, end = float(size), len(box), 0
    for before, letter in pairwise(" " + line):
        x += _kerning(before, letter, bold) * size
        bearing, inks = _letter(letter, size, bold)
        left, part = divmod(round(x * _FINE) + bearing, _FINE)
        start, end = min(start, left), left + inks.shape[1]
        under = box[left:end]  # column by column, so that a letter lies in one piece
        np.maximum(under, inks[part], out=under)
        x += _advance(letter, bold) * size
    return box[start - 1 : end].T


@lru_cache(maxsize=4096)
def _kerning(left: str, right: str, bold: bool) -> float:
    """How much further apart the two stand than their widths say, in type of size 1."""
    font = _own_font(bold)
    first, second = font.get_char_index(ord(left)), font.get_char_index(ord(right))
    return font.get_kerning(first, second, Kerning.UNSCALED) / font.units_per_EM


@lru_cache(maxsize=1024)
def _letter(letter: str, size: int, bold: bool) -> tuple[int, NDArray[np.uint8]]:
    """The fine steps before its ink starts, and its columns at each such step past a pixel."""
    font, height = _own_font(bold), Type(size).height
    large = _run(letter, font, Type(size * _FINE, bold))[: height * _FINE]
    fine = np.zeros((_FINE, height * _FINE, (large.shape[1] // _FINE + 2) * _FINE), np.uint16)
    for part, shifted in enumerate(fine):
        shifted[: len(large), part : part + large.shape[1]] = large
    rows = np.asarray(sum(fine[:, n::_FINE] for n in range(_FINE)))
    inks = np.asarray(sum(rows[..., n::_FINE] for n in range(_FINE))) // _FINE**2
    return font.get_bitmap_offset()[0] // 64, inks.swapaxes(1, 2).astype(np.uint8, order="C")
