"""What a whiteboard may ask for, and the command line that each request stands for."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from bot.adapters.web.board.easel import Easel
from bot.adapters.web.board.view import PENALTIES, View
from bot.errors import UserError
from bot.text import quote

Place = tuple[FiniteFloat, FiniteFloat]  # as the axes read it
Label = Annotated[str, Field(max_length=200)]


def _add(x: tuple[float, ...], label: str) -> str:
    """The label is quoted, so that it cannot pass for an option or for more points."""
    label = " ".join(label.split())
    mark = "'" if '"' in label else '"'
    if not label or mark in label or re.search(r"[\s;,](--)?\w+ ?[=＝]", label):
        raise UserError(f"{quote(label)} cannot be the name of a class. Try a plain word.")
    return f"add ({', '.join(map(repr, x))}) -> {mark}{label}{mark}"


class Request(BaseModel):
    ref: str = Field("", pattern="^[a-z0-9]{1,32}-[0-9]{1,15}$")  # its page, and its number there


class Add(Request):
    do: Literal["add"]
    at: Place
    label: Label

    def command(self, view: View) -> str:
        return _add(view.features_at(self.at), self.label)


class Type(Request):
    do: Literal["type"]
    x: tuple[FiniteFloat, ...]
    label: Label

    def command(self, view: View) -> str:
        return _add(self.x, self.label)


class Move(Request):
    do: Literal["move"]
    id: int
    at: Place

    def command(self, view: View) -> str:
        point = view.point(self.id)
        x = (*view.features_at(self.at)[:2], *point.x[2:])
        return f"{_add(x, point.label)} move={self.id}"


class Remove(Request):
    do: Literal["remove"]
    id: int

    def command(self, view: View) -> str:
        return f"clear #{self.id}"


class Clear(Request):
    do: Literal["clear"]
    all: bool

    def command(self, view: View) -> str:
        return "clear" if self.all else "clear mine"


class Undo(Request):
    do: Literal["undo"]

    def command(self, view: View) -> str:
        return "undo"


class Lock(Request):
    do: Literal["lock"]
    locked: bool

    def command(self, view: View) -> str:
        return "board lock" if self.locked else "board unlock"


class Degree(Request):
    do: Literal["degree"]
    degree: int

    def command(self, view: View) -> str:
        return f"add degree={self.degree}"


class Penalty(Request):
    do: Literal["penalty"]
    step: int = Field(ge=0, lt=len(PENALTIES))

    def command(self, view: View) -> str:
        """A penalty on raw powers would hardly touch the high ones, so the terms are scaled."""
        return f"add l2={PENALTIES[self.step]}" + " scale=yes" * bool(self.step)


class Scores(Request):
    """The one request that changes nothing: the scores of a point, or of a place."""

    do: Literal["scores"]
    id: int | None = None
    at: Place = (0, 0)

    def answer(self, easel: Easel) -> dict[str, Any]:
        view = easel.view
        point = view.points.get(self.id) if self.id else None
        x = point.x if point else view.features_at(self.at)
        return {"x": x, "title": view.describe(point or x), "scores": easel.scores(x)}


Change = Add | Type | Move | Remove | Clear | Undo | Lock | Degree | Penalty
_ANY: TypeAdapter[Change | Scores] = TypeAdapter(
    Annotated[Change | Scores, Field(discriminator="do")]
)


def read(text: str) -> Change | Scores:
    return _ANY.validate_json(text)
