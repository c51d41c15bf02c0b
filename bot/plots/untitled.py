"""A picture for a question, which must not state its finding."""

from dataclasses import replace

from bot.plots.scene import Animation, Bars, Guide, Layer, Marks, Matrix, Panel, Scene


def untitled(shown: Scene | Animation) -> Scene | Animation:
    """The same with no words but the axes and the key."""
    if isinstance(shown, Animation):
        return replace(shown, frames=[*map(_untitled, shown.frames)])
    return _untitled(shown)


def _untitled(scene: Scene) -> Scene:
    return replace(scene, title="", panels=[*map(_bare, scene.panels)], alt="", note="")


def _bare(panel: Panel | Matrix | Bars) -> Panel | Matrix | Bars:
    if isinstance(panel, Panel):
        return replace(panel, title="", layers=[_unlabelled(layer) for layer in panel.layers])
    return replace(panel, title="")


def _unlabelled(layer: Layer) -> Layer:
    if isinstance(layer, Marks):
        return replace(layer, note="")
    return replace(layer, label="") if isinstance(layer, Guide) else layer
