"""Pictures for read-the-plot questions, which must not state their finding."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

from bot.plots.scene import Bars, Guide, Layer, Marks, Matrix, Panel, Scene

T = TypeVar("T")

_UNTITLED = ContextVar("untitled", default=False)


def untitled(job: Callable[[], T]) -> T:
    """Run a job. What it draws has no words but its axes and its key."""
    token = _UNTITLED.set(True)
    try:
        return job()
    finally:
        _UNTITLED.reset(token)


def as_shown(scene: Scene) -> Scene:
    if not _UNTITLED.get():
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
