"""What a worker does before its first job."""

from bot.plots import Panel, Points, Scene, render, span


def warm_up() -> None:
    """Pay for imports, fonts and the figure now, so that nobody waits for them."""
    axis = span("x", [0, 1])
    render(Scene("Ready", [Panel(axis, axis, [Points([0, 1], [1, 0])])]))
