"""What a worker does before its first job."""


def warm_up() -> None:
    """Pay for imports and fonts now, so that nobody waits for them."""
    import matplotlib.figure  # noqa: F401
