"""The jobs behind `!compare`."""

from dataclasses import replace

from bot.plots import Guide, Panel


def named(panel: Panel, name: str) -> Panel:
    """The panel with its name before its title, and before its cuts, which share one key."""
    layers = [
        replace(layer, label=f"{name}: {layer.label}")
        if isinstance(layer, Guide) and layer.label and layer.at
        else layer
        for layer in panel.layers
    ]
    return replace(panel, title=f"{name}: {panel.title}", layers=layers)
