"""Pictures for read-the-plot questions, which must not state their finding."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import Literal, TypeVar

from bot.plots.scene import Bars, Guide, Layer, Marks, Matrix, Panel, Points, Scene

T = TypeVar("T")

_SHOWN: ContextVar[Literal["all", "model", "points"]] = ContextVar("shown", default="all")


def untitled(job: Callable[[], T], *, model: bool) -> T:
    """Run a job. What it draws has no words but its axes and key, and its model only if asked."""
    token = _SHOWN.set("model" if model else "points")
    try:
        return job()
    finally:
        _SHOWN.reset(token)


def as_shown(scene: Scene) -> Scene:
    if _SHOWN.get() == "all":
        return scene
    return Scene("", [_bare(panel) for panel in scene.panels], classes=scene.classes)


def _bare(panel: Panel | Matrix | Bars) -> Panel | Matrix | Bars:
    if not isinstance(panel, Panel):
        return replace(panel, title="")
    layers = [_unlabelled(layer) for layer in panel.layers]
    if _SHOWN.get() == "points":
        layers = [replace(each, wrong=None) for each in layers if isinstance(each, Points)]
    return replace(panel, title="", layers=layers)


def _unlabelled(layer: Layer) -> Layer:
    if isinstance(layer, Marks):
        return replace(layer, note="")
    return replace(layer, label="") if isinstance(layer, Guide) else layer
