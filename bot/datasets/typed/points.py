"""The grammar of typed points.

    points   = flat | brackets | arrows | named
    flat     = values, cut by their gaps           2,1,blue; 3,1.5,red
    brackets = groups, perhaps with labels beside  (2,1,0) (3,1,1)   (2,1) blue (3,1) red
    arrows   = (points ARROW label)+               2 1 -> blue, 3 1 -> red
    named    = (name ARROW points)+                blue: (2,1) (3,1)   X=[…] y=[…]   {"x": 2, …}

A group holds `points` again. Where two readings are possible, the text is refused.
"""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import groupby, pairwise

from bot.datasets.dataset import Task
from bot.datasets.tables.bulk import read_long
from bot.datasets.tables.cells import is_number, is_word
from bot.datasets.tables.grid import read_grid
from bot.datasets.tables.table import NotATable, Table
from bot.datasets.tables.transposed import transpose_if_needed
from bot.datasets.typed.ambiguity import check_one_reading
from bot.datasets.typed.labels import with_plain_labels
from bot.datasets.typed.named import NO_LABEL, NamedValues, named_rows, side_by_side
from bot.datasets.typed.rows import (
    Row,
    are_values,
    as_label,
    cut,
    flat_rows,
    have_labels,
    label_size,
    labelled,
    one_row,
)
from bot.datasets.typed.shape import as_table
from bot.datasets.typed.tidy import OPENING, are_alike, column_names, tidy, without_units
from bot.datasets.typed.tokens import Gap, Token, TokenKind, source, spelled, tokenize
from bot.errors import UserError
from bot.text import code, quote

_POINT_NAME = re.compile(r"[A-Z]\d*|[a-z]\d+")
_EXAMPLE = f"Points look like {code('2 1 blue; 4 1.5 red')}."


def read_points(text: str, task: Task = Task.CLASSIFY) -> Table:
    lines = text if "\n" in text else text.replace(";", "\n")
    if table := read_long(lines, _plain_grid):
        return table
    tidied = tidy(text)
    table = _read_chat(tidied, task)
    if names := column_names(text):
        if len(names) != len(table.columns):
            raise UserError(f"There are {len(names)} names for {len(table.columns)} columns.")
        table = replace(table, header=tuple(names))
    table = with_plain_labels(transpose_if_needed(table, task), tidied)
    check_one_reading(table, tidied, task)
    if len(table.columns) == 2 and all("," in cell for cell in table.columns[0]):
        remark = f"I read {quote(table.columns[0][0])} as one number."
        return replace(table, remarks=(*table.remarks, remark))
    return table


def _plain_grid(text: str) -> Table | None:
    """The table, if every line is a point or the header, and needs no tidying."""
    table = read_grid(text, typed=True) if tidy(text) == text else None
    return table if table and not table.remarks and not without_units(text)[1] else None


def _read_chat(text: str, task: Task) -> Table:
    """Units and opening words are dropped only where they cannot be labels."""
    bare, units = without_units(text)
    if units:
        with suppress(UserError):
            table = _read(bare, task)
            if are_alike(units, len(table)):
                return table
    try:
        return _read(text, task)
    except UserError:
        if (
            not (opening := OPENING.match(text))
            or opening[0].strip() in text[opening.end() :].split()
        ):
            raise
    return _read_chat(text[opening.end() :], task)


def _read(text: str, task: Task) -> Table:
    first, _, rest = text.strip().partition("\n")
    if rest and first.endswith(":") and NO_LABEL.fullmatch(first[:-1].lower()) and "=" not in rest:
        text = rest if ":" not in rest and len(first) > 2 else text  # "here are my points:"
    with suppress(NotATable):  # the grammar may yet read it, and else names the point
        if rest and (table := read_grid(text, typed=True)):
            return table
    items = tokenize(text)
    header, items = _header(items)
    rows = _points(items, classes=task is not Task.REGRESS) if items else []
    if len(rows) > 1 and not header and not any(map(is_number, rows[0].cells)):
        header = _names(rows[0].items, len(rows[1].cells) + (rows[1].label is not None))
        if not header and len(names := rows[0].cells) == len(rows[1].cells) - 1 > 1:
            raise UserError(
                f"{source(rows[0].items)} has {len(names)} names for {len(names) + 1} columns."
            )
        rows = rows[bool(header) :]
    if not any(is_number(cell) for row in rows for cell in row.cells):
        raise UserError(f"I found no numbers in {quote(text)}. {_EXAMPLE}")
    bare = len(rows) == 1 and rows[0].label is None and not (header or rows[0].names)
    numbers = sum(item.kind is TokenKind.NUMBER for item in items)
    has_label = len(items) == numbers + 1 or is_word(rows[0].cells[-1])
    if bare and numbers > 5 and not has_label and task is not Task.CLUSTER:
        raise UserError(
            f"I cannot tell where each point ends in {quote(text)}. Put ; between points, or "
            "brackets around each."
        )
    return as_table(rows, header)


