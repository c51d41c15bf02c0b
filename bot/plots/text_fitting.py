"""Makes text ready to draw: in characters that a font has, and short enough for its place."""

import textwrap
from collections.abc import Sequence
from functools import cache, lru_cache
from unicodedata import category, normalize

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont, get_font, get_font_names

from bot.text import one_line

# Used where installed, for what matplotlib's own DejaVu Sans lacks.
_FALLBACKS = (
    "Noto Sans CJK", "Source Han Sans", "WenQuanYi", "Droid Sans Fallback", "Microsoft YaHei",
    "Malgun Gothic", "Hiragino Sans", "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari",
    "Noto Sans Thai", "Segoe UI Emoji", "Noto Emoji", "Symbola",
)  # fmt: skip
FAMILIES = ["DejaVu Sans", *sorted(it for it in get_font_names() if it.startswith(_FALLBACKS))]
_LONGEST = 400  # characters; more never fit
_RENDERER = RendererAgg(1, 1, dpi=72)


@cache
def font(size: int, weight: str = "normal") -> FontProperties:
    return FontProperties(family=FAMILIES, size=size, weight=weight)


@lru_cache(maxsize=1024)
def width(text: str, face: FontProperties) -> float:
    """The width of its longest line, in pixels."""
    sizes = (
        _RENDERER.get_text_width_height_descent(line, face, False) for line in text.split("\n")
    )
    return float(max(size[0] for size in sizes))


def drawable(text: str, face: FontProperties) -> str:
    """The text on one line. What no font has is spelled in Latin letters."""
    line = normalize("NFC", one_line(text[:_LONGEST]))
    return "".join(_spelled(character, face.get_weight()) for character in line)


@lru_cache(maxsize=4096)
def _spelled(character: str, weight: str) -> str:
    if category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""  # joiners and emoji selectors
    files = (findfont(FontProperties(family=[name], weight=weight)) for name in FAMILIES)
    if any(get_font(file).get_char_index(ord(character)) for file in files):
        return character
    from anyascii import anyascii

    return anyascii(character) or ("" if category(character)[0] == "M" else f"U+{ord(character):X}")


def shorten(text: str, face: FontProperties, room: float) -> str:
    """The text as one line that fits. It keeps its end, where long names tend to differ."""
    line = short = drawable(text, face)
    keep = len(line)
    while keep and (needed := width(short, face)) > room:
        keep = max(0, int(keep * room / needed))
        short = f"{line[: keep - keep // 3].rstrip()}…{line[len(line) - keep // 3 :].lstrip()}"
    return short


def distinct(names: Sequence[str], face: FontProperties, room: float) -> list[str]:
    """The names cut to fit, and numbered if any two would then read the same."""
    short = [shorten(name, face, room) for name in names]
    if len(set(short)) == len(short):
        return short
    return [shorten(f"{n} {name}", face, room) for n, name in enumerate(names, 1)]


def wrap(text: str, face: FontProperties, room: float, most: int) -> str:
    """The text in at most `most` lines that fit."""
    whole = wrapped = drawable(text, face)
    while (needed := width(wrapped, face)) > room:
        columns = int(max(map(len, wrapped.split("\n"))) * room / needed)
        wrapped = textwrap.fill(whole, max(columns, 2), max_lines=most, placeholder="…")
    return wrapped
