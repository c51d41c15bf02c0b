"""The grammar of typed points.

    points   = flat | brackets | arrows | named
    flat     = values, cut by their gaps           2,1,blue; 3,1.5,red
    brackets = groups, perhaps with labels beside  (2,1,0) (3,1,1)   (2,1) blue (3,1) red
    arrows   = (points ARROW label)+               2 1 -> blue, 3 1 -> red
    named    = (name ARROW points)+                blue: (2,1) (3,1)   X=[…] y=[…]   {"x": 2, …}

A group holds `points` again. Where two readings are possible, the text is refused.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from bot.data.cells import is_missing, is_number
from bot.data.grid import read_grid
from bot.data.rows import Row, cut, flat_rows, one_row
from bot.data.table import Table, check_size
from bot.data.tokens import Gap, Item, Kind, source, spelled, tidy, tokenize
from bot.errors import UserError
from bot.text import code, count, quote

_EXAMPLE = f"Points look like {code('2 1 blue; 4 1.5 red')}."
_LABELS = re.compile(
    r"(?:train_?)?(?:ys?|labels?|targets?|class(?:es)?|outputs?)(?:_?\w*train|_data)?"
)
_DATA = re.compile(
    r"(?:\w*[ _])?(?:data\w*|points|pts|rows|samples|examples|table|these|this|here|try|on|with"
    r"|please|pls|thanks|thx|xs?|x_\w+)|.* .* .*|.*,.*"
)
_COLOURS = {"red", "blue", "green", "yellow", "orange", "purple", "black", "white"}


def read_points(text: str) -> Table:
    text = tidy(text)
    first, _, rest = text.strip().partition("\n")
    if rest and first.endswith(":") and _DATA.fullmatch(first[:-1].lower()) and "=" not in rest:
        text = rest if ":" not in rest and len(first) > 2 else text  # "here are my points:"
    if "\n" in text.strip() and (table := read_grid(text, typed=True)):
        return table
    items = tokenize(text)
    header, items = _header(items)
    rows = _points(items) if items else []
    if len(rows) > 1 and not header and not any(map(is_number, rows[0].cells)):
        header = _names(rows[0].items, len(rows[1].cells) + (rows[1].label is not None))
        rows = rows[bool(header) :]
    if not any(is_number(cell) for row in rows for cell in row.cells):
        raise UserError(f"I found no numbers in {quote(text)}. {_EXAMPLE}")
    if len(rows) == 1 and len(items) > 5 and not rows[0].has_word:
        raise UserError(
            f"I cannot tell where each point ends in {quote(text)}. Put ; between points, or "
            "brackets around each."
        )
    return _table(rows, header)


def _header(items: list[Item]) -> tuple[list[str], list[Item]]:
    """Take off a first row of names that stands above brackets or arrows."""
    first, *rest = cut(items, Gap.SEMICOLON) or [[]]
    if len(first) > 1 and rest and all(item.is_text for item in first):
        body = items[len(first) :]
        if body[0].kind is not Kind.ARROW and any(item.kind is Kind.ARROW for item in body):
            row = _points(body)[0]
            if names := _names(first, len(row.cells) + (row.label is not None)):
                return names, body
    return [], items


def _names(items: list[Item], width: int) -> list[str]:
    for names in (one_row(items).cells, [item.text for item in items]):
        if len(names) == width:
            return names
    return []


def _points(items: list[Item]) -> list[Row]:
    kinds = {item.kind for item in items}
    if Kind.ARROW in kinds:
        return _arrows(items)
    if Kind.GROUP not in kinds:
        return flat_rows(items)
    return _groups(items) if kinds == {Kind.GROUP} else _beside(items)


def _inside(group: Item) -> list[Row]:
    if not group.items:
        raise UserError(f"There is nothing in {quote(group.text)}. {_EXAMPLE}")
    if group.text[0] == "{":  # its entries may each have a line
        return _points([replace(item, gap=min(item.gap, Gap.COMMA)) for item in group.items])
    return _points(group.items)


def _groups(groups: list[Item]) -> list[Row]:
    if len(groups) == 1:
        return _inside(groups[0])
    if len(groups) == 2 and groups[1].is_flat:
        first, labels = groups
        if first.items and all(item.kind is Kind.GROUP for item in first.items):
            return _side_by_side([_Named("X", "=", [first]), _Named("y", "=", [labels])])
        if first.is_flat and len(labels.items) == 1 < len(first.items) and labels.text[0] == "[":
            return _labelled(_inside(first), labels.items[0].text)
    rows = []
    for group in groups:
        found = [one_row(group.items)] if group.is_flat and group.items else _inside(group)
        if len(found) > 1 and not all(row.has_word for row in found):
            raise UserError(f"I cannot tell which class {quote(group.text)} is. {_EXAMPLE}")
        rows += found
    return rows


def _as_label(items: list[Item]) -> str | None:
    if len(items) == 1 and items[0].is_flat:
        items = items[0].items
    if not items or items[0].kind in (Kind.GROUP, Kind.ARROW):
        return None
    whole = _label_size(items, [item.gap for item in items[1:]]) == len(items)
    return one_row(items).cells[0] if whole else None


def _have_labels(rows: list[Row]) -> bool:
    """Whether they plainly carry their own, so that a word beside them is none."""
    binary = len(rows) > 3 and len(rows[0].cells) > 2 and {r.cells[-1] for r in rows} == {"0", "1"}
    return binary or all(row.has_word for row in rows)


def _labelled(rows: list[Row], label: str) -> list[Row]:
    for row in rows:
        if row.label is not None:
            raise UserError(
                f"{source(row.items)} has two labels, {quote(row.label)} and {quote(label)}."
            )
        row.label = label
    return rows


def _beside(items: list[Item]) -> list[Row]:
    """Brackets with labels before or after them, or with a few words of chat around them."""
    parts = [list(part) for _, part in groupby(items, lambda item: item.kind is Kind.GROUP)]
    leading = items[0].kind is not Kind.GROUP
    runs, words = parts[leading::2], parts[not leading :: 2]
    found = [_groups(run) for run in runs]
    rows = [row for each in found for row in each]
    if all(item.is_text for part in words for item in part):
        chat = all(_DATA.fullmatch(spelled(part).lower()) for part in words)
        alone = len(runs) == 1 < len(rows)
        if all(row.has_word for row in rows) or (alone and (chat or _have_labels(rows))):
            return rows
    if len(words) != len(runs):
        odd = parts[-1] if leading else runs[-1]
        raise UserError(f"I cannot match {source(odd)} with a {'point' if leading else 'label'}.")
    for run, each, part in zip(runs, found, words, strict=True):
        label = _as_label(part)
        if label is None:
            raise UserError(f"I cannot tell which point {source(part)} belongs to. {_EXAMPLE}")
        apart = not leading and any(group.gap >= Gap.SEMICOLON for group in run[1:])
        if len(run) > 1 and (apart or 1 in map(len, found)):
            raise UserError(f"{quote(run[-1 if leading else 0].text)} has no label of its own.")
        _labelled(each, label)
    return rows


@dataclass(slots=True)
class _Named:
    name: str
    arrow: str
    items: list[Item]
    gap: Gap = Gap.NONE  # before the name

    @property
    def values(self) -> list[Item] | None:
        """Its items, if they are one plain list."""
        items = self.items
        while len(items) == 1 and items[0].kind is Kind.GROUP:
            items = items[0].items
        plain = all(item.kind not in (Kind.GROUP, Kind.ARROW) for item in items)
        if not (plain and items):
            return None
        gaps = {item.gap for item in items[1:]}
        bracketed = self.items[0].kind is Kind.GROUP
        listed = gaps <= {Gap.TIGHT, Gap.COMMA} or min(gaps) >= Gap.SEMICOLON
        return items if (bracketed and listed) or len(flat_rows(items)) == 1 else None


def _arrows(items: list[Item]) -> list[Row]:
    arrows = [item for item in items if item.kind is Kind.ARROW]
    sides: list[list[Item]] = [[]]
    for item in items:
        sides.append([]) if item.kind is Kind.ARROW else sides[-1].append(item)
    if not all(sides):
        raise UserError(f"An arrow or sign in {source(items)} has nothing on one side.")
    named = all(item.is_text for item in sides[0])
    if not named and (len(sides[0]) > 1 or not _as_label(sides[0]) or _as_label(sides[-1])):
        return _label_after(sides)
    names, values = [cut(sides[0], Gap.LINE)[-1]], []
    for side in sides[1:-1]:
        size = _label_size(side[::-1], [item.gap for item in side[::-1]])
        values.append(side[:-size])
        names.append(side[-size:])
    if not all(values):
        return _arrows(items[len(sides[0]) + 1 :])  # "my points: blue: …"
    pairs = zip(names, arrows, [*values, sides[-1]], strict=True)
    return _named([_Named(spelled(n), a.text, v, n[0].gap) for n, a, v in pairs])


def _label_size(items: list[Item], gaps: list[Gap]) -> int:
    """How many items at the start are one label: a value, or words with spaces between."""
    size = 1
    while (
        size < len(items)
        and items[size].kind is items[0].kind is Kind.WORD
        and gaps[size - 1] is Gap.SPACE
    ):
        size += 1
    return size


def _label_after(sides: list[list[Item]]) -> list[Row]:
    rows, left = [], sides[0]
    for side in sides[1:]:
        size = _label_size(side, [item.gap for item in side[1:]])
        label = _as_label(side[:size])
        if not left or label is None:
            raise UserError(f"I cannot tell the point from the label at {source(side)}.")
        found = _points(left) if any(i.kind is Kind.GROUP for i in left) else [one_row(left)]
        if len(pieces := cut(left, Gap.SEMICOLON)) > 1:
            raise UserError(f"{source(pieces[0])} has no arrow to a label, as the others do.")
        rows += _labelled(found, label)
        left = side[size:]
    if left:
        raise UserError(f"{source(left)} has no arrow to a label, as the others do.")
    return rows


def _named(entries: list[_Named]) -> list[Row]:
    """A name may stand for a field of one point, a column, a class, or just a variable."""
    if len(entries) == 1:
        return _one_name(entries[0])
    if _are_fields(entries):
        return _records(entries)
    if _are_columns(entries):
        return _side_by_side(entries)
    found = [_points(entry.items) for entry in entries]
    rows = [row for each in found for row in each]
    names = [entry.name for entry in entries]
    each_once = len(rows) == len(set(names)) == len(names)
    numbered = all(name[-1:].isdigit() and not name.lower().startswith("class") for name in names)
    if all(row.has_word for row in rows) or (each_once and numbered and len(rows) > 2):
        return rows
    for entry, each in zip(entries, found, strict=True):
        if each_once and len(each[0].cells) > 2 and entry.items[0].text[0] != "(":
            raise UserError(
                f"Is {source(entry.items)} one point of {quote(entry.name)}, or several? "
                "Please put each point in round brackets."
            )
        _labelled(each, entry.name)
    return rows


def _one_name(entry: _Named) -> list[Row]:
    rows, name = _points(entry.items), entry.name.lower()
    variable = _DATA.fullmatch(name) or (entry.arrow in ("=", "<-") and name not in _COLOURS)
    return rows if variable or _have_labels(rows) else _labelled(rows, entry.name)


def _are_fields(entries: list[_Named]) -> bool:
    """`x=2 y=1 kind=a; …` or `{"x": [2, 1], "y": 0}`, but not `a: 1; b: 5`."""
    single = [_as_label(e.items) is not None and e.items[0].kind is not Kind.GROUP for e in entries]
    if not all(one or e.items[0].is_flat for one, e in zip(single, entries, strict=True)):
        return False
    first = [entry.name for entry in entries[:2]]
    braces = entries[0].items[0].kind is not Kind.GROUP or _LABELS.fullmatch(first[1].lower())
    return any(single) and first[0] != first[1] and entries[1].gap < Gap.SEMICOLON and bool(braces)


def _records(entries: list[_Named]) -> list[Row]:
    rows: list[Row] = []
    for entry in entries:
        if entry.name == entries[0].name:
            rows.append(Row([], []))
        row, cells = rows[-1], one_row(entry.values or entry.items).cells
        row.items += entry.items
        row.cells += cells
        row.names += _numbered(entry.name, len(cells))
    return rows


def _numbered(name: str, width: int) -> list[str]:
    stem = "x" if _DATA.fullmatch(name.lower()) or name.lower() in ("features", "inputs") else name
    return [stem] if width == 1 else [f"{stem}{n + 1}" for n in range(width)]


def _are_columns(entries: list[_Named]) -> bool:
    names = [entry.name.lower() for entry in entries]
    if len(set(names)) < len(names):
        return False
    lists = [entry.values for entry in entries]
    if any(map(_LABELS.fullmatch, names)) and any(lists):
        return True
    if lists[-1] and all(item.is_text for item in lists[-1]):
        return True
    if not all(lists):
        return lists[0] is None and len(lists) == 2 and len(lists[1] or []) > 3
    if len({len(each or []) for each in lists}) > 1 or all(name[-1:].isdigit() for name in names):
        return False
    last = [item.text for item in lists[-1] or []]
    listed = all(entry.items[0].text[0] == "[" or entry.arrow == "<-" for entry in entries)
    mixed = any(len({item.is_text for item in each or []}) > 1 for each in lists)
    return not mixed and len(last) > 2 and (listed or set(last) == {"0", "1"})


def _side_by_side(entries: list[_Named]) -> list[Row]:
    """Join lists and matrices of equal length, as in `X=[…] y=[…]`."""
    blocks = [
        [Row([item.text], [item]) for item in values] if (values := e.values) else _points(e.items)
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


def _table(rows: list[Row], header: list[str]) -> Table:
    """Check that all points have one shape."""
    check_size(len(rows), len(rows[0].cells))
    places = {tuple(_word_places(row)) for row in rows}
    if len(places) == 2 and places == {(0,), (len(rows[0].cells) - 1,)}:  # now first, now last
        for row in rows:
            row.cells.append(row.cells.pop(_word_places(row)[0]))
    names = rows[0].names
    for row in rows:
        if row.names != names and sorted(row.names) == sorted(names):
            row.cells = [row.cells[row.names.index(name)] for name in names]
        elif row.names != names and len(row.names) == len(names):
            raise UserError(f"The point {source(row.items)} has other names than the first.")
    cells = [row.cells if row.label is None else [*row.cells, row.label] for row in rows]
    width = Counter(map(len, cells)).most_common(1)[0][0]
    usual = next(row for row, each in zip(rows, cells, strict=True) if len(each) == width)
    for n, (row, each) in enumerate(zip(rows, cells, strict=True), 1):
        if len(each) != width:
            raise UserError(f"Point {n} ({source(row.items)}) {_difference(row, usual)}.")
    marked = any(row.label is not None for row in rows)
    header = header or (names + [""] * marked if names else [])
    if header and len(header) != width:
        raise UserError(f"There are {count(len(header), 'name')} for {count(width, 'column')}.")
    doubts = tuple(row.doubt for row in rows[:1] if all(each.doubt for each in rows))
    columns = list(zip(*cells, strict=True))
    return Table(columns, tuple(header), width - 1 if marked else None, "", True, (), doubts)


def _word_places(row: Row) -> list[int]:
    return [n for n, cell in enumerate(row.cells) if not (is_number(cell) or is_missing(cell))]


def _difference(row: Row, usual: Row) -> str:
    mine, theirs = (sum(map(is_number, each.cells)) for each in (row, usual))
    if mine != theirs:
        return f"has {count(mine, 'number')} and the others have {theirs}"
    if usual.has_word and not row.has_word:
        return "has no label"
    return f"has {'more' if len(row.cells) > len(usual.cells) else 'fewer'} words than the others"