def _header(items: list[Token]) -> tuple[list[str], list[Token]]:
    """Take off a first row of names that stands above brackets or arrows."""
    first, *rest = cut(items, Gap.SEMICOLON) or [[]]
    if len(first) > 1 and rest and all(item.is_text for item in first):
        body = items[len(first) :]
        kinds = {item.kind for item in body}
        mixed = body[0].kind is TokenKind.NUMBER and TokenKind.GROUP in kinds
        if mixed or (body[0].kind is not TokenKind.ARROW and TokenKind.ARROW in kinds):
            row = _points(body)[0]
            if names := _names(first, len(row.cells) + (row.label is not None)):
                return names, body
    return [], items


def _names(items: list[Token], width: int) -> list[str]:
    for names in (one_row(items).cells, [item.text for item in items]):
        if len(names) == width:
            return names
    return []


def _points(items: list[Token], *, classes: bool = True) -> list[Row]:
    kinds = {item.kind for item in items}
    pieces = cut(items, Gap.SEMICOLON)
    if TokenKind.ARROW in kinds:
        if _is_whole_point(pieces[0]) and all(_is_whole_point(p) or _has_arrow(p) for p in pieces):
            return [row for piece in pieces for row in _points(piece)]  # some with arrows
        return _arrows(items, classes)
    if TokenKind.GROUP not in kinds:
        return flat_rows(items)
    if kinds == {TokenKind.GROUP}:
        return _groups(items)
    if len(plain := _without_names(items)) < len(items):
        return _points(plain)
    if rows := _with_labels_in_brackets(pieces):
        return rows
    if any(map(_is_bare_point, pieces)) and all(map(_holds_point, pieces)):
        return [row for piece in pieces for row in _points(piece)]  # some in brackets, some not
    return _with_labels_beside(items)


def _without_names(items: list[Token]) -> list[Token]:
    """`A(2,1) blue`, or `A(2,1) B(3,1) C(5,2) D(6,2)`: each point has a name of its own."""
    places = [n for n, item in enumerate(items) if item.kind is TokenKind.GROUP]
    names = {items[n - 1].text for n in places if n and _POINT_NAME.fullmatch(items[n - 1].text)}
    rest = [a for a, b in pairwise(items) if b.kind is not TokenKind.GROUP] + items[-1:]
    has_labels = items[-1].kind is not TokenKind.GROUP and len(rest) >= 2 * len(places)
    if len(names) < len(places) or places[0] != 1 or not (has_labels or len(places) > 3):
        return items
    return rest


def _with_labels_in_brackets(pieces: list[list[Token]]) -> list[Row]:
    """`2 1 (blue); 4 3 (red)`, or nothing if they are not all like that."""
    rows = []
    for *values, last in pieces:
        label = as_label([last]) if last.is_flat else None
        if label is None or {item.kind for item in values} != {TokenKind.NUMBER}:
            return []
        rows += labelled([one_row(values)], label)
    return rows


def _has_arrow(items: list[Token]) -> bool:
    return any(item.kind is TokenKind.ARROW for item in items)


def _is_whole_point(items: list[Token]) -> bool:
    return items[0].kind is TokenKind.NUMBER and items[-1].is_text and not _has_arrow(items)


def _holds_point(items: list[Token]) -> bool:
    return any(item.kind in (TokenKind.GROUP, TokenKind.NUMBER) for item in items)


def _is_bare_point(items: list[Token]) -> bool:
    return len(items) > 1 and all(item.kind is not TokenKind.GROUP for item in items)


def _inside(group: Token) -> list[Row]:
    if not group.items:
        raise UserError(f"There is nothing in {quote(group.text)}. {_EXAMPLE}")
    if group.is_flat and are_values(group.items):
        return [one_row(group.items)]
    if group.text[0] == "{":  # its entries may each have a line
        return _points([replace(item, gap=min(item.gap, Gap.COMMA)) for item in group.items])
    return _points(group.items)


