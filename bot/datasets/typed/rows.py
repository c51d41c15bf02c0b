"""Points without brackets or arrows, which only their gaps and their labels tell apart."""

import re
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from bot.datasets.tables.cells import is_number
from bot.datasets.typed.labels import NEGATION
from bot.datasets.typed.tokens import Gap, Token, TokenKind, source, spelled
from bot.errors import UserError
from bot.text import quote


@dataclass(slots=True)
class Row:
    cells: list[str]
    items: list[Token]  # what it was read from
    label: str | None = None  # where the way of writing marks one
    names: list[str] = field(default_factory=list)  # where each cell came with a name
    remark: str = ""  # on how it was read

    @property
    def has_word(self) -> bool:
        return self.label is not None or not all(map(is_number, self.cells))


def cut(items: list[Token], gap: Gap) -> list[list[Token]]:
    """The runs of items between gaps of at least this strength."""
    runs: list[list[Token]] = []
    for item in items:
        if item.gap >= gap or not runs:
            runs.append([])
        runs[-1].append(item)
    return runs


def _numbers(items: list[Token]) -> int:
    return sum(item.kind is TokenKind.NUMBER for item in items)


def flat_rows(items: list[Token]) -> list[Row]:
    """Cut at the strongest gap, then again wherever a piece is itself several points."""
    return [one_row(run) for run in _runs(items)]


def _runs(items: list[Token], *, nested: bool = False) -> list[list[Token]]:
    gap = max((item.gap for item in items[1:]), default=Gap.NONE)
    runs = cut(items, gap)
    lone = len(runs[0]) == 1 or len(runs[-1]) == 1
    if lone and gap < Gap.LINE and not nested and (inverted := _at_weaker_gap(items, gap)):
        return inverted
    if gap >= Gap.SEMICOLON:
        # Between lines, or beside a word, semicolons may part the values of one point: 1,5;2;0.
        inside = nested or any(len(run) == 1 and run[0].is_text for run in runs)
        single = all(len(run) == 1 for run in runs)
        barred = nested and gap is Gap.BAR and len(runs) == 2 and lone  # 2 1 | blue
        if not (barred or (inside and (single or _has_decimals(runs, gap)))):
            return [each for run in runs for each in _runs(run, nested=True)]
    if labelled := _at_labels(items):
        _check_not_units(labelled, spaced=nested or gap is Gap.SPACE)
        return labelled
    # Weaker gaps part points only if each piece could be one: 1,2,0 3,4,1 or 1 2 0, 3 4 1.
    decimals = _has_decimals(runs, gap) or (nested and all(map(_could_be_one, runs)))
    return runs if sum(len(run) > 1 for run in runs) > 1 and not decimals else [items]


def _at_weaker_gap(items: list[Token], strongest: Gap) -> list[list[Token]]:
    """`2|1|0; 3|1|1`: the strongest gap is inside the points, if another cuts them evenly."""
    for gap in (Gap.SEMICOLON, Gap.COMMA):
        starts = [n for n, item in enumerate(items) if n == 0 or item.gap is gap]
        runs = [items[start:end] for start, end in pairwise([*starts, len(items)])]
        even = len({len(run) for run in runs}) == 1
        if gap < strongest and even and len(runs) > 1 and len(runs[0]) > 1:
            return runs
    return []


def _has_decimals(runs: list[list[Token]], gap: Gap) -> bool:
    """Whether these are the values of one point, as in `1,5 2,25 0`, and not several points."""
    tight = all(len(run) <= 2 and all(item.gap is Gap.TIGHT for item in run[1:]) for run in runs)
    pairs = all(_numbers(run) == 2 for run in runs if len(run) == 2)
    lone = len(runs[0]) == 1 or len(runs[-1]) == 1
    return tight and pairs and lone and gap not in (Gap.COMMA, Gap.LINE, Gap.BAR)


def _at_labels(items: list[Token]) -> list[list[Token]]:
    """`2 1 blue 3 1 red`, or `blue 2 1 red 3 1`: numbers and words in turn."""
    parts = [list(part) for _, part in groupby(items, lambda item: item.is_text)]
    if len(parts) < 4:
        return []
    return [[item for part in parts[n : n + 2] for item in part] for n in range(0, len(parts), 2)]


def _check_not_units(runs: list[list[Token]], *, spaced: bool) -> None:
    """In `3 apples 1 pears cat` the words are units. Labels repeat, or have commas between."""
    if any(_numbers(run) != 1 for run in runs):
        return
    labels = [spelled([item for item in run if item.is_text]).casefold() for run in runs]
    long = any(" " in label and not NEGATION.fullmatch(label) for label in labels)
    tight = any(item.gap is Gap.TIGHT for item in runs[0][1:])
    repeated = len(set(labels)) < len(labels)
    if not tight and ((spaced and long) if repeated else (spaced or long)):
        raise UserError(
            f"Is {source(runs[0])} a point by itself? Put ; between points, and no words between "
            "the numbers of one."
        )


