"""From a table to a data set: which columns and rows are used, and what is said about the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot import limits
from bot.datasets import classes, label
from bot.datasets.dataset import Column, Dataset, Origin, Task
from bot.datasets.fields import TIMES, Field, check_numbers, find, read_fields
from bot.datasets.tables.arrays import Categorical
from bot.datasets.tables.cells import is_missing, is_word
from bot.datasets.tables.table import Table
from bot.errors import UserError
from bot.text import code, count, listing, quote


@dataclass(frozen=True, slots=True)
class Choice:
    """What a command wants of a table."""

    task: Task = Task.CLASSIFY
    label: str = ""
    features: Sequence[str] = ()
    positive: str = ""
    one_class: bool = False  # will do, as the data is only to be shown


@dataclass(frozen=True, slots=True)
class Selection:
    """The chosen columns of the complete rows. Its labels may be anything yet."""

    x: NDArray[np.float64]
    columns: tuple[Column, ...]
    target: Field | None
    rows: NDArray[np.bool_]
    remarks: tuple[str, ...]
    others: Sequence[Field]  # that could be asked for as the label

    def advice(self) -> str:
        """On choosing another label."""
        likely = next(filter(label.could_be_classes, self.others), None)
        return f" To predict another column, add {label.option('label', likely)}." if likely else ""


def to_dataset(
    table: Table, choice: Choice, origin: Origin = Origin.TYPED, source: str = "your points"
) -> Dataset:
    chosen = select(table, choice)
    target, remarks = chosen.target, list(chosen.remarks)
    names: list[str] = []
    if not target:
        y = np.zeros(len(chosen.x))
    elif choice.task is Task.REGRESS:
        y = target.values[chosen.rows]
    else:
        title = f"The column {target.name}" if target.name else "The label"
        labels = _unabbreviated(target.words.only(chosen.rows), "I took the label", remarks)
        if not choice.one_class or len(set(labels.texts)) > 1:
            classes.check(labels.texts, len(labels), title, chosen.advice)
        relabelled, names = classes.with_positive(labels.texts, choice.positive)
        y = _indices(Categorical(relabelled, labels.codes), names)
        if origin is not Origin.SET:
            remarks += classes.oddities(chosen.x, y, names)
    name = target.name if target else ""
    return Dataset(
        chosen.x, y, chosen.columns, choice.task, tuple(names), name, origin, source, tuple(remarks)
    )


def _unabbreviated(words: Categorical, opening: str, remarks: list[str]) -> Categorical:
    """With yes in place of a stray Y, and a remark that says so."""
    meant = classes.short_forms(words.texts)
    remarks += (f"{opening} {short} for {word}." for short, word in meant.items())
    return Categorical([meant.get(text, text) for text in words.texts], words.codes)


def _indices(words: Categorical, levels: Sequence[str]) -> NDArray[np.float64]:
    index = {level: n for n, level in enumerate(levels)}
    return np.array([index[word] for word in words.texts], float)[words.codes]


def select(table: Table, choice: Choice, *, numbers_only: bool = False) -> Selection:
    if len(table) == 1 and not table.header and all(is_word(cells[0]) for cells in table.columns):
        raise UserError("That has one row, and no numbers. Are the rows under its names missing?")
    fields = read_fields(table)
    asked = list(dict.fromkeys(find(fields, name) for name in choice.features))
    left_out = {
        field: why
        for field in fields
        if field not in asked
        and field.number - 1 != table.label
        and (why := field.why_unfit(headed=bool(table.header)))
    }
    remarks = list(table.remarks)
    target = _target(table, choice, [f for f in fields if f not in left_out], asked, fields)
    if target in asked:
        raise UserError(f"{quote(target.title)} cannot be both the label and a feature.")
    clustering = choice.task is Task.CLUSTER
    rest = [field for field in fields if field is not target]
    for field in rest:
        text = not field.is_numeric and (clustering or numbers_only)
        left_out.setdefault(field, "not numbers" if text else field.why_no_feature())
    features = asked or [field for field in rest if not left_out[field]]
    if numbers_only and (text_columns := [f.title for f in asked if not f.is_numeric]):
        raise UserError(f"The board only takes numbers, and {text_columns[0]} has words.")
    if table.typed:
        _check_typed(table, asked or [f for f in rest if not f.name or f in features])
    unused = [f"{field.title} ({left_out[field]})" for field in rest if left_out[field]]
    if not features:
        why = f" I cannot use {listing(unused, most=4)}." if unused else ""
        raise UserError(
            f"Each point needs at least one number{' and a label' * (not clustering)}.{why}"
        )
    if clustering:
        target = None
    elif target and table.label is None and not choice.label and (table.header or not table.typed):
        remarks.append(f"I took {target.title} as the label.")
    if unused and not asked:
        remarks.append(f"I left out {listing(unused, most=6)}.")
    if not asked:
        _check_counter(table, features, remarks)
    if table.typed and not asked and (worded := [f for f in features if not f.is_numeric]):
        remarks.append(f"I took words such as {quote(worded[0].cells[0])} for a feature.")
    remarks += check_numbers([*features, target] if target else features)
    rows = _complete_rows(table, features, target, choice.task, remarks)
    x, columns = _matrix(features, rows, remarks)
    others = [f for f in rest if not left_out[f] and (table.header or f in (fields[0], fields[-1]))]
    return Selection(x, columns, target, rows, tuple(remarks), others)


def _target(
    table: Table, choice: Choice, usable: list[Field], asked: list[Field], fields: list[Field]
) -> Field | None:
    free = [field for field in usable if field not in asked]
    if choice.label:
        target = find(fields, choice.label)
    elif table.label is not None:
        target = next(field for field in fields if field.number - 1 == table.label)
    elif choice.task is Task.CLUSTER:
        return None
    elif choice.task is Task.REGRESS and fields[-1].why_unfit(headed=False) == TIMES:
        raise UserError(
            f"Should I predict {fields[-1].title}? Please write times such as "
            f"{quote(fields[-1].cells[0])} as one number each, or choose another column with "
            f"{code('label=')}."
        )
    elif not free:
        raise UserError("No column is left to be the label.")
    else:
        target = label.choose(free, choice.task, headed=bool(table.header))
        if table.typed and not table.header and choice.task is Task.CLASSIFY:
            label.check_other_end(free, target)
    if choice.task is Task.REGRESS and not target.is_numeric:
        raise UserError(
            f"I can only fit a line to numbers, and {target.name or 'the label'} has words such as "
            f"{quote(next(iter(target.others), ''))}. {code('!train')} predicts classes."
        )
    return target


def _check_counter(table: Table, features: Sequence[Field], remarks: list[str]) -> None:
    """A first feature of 1, 2, 3… may be hours, or may number rows that are sorted by class.

    Alone, beside one other feature or under a heading, it is most likely meant.
    """
    first, *rest = features
    unclear = len(rest) > 1 and not table.header
    if not (rest and len(table) >= (4 if unclear else 20) and first.counts_rows):
        return
    if unclear and len(table) >= 8:  # fewer often count up by chance
        others = ",".join(str(field.number) for field in rest[:12]) + ",…" * (len(rest) > 12)
        raise UserError(
            f"Does {first.title} only number the rows? Send that again with "
            f"{code(f'features={others}')} to leave it out, or "
            f"{code(f'features={first.number},{others}')} to keep it."
        )
    remarks.append(f"If {first.title} only numbers the rows, use {code('features=')}.")


def _check_typed(table: Table, features: Sequence[Field]) -> None:
    """A word where other points have a number is a slip, and its author is here to fix it."""
    for field in features:
        if field.others and len(field.distinct):
            word = next(iter(field.others))
            place = table.place(field.cells.index(word))
            raise UserError(f"{place.capitalize()} has {quote(word)} where others have a number.")


def _complete_rows(
    table: Table, features: Sequence[Field], target: Field | None, task: Task, remarks: list[str]
) -> NDArray[np.bool_]:
    gaps = {field: field.gaps for field in features}
    if target:
        gaps[target] = target.wordless if task is Task.CLASSIFY and target.others else target.gaps
    complete = np.ones(len(table), bool)
    for rows in gaps.values():
        complete[rows] = False
    if not (lacking := np.flatnonzero(~complete).tolist()):
        return complete
    reasons = []
    for row in lacking[:3]:
        field = next(field for field in gaps if row in gaps[field])
        cell, what = field.cells[row], field.name or ("label" if field is target else field.title)
        fault = f"no {what}" if is_missing(cell) else f"{quote(cell, 25)} for {what}"
        reasons.append(f"{table.place(row)} has {fault}")
    told = ", ".join(reasons) + ", …" * (len(lacking) > 3)
    if not complete.any():
        raise UserError(f"No row is complete: {told}.")
    if table.typed and any(
        is_missing(field.cells[row]) for field, rows in gaps.items() for row in rows.tolist()
    ):
        raise UserError(f"A value is missing: {told}. Please fill it in, or leave the point out.")
    remarks.append(f"I left out {count(len(lacking), 'row')} ({told}).")
    return complete


def _matrix(
    features: Sequence[Field], rows: NDArray[np.bool_], remarks: list[str]
) -> tuple[NDArray[np.float64], tuple[Column, ...]]:
    columns, words = [], {}
    for n, field in enumerate(features, 1):
        name = field.name or (f"x{n}" if len(features) > 1 else "x")
        if not field.is_numeric:
            words[field] = _unabbreviated(field.words.only(rows), f"In {name}, I took", remarks)
        levels = classes.in_order(words[field].texts) if field in words else []
        columns.append(Column(name, tuple(levels)))
    terms = sum(len(column.names) for column in columns)
    if terms > limits.TERMS:
        raise UserError(
            f"With an indicator for each word, that is {terms:,} features, and my limit is "
            f"{limits.TERMS}. Choose fewer with {code('features=')}."
        )
    x, at = np.empty((rows.sum(), terms), order="F"), 0  # work on a feature is faster in one piece
    for field, column in zip(features, columns, strict=True):
        values = _indices(words[field], column.levels) if column.levels else field.values[rows]
        x[:, at : at + len(column.names)] = column.encode(values)
        at += len(column.names)
    if (size := max(x.max(), -x.min())) > limits.LARGEST_NUMBER:
        raise UserError(f"{size:g} is too large for me; my limit is {limits.LARGEST_NUMBER:g}.")
    return x, tuple(columns)
