"""Points written under names: `blue: (2,1) (3,1)`, `X=[…] y=[…]` or `{"x": 2, "y": 1}`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.datasets.label import Y
from bot.datasets.tables.cells import is_number
from bot.datasets.typed.rows import Row, as_label, flat_rows, have_labels, labelled, one_row
from bot.datasets.typed.tokens import Gap, Token, TokenKind, source
from bot.errors import UserError
from bot.text import count, listing, quote

_LABELS = re.compile(
    r"(?:train_?)?(?:ys?|labels?|targets?|class(?:es)?|outputs?)(?:_?\w*train|_data)?"
)
# Names of variables, and chat.
NO_LABEL = re.compile(
    r"(?:\w*[ _])?(?:data\w*|points|pts|rows|samples|examples|table|these|this|here|try|on|with"
    r"|please|pls|thanks|thx|xs?|x_\w+)|.* .* .*|.*,.*"
)
_HELD_OUT = re.compile(r"[xy]_?(?:(?:test|new|valid|pred|hat)\w*|val)|(?:test|new|val)_?[xy]", re.I)
_ONE_POINT = re.compile(r"\(|\[\s*[(\[]")
COLOURS = {"red", "blue", "green", "yellow", "orange", "purple", "black", "white"}


@dataclass(slots=True)
class NamedValues:
    name: str
    arrow: str
    items: list[Token]
    parse: Callable[[list[Token]], list[Row]]  # the whole grammar, for its items
    gap: Gap = Gap.NONE  # before the name

    @property
    def values(self) -> list[Token] | None:
        """Its items, if they are one plain list."""
        items = self.items
        while len(items) == 1 and items[0].kind is TokenKind.GROUP:
            items = items[0].items
        plain = all(item.kind not in (TokenKind.GROUP, TokenKind.ARROW) for item in items)
        if not (plain and items):
            return None
        gaps = {item.gap for item in items[1:]}
        bracketed = self.items[0].kind is TokenKind.GROUP
        listed = all(item.before.strip() == "," for item in items[1:]) or min(gaps) >= Gap.SEMICOLON
        return items if (bracketed and listed) or len(flat_rows(items)) == 1 else None

    def rows(self) -> list[Row]:
        return self.parse(self.items)


def named_rows(entries: list[NamedValues], *, classes: bool = True) -> list[Row]:
    """A name may stand for a field of one point, a column, a class, or just a variable."""
    if len(entries) == 1:
        return _one_name(entries[0])
    if _are_fields(entries):
        return _records(entries)
    if _are_columns(entries, classes):
        return side_by_side(entries)
    blocks = [entry.rows() for entry in entries]
    rows = [row for each in blocks for row in each]
    names = [entry.name for entry in entries]
    each_once = len(rows) == len(set(names)) == len(names)
    numbered = all(name[-1:].isdigit() and not name.lower().startswith("class") for name in names)
    if all(map(is_number, names)):  # values, unless they count the points
        numbered = names in ([str(n + first) for n in range(len(names))] for first in (0, 1))
        value = entries[0].items[0]
        numbered = numbered and (value.gap is not Gap.NONE or value.kind is TokenKind.GROUP)
    binary = len(rows[0].cells) > 2 and {row.cells[-1] for row in rows} == {"0", "1"}
    variables = (numbered and len(rows) > 2) or (binary and entries[0].arrow == "=")
    if all(row.has_word for row in rows) or (each_once and variables):
        return rows
    if have_labels(rows):
        if all(NO_LABEL.fullmatch(name.lower()) for name in names):
            return rows
        raise UserError(
            f"Is the label of {source(rows[0].items)} its last number, or {quote(names[0])}? "
            "Please give each point one label, at its end."
        )
    for entry, each in zip(entries, blocks, strict=True):
        if each_once and len(each[0].cells) > 1 and not _ONE_POINT.match(entry.items[0].text):
            raise UserError(
                f"Is {source(entry.items)} one point of {quote(entry.name)}, or several? "
                "Please put each point in round brackets."
            )
        labelled(each, entry.name)
    return rows


def _one_name(entry: NamedValues) -> list[Row]:
    rows, name = entry.rows(), entry.name.lower()
    variable = NO_LABEL.fullmatch(name) or (entry.arrow in ("=", "<-") and name not in COLOURS)
    return rows if variable or have_labels(rows) else labelled(rows, entry.name)


def _are_fields(entries: list[NamedValues]) -> bool:
    """`x=2 y=1 kind=a; …` or `{"x": [2, 1], "y": 0}`, but not `a: 1; b: 5`."""
    values = [_value_and_label(entry.items)[0] for entry in entries]
    single = [as_label(each) is not None and each[0].kind is not TokenKind.GROUP for each in values]
    if not all(one or e.items[0].is_flat for one, e in zip(single, entries, strict=True)):
        return False
    first = [entry.name for entry in entries[:2]]
    braces = entries[0].items[0].kind is not TokenKind.GROUP or _LABELS.fullmatch(first[1].lower())
    return any(single) and first[0] != first[1] and entries[1].gap < Gap.SEMICOLON and bool(braces)


def _value_and_label(items: list[Token]) -> tuple[list[Token], str | None]:
    """The last field of `x=2 y=1 blue` has the label after it."""
    worded = len(items) > 1 and items[0].kind is TokenKind.NUMBER and items[1].is_text
    label = as_label(items[1:]) if worded else None
    return (items, None) if label is None else (items[:1], label)


def _records(entries: list[NamedValues]) -> list[Row]:
    rows: list[Row] = []
    for entry in entries:
        if entry.name == entries[0].name:
            rows.append(Row([], []))
        items, label = _value_and_label(entry.values or entry.items)
        row, cells = rows[-1], one_row(items).cells
        if label is not None:
            labelled([row], label)
        row.items += entry.items
        row.cells += cells
        row.names += _numbered(entry.name, len(cells))
    return rows


def _numbered(name: str, width: int) -> list[str]:
    vague = NO_LABEL.fullmatch(name.lower()) or name.lower() in ("features", "inputs")
    stem = "x" if vague and not name.endswith((")", "]")) else name
    return [stem] if width == 1 else [f"{stem}{n + 1}" for n in range(width)]


def _are_columns(entries: list[NamedValues], classes: bool) -> bool:
    names = [entry.name.lower() for entry in entries]
    if len(set(names)) < len(names):
        return False
    lists = [entry.values for entry in entries]
    labels = [entry for entry in entries if _LABELS.fullmatch(entry.name.lower())]
    labels = labels or [entry for entry in entries if Y.fullmatch(entry.name)]
    if labels and (any(lists) or (len(names) == 2 and len(labels[-1].items) == 1)):
        return True
    if lists[-1] and all(item.is_text for item in lists[-1]):
        return True
    if not all(lists):
        return lists[0] is None and len(lists) == 2 and len(lists[1] or []) > 3
    if len({len(each or []) for each in lists}) > 1 or all(name[-1:].isdigit() for name in names):
        return False
    last = [item.text for item in lists[-1] or []]
    if len(last) < len(lists):  # more variables than points: so each is a point
        return False
    listed = all(entry.items[0].text[0] == "[" or entry.arrow == "<-" for entry in entries)
    mixed = any(len({item.is_text for item in each or []}) > 1 for each in lists)
    return not mixed and len(last) > 2 and (listed or not classes or set(last) == {"0", "1"})


def side_by_side(entries: list[NamedValues]) -> list[Row]:
    """Join lists and matrices of equal length, as in `X=[…] y=[…]`."""
    blocks = [
        [Row([item.text], [item]) for item in values] if (values := e.values) else e.rows()
        for e in entries
    ]
    if len(blocks) == 2 and len(blocks[1]) == 1 and entries[0].values:
        blocks[0] = [one_row(entries[0].values)]  # X=[[2, 1]] y=[0]
    for entry, block in zip(entries, blocks, strict=True):
        if len(block) != len(blocks[0]):
            raise UserError(
                f"{quote(entries[0].name)} has {count(len(blocks[0]), 'point')} and "
                f"{quote(entry.name)} has {count(len(block), 'value')}. They must match."
            )
    matrix = any(len(block[0].cells) > 1 for block in blocks)
    names = [entry.name for entry in entries]
    if len(names) > 2 and (matrix or any(map(_HELD_OUT.fullmatch, names))):
        raise UserError(
            f"Which of {listing(map(quote, names), most=4)} should I learn from? Please send just "
            "the features and their labels."
        )
    marked = [n for n, entry in enumerate(entries) if _LABELS.fullmatch(entry.name.lower())]
    # Beside plain lists, `y` may be a coordinate, so it is left to the rules for columns.
    at = marked[-1] if marked and (matrix or entries[marked[-1]].name.lower() != "y") else None
    rows = [Row([], []) for _ in blocks[0]]
    for n, (entry, block) in enumerate(zip(entries, blocks, strict=True)):
        for row, part in zip(rows, block, strict=True):
            if part.label is not None or (n == at and len(part.cells) > 1):
                raise UserError(f"I need one label for each point, not {source(part.items)}.")
            row.items += part.items
            if n == at:
                row.label = part.cells[0]
            else:
                row.cells += part.cells
                row.names += _numbered(entry.name, len(part.cells))
    return rows
