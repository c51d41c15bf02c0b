"""Typed text as numbers, words, arrows and brackets, each with the gap that comes before it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from bot import limits
from bot.errors import UserError
from bot.text import clean, quote


class Gap(IntEnum):
    """What parts two items. The stronger a gap, the likelier that it ends a point."""

    NONE = auto()
    TIGHT = auto()  # a comma with no space after it, which may be a decimal comma
    SPACE = auto()
    COMMA = auto()
    TAB = auto()
    SEMICOLON = auto()
    BAR = auto()
    LINE = auto()


class TokenKind(Enum):
    NUMBER = auto()
    WORD = auto()
    QUOTED = auto()
    ARROW = auto()
    GROUP = auto()


@dataclass(slots=True)
class Token:
    kind: TokenKind
    text: str  # a group's is all of it, with its brackets
    gap: Gap
    before: str = ""  # the gap as it was typed
    items: list["Token"] = field(default_factory=list)

    @property
    def is_text(self) -> bool:
        return self.kind in (TokenKind.WORD, TokenKind.QUOTED)

    @property
    def is_flat(self) -> bool:
        """Whether it is a pair of brackets around plain values."""
        return self.kind is TokenKind.GROUP and all(
            item.kind not in (TokenKind.GROUP, TokenKind.ARROW) for item in self.items
        )


_ARROW = r"-+>|=+>|<-(?=[ c(\[])|[→⇒➡➔➜⟶↦:=]\ufe0f?"
_DASH = r"-(?=[^\W\d])"  # 6-yes
_ENDS = rf"(?:[\s,;|()\[\]{{}}\"]|{_ARROW}|\Z)"
_TOKEN = re.compile(
    rf"(?P<gap>(?:[\s,;|]|(?<=\s)(?:/|&|and)(?=\s)|(?<!\d )#\d+(?=[ :]):?|#\d+(?= ?[:(\[])"
    r":?|(?<=[)\]])\.(?=\s|\Z))+)"
    r"|(?P<emoji>(?<![^\s,;|(\[]):[a-z]\w*:(?![^\s,;|)\]]))"  # :cat:
    rf"|(?P<arrow>{_ARROW}|(?<= )(?:-|is|are|as)(?= +(?:[^\W\d]|[\"']))|(?<=[\d)]){_DASH}"
    r"|(?<=[^\W\d] )(?:is|are|-)(?= +\())"
    r"|(?P<open>[(\[{])|(?P<close>[)\]}])"
    r"|\"(?P<quoted>[^\"\n]*)\"|'(?P<single>[^'\n]*)'"
    rf"|(?P<number>[-+]?(?:\d+(?:_\d{{3}})*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"
    rf"(?:\.\Z|(?={_ENDS}|{_DASH}|[\u2600-\u27bf\U0001f300-\U0001faff]))"
    r"|(?P<name>[^\W\d]\w* ?[(\[](?=[^][()]*(?:[^\W\d]|[$€£%]))[^][(),=\n]{1,30}[)\]](?= ?[:=]))"
    rf"|(?P<word>(?i:class|type|group|cluster|category) \d+(?![.\d]| +[-\d])|(?:(?!{_ENDS}).)+)"
    r"|(?P<stray>.)"
)
_AFTER_COLON = re.compile(r":(?:\d\d(?!\d)|[\d.]+(?=[ \t]+-?[\d.]+(?![\d.]*:)))")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
_GAPS = {"\n": Gap.LINE, "|": Gap.BAR, "/": Gap.BAR, ";": Gap.SEMICOLON, "\t": Gap.TAB}


def tokenize(text: str) -> list[Token]:
    """The items of tidied text, with those in brackets gathered into groups."""
    items: list[Token] = []
    outer: list[tuple[list[Token], Token, int]] = []
    before = ""
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if kind == "gap":
            before = token[0]
            continue
        near = text[max(0, token.start() - 15) : token.end() + 15]
        if kind == "close":
            if not outer or _CLOSER[outer[-1][1].text] != token[0]:
                raise UserError(f"The {quote(token[0])} in {quote(near)} closes no bracket.")
            items, group, start = outer.pop()
            group.text = text[start : token.end()]
        elif kind == "open":
            if len(outer) == limits.BRACKET_DEPTH:
                raise UserError(f"The brackets in {quote(near)} go too deep for me.")
            group = Token(TokenKind.GROUP, token[0], _gap(before, near), before)
            items.append(group)
            outer.append((items, group, token.start()))
            items = group.items
        elif token[0] == "-" and re.match(r" [.\d]", text[token.end() : token.end() + 2]):
            raise UserError(f"Is the dash in {quote(near)} a minus? Then leave no space after it.")
        elif token[0] == ":" and (time := _time_at(text, token.start(), outer)):
            raise UserError(
                f"Is {quote(time)} a time or a ratio? Please write it as one number, such as 90 "
                "minutes for 1:30. If it is two values, put a space after the colon."
            )
        elif kind == "stray":
            raise UserError(f"The quotation mark in {quote(near)} is never closed.")
        else:
            items.append(_value(kind, token[kind], before, near))
        before = ""
    if outer:
        raise UserError(f"The bracket at {quote(text[outer[-1][2] :])} is never closed.")
    return items


def _time_at(text: str, colon: int, outer: list[tuple[list[Token], Token, int]]) -> str:
    """The 1:30 or 16:9 that this colon is part of. In `1:0` and `{1:30}` it is an arrow."""
    before = re.search(r"(?<![\w.])[\d.]+\Z", text[max(0, colon - 20) : colon])
    after = _AFTER_COLON.match(text, colon)
    in_braces = outer and outer[-1][1].text == "{"
    return before[0] + after[0] if before and after and not in_braces else ""


def _value(kind: str, text: str, before: str, near: str) -> Token:
    gap = _gap(before, near)
    if kind == "number" and gap is Gap.SPACE and re.fullmatch(r"0\d\d", text):
        raise UserError(f"Is {quote(text)} in {quote(near)} a number, or the thousands of one?")
    if kind == "number":
        return Token(TokenKind.NUMBER, text.replace("_", ""), gap, before)
    if kind == "word" and re.match(r"[-+$€£]?\.?\d(?!\ufe0f?\u20e3|\d*(?:st|nd|rd|th)\b)", text):
        raise UserError(f"{quote(text)} in {quote(near)} is not a plain number.")
    if kind == "quoted" and "\\u" in text:
        with suppress(ValueError):
            text = clean(json.loads(f'"{text}"'))
    kinds = {"word": TokenKind.WORD, "name": TokenKind.WORD, "arrow": TokenKind.ARROW}
    return Token(kinds.get(kind, TokenKind.QUOTED), text.strip(), gap, before)


def _gap(typed: str, near: str) -> Gap:
    if typed in ("", ",", " "):
        return {"": Gap.NONE, ",": Gap.TIGHT, " ": Gap.SPACE}[typed]
    if re.search(r", *,", typed):
        raise UserError(f"A value is missing between two commas in {quote(near)}.")
    strong = (gap for sign, gap in _GAPS.items() if sign in typed)
    return next(strong, Gap.COMMA if typed.strip() else Gap.SPACE)


def spelled(items: list[Token]) -> str:
    """The items as they were typed."""
    return "".join(item.before * bool(n) + item.text for n, item in enumerate(items))


def source(items: list[Token]) -> str:
    """The same, to quote in a message."""
    return quote(spelled(items[:60]))