def one_row(items: list[Token]) -> Row:
    """The values of one point. Words with only spaces between them are one label."""
    joined = [run for run in cut(items, Gap.SPACE) if _numbers(run) > 1]
    gaps = {b.gap for a, b in pairwise(items) if a.kind is b.kind is TokenKind.NUMBER}
    decimal = _is_decimal(items, joined, gaps)
    cells: list[str] = []
    for last, item in zip([None, *items], items, strict=False):
        if last and last.kind is item.kind is TokenKind.WORD and item.gap is Gap.SPACE:
            cells[-1] += " " + item.text
        elif (
            last
            and last.kind is item.kind is TokenKind.NUMBER
            and item.gap is Gap.TIGHT
            and decimal
        ):
            cells[-1] += "," + item.text
        else:
            cells.append(item.text)
    if items and items[-1].kind is TokenKind.WORD:
        cells[-1] = cells[-1].rstrip(".!?") or cells[-1]
    row = Row(cells, items)
    if not decimal and joined and len(items) == 3 and _could_be_one(joined[0]):
        row.remark = f"I read {source(joined[0])} as two numbers; decimals take a point."
    return row


def are_values(items: list[Token]) -> bool:
    """Whether semicolons or bars part single numbers, as in `(1,5; 2)`."""
    runs = cut(items, Gap.SEMICOLON)
    tight = all(item.gap is Gap.TIGHT for run in runs for item in run[1:])
    return len(runs) > 1 and tight and all(map(_could_be_one, runs))


def _could_be_one(run: list[Token]) -> bool:
    return _numbers(run) == len(run) and is_number(spelled(run).replace(" ", "_"))


def _is_decimal(items: list[Token], joined: list[list[Token]], gaps: set[Gap]) -> bool:
    """Whether the tight commas of a point are inside its numbers. Refuses it if that is unclear."""
    if Gap.TIGHT not in gaps:
        return False
    single = all(map(_could_be_one, joined))
    padded = any(re.match(r"0\d", item.text) for item in items[1:] if item.gap is Gap.TIGHT)
    pieces = [run for run in cut(items, Gap.SPACE) if _numbers(run)]
    if Gap.COMMA in {item.gap for item in items[1:]}:
        thousands = any(re.fullmatch(r"\d{3}(\.\d*)?", run[-1].text) for run in joined)
        if not (padded or (single and (thousands or len(joined) > 1))):
            return False
    elif single and (padded or len(pieces) > 2 or (len(pieces) == 2 and _has_label(items, joined))):
        return True
    elif not padded and (len(pieces) == 1 or (len(pieces) == 2 and len(joined) == 1)):
        return False
    raise UserError(
        f"I cannot tell what the commas in {source(items)} mean. Please write numbers like 1200.5, "
        "and put ; between points."
    )


def _has_label(items: list[Token], joined: list[list[Token]]) -> bool:
    """Whether two pieces are two numbers, not a pair of them and its label as in `1,2 0`."""
    strong = any(item.gap in (Gap.TAB, Gap.SEMICOLON) for item in items[1:])
    return len(joined) == 2 or strong or _numbers(items) < len(items)


def as_label(items: list[Token]) -> str | None:
    if len(items) == 1 and items[0].is_flat:
        items = items[0].items
    if not items or items[0].kind in (TokenKind.GROUP, TokenKind.ARROW):
        return None
    whole = label_size(items, [item.gap for item in items[1:]]) == len(items)
    return one_row(items).cells[0] if whole else None


def have_labels(rows: list[Row]) -> bool:
    """Whether they plainly carry their own, so that a word beside them is none."""
    ends = {row.cells[-1] for row in rows}
    binary = len(rows) > 3 and len(rows[0].cells) > 2 and ends in ({"0", "1"}, {"-1", "1"})
    return binary or all(row.has_word for row in rows)


def labelled(rows: list[Row], label: str) -> list[Row]:
    for row in rows:
        if row.label is not None:
            raise UserError(
                f"{source(row.items)} has two labels, {quote(row.label)} and {quote(label)}."
            )
        row.label = label
    return rows


def label_size(items: list[Token], gaps: list[Gap]) -> int:
    """How many items at the start are one label: a value, or words with spaces between."""
    size = 1
    while (
        size < len(items)
        and items[size].kind is items[0].kind is TokenKind.WORD
        and gaps[size - 1] is Gap.SPACE
    ):
        size += 1
    return size
