"""What a whiteboard may ask for, and the call that each request stands for."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from bot.adapters.web.board.easel import Easel
from bot.adapters.web.board.view import PENALTIES, View
from bot.chat import Call

Place = tuple[FiniteFloat, FiniteFloat]  # as the axes read it
Label = Annotated[str, Field(max_length=200)]


class Request(BaseModel):
    ref: str = Field("", pattern="^[a-z0-9]{1,32}-[0-9]{1,15}$")  # its page, and its number there


class Add(Request):
    do: Literal["add"]
    at: Place
    label: Label

    def call(self, view: View) -> Call:
        return Call("place", options={"x": view.features_at(self.at), "label": self.label})


class Type(Request):
    do: Literal["type"]
    x: tuple[FiniteFloat, ...]
    label: Label

    def call(self, view: View) -> Call:
        return Call("place", options={"x": self.x, "label": self.label})


class Move(Request):
    do: Literal["move"]
    id: int
    at: Place

    def call(self, view: View) -> Call:
        point = view.point(self.id)
        x = (*view.features_at(self.at)[:2], *point.x[2:])
        return Call("place", options={"x": x, "label": point.label, "move": self.id})


class Remove(Request):
    do: Literal["remove"]
    id: int

    def call(self, view: View) -> Call:
        return Call("clear", str(self.id))


class Clear(Request):
    do: Literal["clear"]
    all: bool

    def call(self, view: View) -> Call:
        return Call("clear", "" if self.all else "mine")


class Undo(Request):
    do: Literal["undo"]

    def call(self, view: View) -> Call:
        return Call("undo")


class Lock(Request):
    do: Literal["lock"]
    locked: bool

    def call(self, view: View) -> Call:
        return Call("board", "lock" if self.locked else "unlock")


class Degree(Request):
    do: Literal["degree"]
    degree: int

    def call(self, view: View) -> Call:
        return Call("tune", options={"degree": self.degree})


class Penalty(Request):
    do: Literal["penalty"]
    step: int = Field(ge=0, lt=len(PENALTIES))

    def call(self, view: View) -> Call:
        """A penalty on raw powers would hardly touch the high ones, so the terms are scaled."""
        return Call("tune", options={"l2": PENALTIES[self.step], "scale": bool(self.step)})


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
