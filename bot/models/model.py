"""One person's model: a fit, with the data and the options that it came from."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from bot.datasets import Dataset, Origin
from bot.datasets.tuning import Tuning
from bot.errors import UserError
from bot.models import families
from bot.models.family import Family, Fitted, Values
from bot.models.wording import capitalised
from bot.text import code, count

MULTI = {"ova": "logistic", "softmax": "softmax"}  # the families of `multi=` and of the board
_LENT = " (the room's latest model)"


@dataclass(frozen=True, slots=True)
class Settings:
    """All that it takes to make the same fit again."""

    model: str  # the family's name
    options: Any  # the family's `Options`
    # How the data was read, so that a model of the board can follow it.
    label: str = ""
    features: tuple[str, ...] = ()
    positive: str = ""
    chosen: bool = False  # it departs from the board's settings, until those next change

    @classmethod
    def of(cls, model: str, **typed: Any) -> Self:
        return cls(model, families.named(model).Options()).changed(model, **typed)

    @classmethod
    def of_board(cls, tuning: Tuning, data: Dataset, own: Self | None = None) -> Self:
        """The board's own settings. All that they leave open comes from someone's `own`."""
        model = MULTI["softmax" if tuning.softmax and len(data.classes) > 2 else "ova"]
        return (own or cls.of(model)).changed(
            model, degree=tuning.degree, l2=tuning.l2, scale=tuning.scale
        )

    @property
    def family(self) -> Family:
        return families.named(self.model)

    def changed(self, model: str = "", varied: str = "", **typed: Any) -> Self:
        """With another family, or with the options that were typed."""
        if "multi" in typed and model in ("", *MULTI.values()):
            model = MULTI.get(typed.pop("multi"), MULTI["ova"])
        family = families.named(model or self.model)
        columns = {name: typed.pop(name) for name in _names(Settings) & typed.keys()}
        if odd := sorted(typed.keys() - _names(family.Options)):
            if family.fallback and not model:
                return self.changed(family.fallback, varied, **typed, **columns)
            raise UserError(f"{capitalised(family.called)} has no {code(odd[0] + '=')}.")
        options = self.options if isinstance(self.options, family.Options) else family.Options()
        options = family.configure(options, typed, varied)
        return replace(self, model=family.name, options=options, **columns)

    def stored(self) -> Values:
        flat = asdict(self)
        return dict(flat.pop("options")) | flat

    @property
    def columns(self) -> Values:
        """The arguments with which to read its data."""
        return {"label": self.label, "features": self.features, "positive": self.positive}

    @classmethod
    def restore(cls, stored: Values) -> Self:
        """Format 1 stored the options of all families, with None for those that were not given."""
        given: Values = {
            key: tuple(it) if isinstance(it, list) else it for key, it in stored.items()
        }
        Options = families.named(stored["model"]).Options
        options = {key: given[key] for key in _names(Options) if given.get(key) is not None}
        return cls(options=Options(**options), **{k: given[k] for k in _names(cls) & given.keys()})


def _names(declared: Any) -> set[str]:
    return {each.name for each in fields(declared)}


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    fit: Fitted
    data: Dataset
    settings: Settings
    walk: Mapping[str, Any] = field(default_factory=dict)  # where `!step` has got to, as JSON
    point: tuple[float, ...] | None = None  # the speaker's last `!predict` with it
    id: int = 0  # its place in the store; 0 until it is saved
    own: bool = True  # false for the room's latest, lent to someone who has none
    refitted: bool = False  # the board had changed, so it has just been fitted again
    apart: bool = False  # it is of the board, but is not the fit that the whiteboard shows

    @property
    def family(self) -> Family:
        return self.fit.family

    @property
    def source(self) -> str:
        """Which data this is, to follow "fitted on"."""
        words = self.data.source + " as it is now" * self.refitted + _LENT * (not self.own)
        words += ", with other options than the board's" * self.apart
        classifies_board = self.data.origin is Origin.BOARD and self.data.classes
        if classifies_board and self.settings.model not in MULTI.values():
            words += f", by {self.family.called} and not the board's own fit"
        return words + ", by a descent that went astray" * self.fit.diverged

    def points(self) -> str:
        return points(self.data, self.source)


def source(data: Dataset, own: bool) -> str:
    return data.source + ("" if own else _LENT)


def points(data: Dataset, source: str) -> str:
    """8 points from flowers; your 4 points."""
    whose, typed, rest = source.partition(" points")
    many = count(len(data), "point")
    mine = typed and whose in ("your", "their")
    return f"{whose} {many}{rest}" if mine else f"{many} from {source}"