def _groups(groups: list[Token]) -> list[Row]:
    if len(groups) == 1:
        return _inside(groups[0])
    if len(groups) == 2 and groups[1].is_flat:
        first, labels = groups
        if first.items and all(item.kind is TokenKind.GROUP for item in first.items):
            return side_by_side(
                [NamedValues("X", "=", [first], _points), NamedValues("y", "=", [labels], _points)]
            )
        label = as_label(labels.items) if labels.text[0] == "[" else None
        if first.is_flat and len(first.items) > 1 and label is not None:
            return labelled(_inside(first), label)
    rows = []
    for group in groups:
        points = [one_row(group.items)] if group.is_flat and group.items else _inside(group)
        if len(points) > 1 and not all(row.has_word for row in points):
            raise UserError(f"I cannot tell which class {quote(group.text)} is. {_EXAMPLE}")
        rows += points
    return rows


def _with_labels_beside(items: list[Token]) -> list[Row]:
    """Brackets with labels before or after them, or with a few words of chat around them."""
    parts = [list(part) for _, part in groupby(items, lambda item: item.kind is TokenKind.GROUP)]
    leading = items[0].kind is not TokenKind.GROUP
    runs, words = parts[leading::2], parts[not leading :: 2]
    blocks = [_groups(run) for run in runs]
    rows = [row for each in blocks for row in each]
    if all(item.is_text for part in words for item in part):
        chat = all(NO_LABEL.fullmatch(spelled(part).lower()) for part in words)
        alone = len(runs) == 1 < len(rows)
        if all(row.has_word for row in rows) or (alone and (chat or have_labels(rows))):
            return rows
    if len(words) != len(runs):
        odd = parts[-1] if leading else runs[-1]
        raise UserError(f"I cannot match {source(odd)} with a {'point' if leading else 'label'}.")
    for run, each, part in zip(runs, blocks, words, strict=True):
        label = as_label(part)
        if label is None:
            raise UserError(f"I cannot tell which point {source(part)} belongs to. {_EXAMPLE}")
        apart = not leading and any(group.gap >= Gap.SEMICOLON for group in run[1:])
        if len(run) > 1 and (apart or 1 in map(len, blocks)):
            raise UserError(f"{quote(run[-1 if leading else 0].text)} has no label of its own.")
        labelled(each, label)
    return rows


def _arrows(items: list[Token], classes: bool) -> list[Row]:
    arrows = [item for item in items if item.kind is TokenKind.ARROW]
    sides: list[list[Token]] = [[]]
    for item in items:
        if item.kind is TokenKind.ARROW:
            sides.append([])
        else:
            sides[-1].append(item)
    if not all(sides):
        raise UserError(f"An arrow or sign in {source(items)} has nothing on one side.")
    named = all(item.is_text for item in sides[0])
    if not named and (len(sides[0]) > 1 or not as_label(sides[0]) or as_label(sides[-1])):
        return _label_after(sides)
    names, values = [cut(sides[0], Gap.LINE)[-1]], []
    for side in sides[1:-1]:
        size = label_size(side[::-1], [item.gap for item in side[::-1]])
        values.append(side[:-size])
        names.append(side[-size:])
    if not all(values[1:]):
        raise UserError(f"A name in {source(items)} has no points after it.")
    if not all(values):
        return _arrows(items[len(sides[0]) + 1 :], classes)  # "my points: blue: …"
    pairs = zip(names, arrows, [*values, sides[-1]], strict=True)
    entries = [NamedValues(spelled(n), a.text, v, _points, n[0].gap) for n, a, v in pairs]
    return named_rows(entries, classes=classes)


def _label_after(sides: list[list[Token]]) -> list[Row]:
    rows, left = [], sides[0]
    for side in sides[1:]:
        size = label_size(side, [item.gap for item in side[1:]])
        label = as_label(side[:size])
        if not left or label is None:
            raise UserError(f"I cannot tell the point from the label at {source(side)}.")
        points = _points(left) if any(i.kind is TokenKind.GROUP for i in left) else [one_row(left)]
        if len(pieces := cut(left, Gap.SEMICOLON)) > 1:
            raise UserError(f"{source(pieces[0])} has no arrow to a label, as the others do.")
        rows += labelled(points, label)
        left = side[size:]
    if left:
        raise UserError(f"{source(left)} has no arrow to a label, as the others do.")
    return rows
