"""Pictures for read-the-plot questions, which must not state their finding."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import replace
from typing import TypeVar

from bot.plots.scene import Bars, Guide, Matrix, Panel, Scene

T = TypeVar("T")

_UNTITLED = ContextVar("untitled", default=False)


def untitled(job: Callable[[], T]) -> T:
    """Run a job. What it draws keeps its axes and its key, and has no other words."""
    token = _UNTITLED.set(True)
    try:
        return job()
    finally:
        _UNTITLED.reset(token)


def as_shown(scene: Scene) -> Scene:
    if not _UNTITLED.get():
        return scene
    return Scene("", [_bare(panel) for panel in scene.panels], classes=scene.classes)


def _bare(panel: Panel | Matrix | Bars) -> Panel | Matrix | Bars:
    if not isinstance(panel, Panel):
        return replace(panel, title="")
    layers = [replace(each, label="") if isinstance(each, Guide) else each for each in panel.layers]
    return replace(panel, title="", layers=layers)
