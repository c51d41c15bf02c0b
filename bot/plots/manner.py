"""How a job's pictures are drawn, where a question must not show all of them."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from enum import Enum, auto
from typing import TypeVar

from bot.chat import Picture
from bot.plots.scene import Bars, Guide, Layer, Marks, Matrix, Panel, Scene

T = TypeVar("T")


class Manner(Enum):
    WHOLE = auto()
    UNTITLED = auto()  # no words but the axes and the key, so that it does not state its finding
    UNDRAWN = auto()  # `BLANK`: the job is run only for its numbers


BLANK = Picture(b"", "", "")
_MANNER = ContextVar("manner", default=Manner.WHOLE)


def drawing(manner: Manner, job: Callable[[], T]) -> T:
    """Run a job, which draws in this manner."""
    token = _MANNER.set(manner)
    try:
        return job()
    finally:
        _MANNER.reset(token)


def is_undrawn() -> bool:
    return _MANNER.get() is Manner.UNDRAWN


def as_shown(scene: Scene) -> Scene:
    if _MANNER.get() is not Manner.UNTITLED:
        return scene
    return replace(
        scene, title="", panels=[_bare(panel) for panel in scene.panels], alt="", note=""
    )


def _bare(panel: Panel | Matrix | Bars) -> Panel | Matrix | Bars:
    if isinstance(panel, Panel):
        return replace(panel, title="", layers=[_unlabelled(layer) for layer in panel.layers])
    return replace(panel, title="")


def _unlabelled(layer: Layer) -> Layer:
    if isinstance(layer, Marks):
        return replace(layer, note="")
    return replace(layer, label="") if isinstance(layer, Guide) else layer
