"""Data by itself, with no fit: what is in it, and a picture of its points."""

from dataclasses import replace

import numpy as np

from bot.core.messages import Result
from bot.datasets import Dataset, Task
from bot.datasets.board import Board
from bot.datasets.columns import Choice
from bot.datasets.fields import Field, read_fields
from bot.datasets.given import File, Text, classes_or_amounts, table_of
from bot.datasets.sets import BuiltIn
from bot.errors import UserError
from bot.models.views import View
from bot.plots import Axis, Panel, Points, Scene, span
from bot.text import count, exact, listing, number, vector

_LISTED = 20  # typed points


def describe(given: Text | File | BuiltIn, choice: Choice) -> Result:
    """A table's columns, or typed points as they were read."""
    choice = replace(choice, one_class=True)
    if isinstance(given, Text):
        return _typed(classes_or_amounts(given, choice))
    table = table_of(given)
    fields = read_fields(table)
    columns = [f"{field.title} ({_range(field, bool(table.header))})" for field in fields]
    size = f"{given.source}: {count(len(table), 'row')}, {count(len(fields), 'column')}"
    values = {"rows": len(table), "columns": [field.title for field in fields]}
    reply = Result(f"{size}: {listing(columns, most=10)}.", short=f"{size}.", values=values)
    try:
        return replace(reply, scene=draw(classes_or_amounts(given, choice)))
    except UserError as error:
        if choice.label or choice.features:
            raise
        return replace(reply, text=f"{reply.text} No plot yet. {error}")


def draw_board(board: Board) -> Scene | None:
    """None for a board whose labels are neither classes nor amounts."""
    try:
        picture = draw(classes_or_amounts(board, Choice(one_class=True)))
    except UserError:
        return None
    # The transcript keeps alt text, where `!forgetme` would not find other people's labels.
    return replace(picture, alt=f"A plot of {count(len(board.points), 'point')} from the board.")


def _typed(data: Dataset) -> Result:
    points = data.x.tolist()
    labels = [data.classes[n] for n in data.labels] if data.classes else list(map(exact, data.y))
    pairs = zip(points[:_LISTED], labels, strict=False)
    listed = "; ".join(f"{vector(x)} {label}" for x, label in pairs)
    read = f"I read {data.summary()}"
    text = f"{read}: {listed}." if len(data) <= _LISTED and len(listed) < 300 else f"{read}."
    values = {"rows": len(data), "columns": data.names, "points": points, "labels": labels}
    return Result(" ".join([text, *data.remarks]), f"{read}.", draw(data), values=values)


def _range(field: Field, headed: bool) -> str:
    if why := field.why_unfit(headed=headed):
        return why
    if field.is_numeric:
        return f"{number(field.distinct[0])} to {number(field.distinct[-1])}"
    return ", ".join(field.levels) if len(field.levels) <= 4 else count(len(field.levels), "text")


def draw(data: Dataset) -> Scene:
    """Two features across and up; or one, with the amount or a row for each class."""
    view, features = View(data), len(data.names)
    x, y = view.place(data.x)
    if data.task is Task.REGRESS:
        y, up = data.y, view.y
    elif features == 1:
        heights = len(data.classes) == 2 and data.classes != ("0", "1")
        rows = tuple((n, name + f" = {n}" * heights) for n, name in enumerate(data.classes))
        y, up = data.y, Axis(data.label or "class", -0.3, len(rows) - 0.7, ticks=rows)
    else:
        (second,) = view.place(np.arange(features, dtype=float)[None])[1]
        up = span(data.names[int(second)], y)
    shown = 1 if data.task is Task.REGRESS else 2
    note = f"Shows {shown} of the {features} features" if features > shown else ""
    points = Points(x, y, data.labels if data.classes else None)
    groups = [(name, x[data.labels == n]) for n, name in enumerate(data.classes)]
    spans = (
        f"{name or 'points'} from {number(xs.min())} to {number(xs.max())}"
        for name, xs in groups or [("", x)]
    )
    title = count(len(data), "point") + f" from {data.source}" * (data.source != "your points")
    alt = f"{title}, {up.name} against {view.x.name}. Left to right: {listing(spans, most=5)}."
    return Scene(title, [Panel(view.x, up, [points])], alt, data.classes, note)
