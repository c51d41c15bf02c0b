"""What a worker does before its first job."""

from bot.plots import Panel, Points, Scene, picture, span


def warm_up() -> None:
    """Pay for imports, fonts and the figure now, so that nobody waits for them."""
    axis = span("x", [0, 1])
    picture([Scene("Ready", [Panel(axis, axis, [Points([0, 1], [1, 0])])])])
