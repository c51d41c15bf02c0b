"""What a worker does before its first job."""

from bot.plots import Panel, Points, Regions, Scene, grid, render, span


def warm_up() -> None:
    """Pay for imports and fonts now, so that nobody waits for them.

    It draws one small picture, which adds next to nothing to the imports, so a process that will
    draw only once loses no time by calling it.
    """
    axis = span("x", [0, 1])
    layers = Regions(grid(axis, axis, 2)), Points([0, 1], [1, 0], [1, 0])
    render(Scene("Ready", [Panel(axis, axis, layers)], classes=("0", "1")))
