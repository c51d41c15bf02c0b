"""What a worker does before its first job."""

import gc

import numpy as np

from bot.plots import Panel, Points, Regions, Scene, grid, render, span


def warm_up() -> None:
    """Pay for imports and fonts now, so that nobody waits for them.

    It draws one small picture, which adds next to nothing to the imports, so a process that will
    draw only once loses no time by calling it.
    """
    # glibc hands freed memory back to the system, and the next picture pays to get it again. Once
    # it has seen a block of this size freed, it keeps up to twice as much at hand.
    np.empty(8_000_000, np.uint8)
    gc.disable()  # what imports make is never garbage, so the collector need not look, now or later
    axis = span("x", [0, 1])
    layers = Regions(grid(axis, axis, 2)), Points([0, 1], [1, 0], [1, 0])
    render(Scene("Ready", [Panel(axis, axis, layers)], classes=("0", "1")))
    gc.freeze()
    gc.enable()
