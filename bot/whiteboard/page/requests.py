"""What a whiteboard may ask for, and the call that each change stands for."""

from pydantic import BaseModel, Field, FiniteFloat

from bot.core.messages import Call
from bot.errors import UserError
from bot.whiteboard.page.view import PENALTIES, BoardView

UNREADABLE = "I could not read that request. Please reload the page."


class Request(BaseModel):
    """What to `do`, with the fields that this needs. All but "scores" change the board."""

    do: str
    ref: str = Field("", pattern="^[a-z0-9]{1,32}-[0-9]{1,15}$")  # its page, and its number there
    id: int | None = None  # of a point
    at: tuple[FiniteFloat, FiniteFloat] | None = None  # a place, as the axes read it
    x: tuple[FiniteFloat, ...] | None = None  # every feature, as typed
    label: str = Field("", max_length=200)
    all: bool | None = None
    locked: bool | None = None
    degree: int | None = None
    step: int | None = Field(None, ge=0, lt=len(PENALTIES))  # of the penalty's slider

    def call(self, view: BoardView) -> Call:
        match self.do:
            case "add" if self.at:
                return Call("place", options={"x": view.features_at(self.at), "label": self.label})
            case "type" if self.x is not None:
                return Call("place", options={"x": self.x, "label": self.label})
            case "move" if self.at and self.id is not None:
                point = view.point(self.id)
                x = (*view.features_at(self.at)[:2], *point.x[2:])
                return Call("place", options={"x": x, "label": point.label, "move": self.id})
            case "remove" if self.id is not None:
                return Call("clear", str(self.id))
            case "clear" if self.all is not None:
                return Call("clear", "" if self.all else "mine")
            case "undo":
                return Call("undo")
            case "lock" if self.locked is not None:
                return Call("board", "lock" if self.locked else "unlock")
            case "degree" if self.degree is not None:
                return Call("tune", options={"degree": self.degree})
            case "penalty" if self.step is not None:
                # A penalty on raw powers would hardly touch the high ones, so the terms are scaled.
                return Call("tune", options={"l2": PENALTIES[self.step], "scale": bool(self.step)})
        raise UserError(UNREADABLE)
