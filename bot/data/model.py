"""One person's model: a fit, with the data and the options that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.data.dataset import Dataset
from bot.ml.fit import Fit
from bot.text import count


@dataclass(frozen=True, slots=True)
class Settings:
    """All that it takes to make the same fit again. None leaves the choice to the bot."""

    degree: int = 1
    l2: float | None = None
    solver: str = "exact"  # or "gd" or "sgd"
    lr: float | None = None
    steps: int | None = None
    seed: int = 0
    k: int | None = None
    # How the data was read, so that a model of the board can follow it.
    label: str = ""
    features: tuple[str, ...] = ()
    positive: str = ""
    chosen: bool = False  # it departs from the board's settings, until those next change
    scale: bool = False  # each term is standardised, for the penalty and for descent


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    fit: Fit
    data: Dataset
    settings: Settings = field(default_factory=Settings)
    walk: Mapping[str, Any] = field(default_factory=dict)  # where `!step` has got to, as JSON
    point: tuple[float, ...] | None = None  # the speaker's last `!predict` with it
    id: int = 0  # its place in the store; 0 until it is saved
    own: bool = True  # false for the room's latest, lent to someone who has none
    refitted: bool = False  # the board had changed, so it has just been fitted again
    apart: bool = False  # it is of the board, but is not the fit that the whiteboard shows

    @property
    def source(self) -> str:
        """Which data this is, to follow "fitted on"."""
        source = self.data.source + ("" if self.own else " (the room's latest model)")
        source += " as it is now" if self.refitted else ""
        source += ", with other options than the board's" if self.apart else ""
        return source + (", by a descent that went astray" if self.fit.astray else "")

    def points(self) -> str:
        """8 points from flowers; your 4 points."""
        whose, typed, rest = self.source.partition(" points")
        many = count(len(self.data), "point")
        mine = typed and whose in ("your", "their")
        return f"{whose} {many}{rest}" if mine else f"{many} from {self.source}"
