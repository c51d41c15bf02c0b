"""The settings of a board: the one source of its fit, on the whiteboard and in the chat."""

from dataclasses import dataclass, replace
from typing import Self

from bot.text import exact

AUTO = -1.0  # typed as `l2=auto`, to leave the penalty to the bot again


@dataclass(frozen=True, slots=True)
class Tuning:
    degree: int = 1
    l2: float | None = None
    scale: bool = False
    softmax: bool = False

    def changed(
        self, degree: int | None, l2: float | None, scale: bool | None, multi: str | None
    ) -> Self:
        """With the options that were typed. `l2=` without `scale=` is on the terms as they are."""
        if scale is None:
            scale = self.scale and l2 is None
        penalty = self.l2 if l2 is None else None if l2 == AUTO else l2
        softmax = self.softmax if multi is None else multi == "softmax"
        return replace(self, degree=degree or self.degree, l2=penalty, scale=scale, softmax=softmax)

    def __str__(self) -> str:
        penalty = "auto" if self.l2 is None else exact(self.l2)
        more = " scale=yes" * self.scale + " multi=softmax" * self.softmax
        return f"degree={self.degree} l2={penalty}{more}"
